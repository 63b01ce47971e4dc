"""Language identification for batches of texts."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.records import Dropped, Outcome, Record, text_of
from geotk.text.language_codes import SAME_AS, UNDETERMINED, language_code

MIN_CONFIDENCE = 0.5
_MAX_CHARS = 4000  # More text than this changes no answer.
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

_NOT_LANGUAGE = re.compile(r"https?://\S+|www\.\S+|@\w+|&\w{2,5};")
_HASHTAG = re.compile(r"#\w+")


class _Letters(dict[int, str]):
    """A table for str.translate: letters in plain lower case, and a space for anything else."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        is_letter = unicodedata.category(char)[0] in "LM" and not 0xFE00 <= code <= 0xFE0F
        plain = unicodedata.normalize("NFKC", char).lower().replace("i̇", "i")
        self[code] = plain if is_letter or char in "'’¿¡" else " "
        return self[code]


_LETTERS = _Letters()


def identify(texts: Sequence[str], paper: bool = False) -> list[tuple[str, float]]:
    """Each text's likeliest language and its probability. `paper` is langid, label for label."""
    if not texts:
        return []
    labels, probabilities = _langid(texts) if paper else _py3langid(texts)
    best = probabilities.argmax(axis=1)
    confidences = probabilities[np.arange(len(best)), best].astype(np.float64)
    return list(zip(labels[best].tolist(), confidences.tolist(), strict=True))


def languages_of(records: Sequence[Record], default: str | None = None) -> list[str]:
    """Each record's own language code, else the default, else the one identified from its text."""
    codes = [language_code(record.get("lang")) or default for record in records]
    texts = [record["text"] for record, code in zip(records, codes, strict=True) if not code]
    found = (lang if sure >= MIN_CONFIDENCE else UNDETERMINED for lang, sure in identify(texts))
    return [code or next(found) for code in codes]


def _langid(texts: Sequence[str]) -> tuple[NDArray[np.str_], NDArray[Any]]:
    from geotk.text.ngram_model import load_model

    model = load_model("langid")
    counts = model.counts([text.encode("utf-8", "surrogatepass") for text in texts])
    return model.labels, _softmax(counts @ model.weights + model.bias)


def _py3langid(texts: Sequence[str]) -> tuple[NDArray[np.str_], NDArray[Any]]:
    from geotk.text.ngram_model import load_model

    model = load_model("py3langid")
    cleaned = _unstretched(" " + " \n ".join(map(_words, texts)) + " ").encode().split(b"\n")
    counts = model.counts(cleaned)
    counts.sum_duplicates()
    counts.data = np.log1p(counts.data)
    lengths = np.array([len(text) for text in cleaned], np.float32)[:, None]
    codes, merge, prior = _label_table()
    probabilities = (
        _softmax(counts @ model.weights * (_SHARPNESS / np.sqrt(lengths)) + prior) @ merge
    )
    probabilities[lengths[:, 0] == 2] = 0
    return codes, probabilities


def _words(text: str) -> str:
    """The text's own words. Hashtags are often in another language, so they count only alone."""
    text = _NOT_LANGUAGE.sub(" ", text[:_MAX_CHARS].removeprefix("RT "))
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    words = " ".join(_HASHTAG.sub(" ", text).translate(_LETTERS).split())
    if len(words) < 7:
        words = " ".join(text.translate(_LETTERS).split())
    return words


def _unstretched(text: str) -> str:
    """No character more than twice in a row, as in "holaaaa"."""
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    kept = np.ones(len(codes), bool)
    kept[2:] = (codes[2:] != codes[1:-1]) | (codes[2:] != codes[:-2])
    return codes[kept].tobytes().decode("utf-32-le")


@cache
def _label_table() -> tuple[NDArray[np.str_], NDArray[np.float32], NDArray[np.float32]]:
    """Our codes, `und` first; which of them each of the model's labels adds to; labels' priors."""
    from geotk.text.ngram_model import load_model

    labels = load_model("py3langid").labels.tolist()
    own = [SAME_AS.get(label, label) for label in labels]
    codes = np.array([UNDETERMINED, *sorted(set(own) - {UNDETERMINED})])
    shares = {code: share for share, group in _PRIORS.items() for code in group.split()}
    priors = [shares.get(code, _OTHER_PRIOR if len(code) == 2 else _RARE_PRIOR) for code in own]
    merge = (np.array(own)[:, None] == codes).astype(np.float32)
    return codes, merge, np.log(priors).astype(np.float32)


def _softmax(scores: NDArray[Any]) -> NDArray[Any]:
    odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -60))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class LanguageSplitter:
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
                record["lang"] = code
                record.setdefault("lang_confidence", None)
                continue
            if given not in (None, "") and not (
                given == UNDETERMINED and "lang_confidence" in record
            ):
                record["source_lang"] = given
            unknown.append(record)
        found = identify([record["text"] for record in unknown], self.paper)
        for record, (lang, confidence) in zip(unknown, found, strict=True):
            record["lang"] = lang if confidence >= self.min_confidence else UNDETERMINED
            record["lang_confidence"] = round(confidence, 4)
        if not self.only:
            return list(records)
        other = Dropped("other language")
        return [
            r if (language_code(r["lang"]) or r["lang"]) in self.only else other for r in records
        ]
