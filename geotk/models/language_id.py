"""Language identification for batches of texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.models.host import Host
from geotk.records import Dropped, Outcome, Record, text_of
from geotk.text.cleaning import NO_WORDS, own_words
from geotk.text.language_codes import SAME_AS, UNDETERMINED, language_code
from geotk.text.varieties import tagged_variety

MIN_CONFIDENCE = 0.5
_SHARPNESS = 2.5  # py3langid's own 1.0 leaves a quarter of ordinary posts under 0.5.
# Languages by how much is written in them online, which decides between them on very short texts.
# The largest are nearly level, so that English does not take the short posts of the others.
_PRIORS = {
    100: "en",
    50: "es pt ja zh ar id ru fr de tr it ko th nl pl vi hi fa tl",
    3: "ms mr ne",  # These are otherwise lost to a large neighbour.
    0.3: "uk sv ro cs el he hu da no fi ca sr hr bg ur bn ta sk sw af az ha ps",
}
_OTHER_PRIOR = 0.02
_RARE_PRIOR = 0.004  # For languages too small to have a two-letter code.


def identify(host: Host, texts: Sequence[str], paper: bool = False) -> list[tuple[str, float]]:
    """Each text's likeliest language and its probability. `paper` is langid, label for label."""
    if not texts:
        return []
    langs, confidences = (_langid if paper else _py3langid)(host, texts)
    return list(zip(langs.tolist(), confidences.astype(np.float64).round(4).tolist(), strict=True))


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
    odds = _odds(counts @ model.weights + model.bias)
    return model.labels[odds.argmax(axis=1)], 1 / odds.sum(axis=1)


def _py3langid(host: Host, texts: Sequence[str]) -> tuple[NDArray[np.str_], NDArray[Any]]:
    from geotk.models.word_evidence import weigh_words

    labels, cleaned = _labels(host), own_words(texts)
    codes = labels.codes.tolist()
    words = weigh_words(cleaned)
    is_wordless = np.array([text == NO_WORDS for text in cleaned])
    asked = np.flatnonzero(~is_wordless & ~words.is_plain_english)
    # A row for each label, as most steps work on one label at a time.
    scores = np.ascontiguousarray(_ngram_scores(host, [cleaned[i] for i in asked]).T)
    scores += labels.prior[:, None]
    for row, code in zip(scores, codes, strict=True):
        if code in words.gains:
            row += words.gains[code][asked]
    odds = _odds(scores.T).T
    for variety, language in labels.varieties:
        odds[language] += odds[variety]
        odds[variety] = 0
    # py3langid has seen neither Japanese without kana nor Hindi in Latin letters.
    japanese = odds[codes.index("zh")] * _probability(words.kanji[asked])
    odds[codes.index("zh")] -= japanese
    odds[codes.index("ja")] += japanese
    odds /= odds.sum(axis=0)
    hindi = _probability(words.romanised[asked])
    odds *= 1 - hindi
    odds[codes.index("hi")] += hindi

    langs = np.where(is_wordless, UNDETERMINED, "en").astype(labels.codes.dtype)
    confidences = (~is_wordless).astype(np.float32)
    langs[asked], confidences[asked] = labels.codes[odds.argmax(axis=0)], odds.max(axis=0)
    return langs, confidences


def _probability(log_odds: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-30, 30))))


def _ngram_scores(host: Host, cleaned: list[bytes]) -> NDArray[np.float32]:
    from geotk.models.ngram_model import load_model

    model = load_model(host, "py3langid")
    # By feature, so that each row of weights is fetched from memory once.
    counts = model.counts(cleaned).tocsc()
    counts.sum_duplicates()
    counts.data = np.log1p(counts.data)
    scores: NDArray[np.float32] = counts @ model.weights
    scores *= (_SHARPNESS / np.sqrt(np.array(list(map(len, cleaned)), np.float32)))[:, None]
    return scores


class _Labels(NamedTuple):
    """py3langid's labels."""

    codes: NDArray[np.str_]
    prior: NDArray[np.float32]
    varieties: list[tuple[int, int]]  # Each label that counts towards an earlier one, and that one.


@cache
def _labels(host: Host) -> _Labels:
    from geotk.models.ngram_model import load_model

    own = [SAME_AS.get(label, label) for label in load_model(host, "py3langid").labels.tolist()]
    shares = {code: share for share, group in _PRIORS.items() for code in group.split()}
    priors = [shares.get(code, _OTHER_PRIOR if len(code) == 2 else _RARE_PRIOR) for code in own]
    return _Labels(
        np.array(own),
        np.log(priors).astype(np.float32),
        [(i, own.index(code)) for i, code in enumerate(own) if own.index(code) < i],
    )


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
