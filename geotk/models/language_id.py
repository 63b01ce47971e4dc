"""Language identification for batches of texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.models.host import Host
from geotk.records import Dropped, Outcome, Record, text_of
from geotk.text.cleaning import NO_WORDS, own_words
from geotk.text.language_codes import SAME_AS, UNDETERMINED, language_code
from geotk.text.varieties import tagged_variety

MIN_CONFIDENCE = 0.5
_SHARPNESS = 2.0  # py3langid's own 1.0 leaves a quarter of ordinary posts under 0.5.
# Rough shares of the world's online writing. They decide between languages on very short texts.
_PRIORS = {
    20: "en",
    8: "es pt ja zh",
    5: "ar id ru fr de",
    3: "tr it ko th nl pl vi hi fa tl",
    0.3: "ms uk sv ro cs el he hu da no fi ca sr hr bg ur bn ta sk sw",
}
_OTHER_PRIOR = 0.02
_RARE_PRIOR = 0.004  # For languages too small to have a two-letter code.


def identify(host: Host, texts: Sequence[str], paper: bool = False) -> list[tuple[str, float]]:
    """Each text's likeliest language and its probability. `paper` is langid, label for label."""
    if not texts:
        return []
    labels, odds = (_langid if paper else _py3langid)(host, texts)
    best = odds.argmax(axis=1)
    confidences = odds[np.arange(len(best)), best] / np.maximum(odds.sum(axis=1), 1)
    return list(
        zip(labels[best].tolist(), confidences.astype(np.float64).round(4).tolist(), strict=True)
    )


def languages_of(host: Host, records: Sequence[Record], default: str | None = None) -> list[str]:
    """Each record's own language code, else the default, else the one identified from its text."""
    codes = [language_code(record.get("lang")) or default for record in records]
    texts = [record["text"] for record, code in zip(records, codes, strict=True) if not code]
    found = (
        lang if sure >= MIN_CONFIDENCE else UNDETERMINED for lang, sure in identify(host, texts)
    )
    return [code or next(found) for code in codes]


def _langid(host: Host, texts: Sequence[str]) -> tuple[NDArray[np.str_], NDArray[Any]]:
    from geotk.models.ngram_model import load_model

    model = load_model(host, "langid")
    counts = model.counts([text.encode("utf-8", "surrogatepass") for text in texts])
    return model.labels, _odds(counts @ model.weights + model.bias)


def _py3langid(host: Host, texts: Sequence[str]) -> tuple[NDArray[np.str_], NDArray[Any]]:
    from geotk.models.ngram_model import load_model

    model = load_model(host, "py3langid")
    cleaned = own_words(texts)
    # By feature, so that each row of weights is fetched from memory once.
    counts = model.counts(cleaned).tocsc()
    counts.sum_duplicates()
    counts.data = np.log1p(counts.data)
    lengths = np.array(list(map(len, cleaned)), np.float32)
    codes, prior, varieties = _label_table(host)
    scores = counts @ model.weights
    scores *= (_SHARPNESS / np.sqrt(lengths))[:, None]
    scores += prior
    odds = _odds(scores)
    for variety, language in varieties:
        odds[:, language] += odds[:, variety]
        odds[:, variety] = 0
    odds[lengths == len(NO_WORDS)] = np.where(codes == UNDETERMINED, 1e-30, 0)
    return codes, odds


@cache
def _label_table(host: Host) -> tuple[NDArray[np.str_], NDArray[np.float32], list[tuple[int, int]]]:
    """For the model's labels: our codes, their priors, and which count towards an earlier one."""
    from geotk.models.ngram_model import load_model

    own = [SAME_AS.get(label, label) for label in load_model(host, "py3langid").labels.tolist()]
    shares = {code: share for share, group in _PRIORS.items() for code in group.split()}
    priors = [shares.get(code, _OTHER_PRIOR if len(code) == 2 else _RARE_PRIOR) for code in own]
    varieties = [(i, own.index(code)) for i, code in enumerate(own) if own.index(code) < i]
    return np.array(own), np.log(priors).astype(np.float32), varieties


def _odds(scores: NDArray[Any]) -> NDArray[Any]:
    """Against each text's best label. The scores are overwritten."""
    scores -= scores.max(axis=1, keepdims=True)
    return np.asarray(np.exp(np.maximum(scores, -60, out=scores), out=scores))


@dataclass(frozen=True)
class LanguageSplitter:
    host: Host
    min_confidence: float = MIN_CONFIDENCE
    only: frozenset[str] = frozenset()
    redetect: bool = False
    paper: bool = False

    check = staticmethod(text_of)

    def annotate(self, records: list[Record]) -> list[Outcome]:
        unknown = []
        for record in records:
            given = record.get("lang")
            code = None if given is None or self.redetect or self.paper else language_code(given)
            if code and code != UNDETERMINED:
                if (variety := tagged_variety(str(given))) != code:
                    record["lang_variety"] = variety
                record["lang"] = code
                record.setdefault("lang_confidence", None)
                continue
            if given not in (None, "") and not (
                given == UNDETERMINED and "lang_confidence" in record
            ):
                record["source_lang"] = given
            unknown.append(record)
        found = identify(self.host, [record["text"] for record in unknown], self.paper)
        for record, (lang, confidence) in zip(unknown, found, strict=True):
            record["lang"] = lang if confidence >= self.min_confidence else UNDETERMINED
            record["lang_confidence"] = confidence
        if not self.only:
            return list(records)
        other = Dropped("other language")
        return [
            r if (language_code(r["lang"]) or r["lang"]) in self.only else other for r in records
        ]
