"""What the engines on this machine share: they see plain sentences, and the rest survives."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import regex

from geotk.text.addresses import EMAIL, HANDLE, URL
from geotk.text.language_codes import language_code
from geotk.text.sentences import split_sentences, without_surrogates
from geotk.text.spelling import is_unspaced
from geotk.translate.translator import Translation, Untranslatable

_EMOJI = r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\p{Cs}]"
_TOKEN = regex.compile(
    rf"{URL}|{EMAIL}|(?P<name>{HANDLE}|(?<![\w&])#\w+)"
    rf"|(?:{_EMOJI}|[#*0-9]\ufe0f?\u20e3)(?:{_EMOJI}|[\u200d\ufe0f\U000e0020-\U000e007f])*"
)
_LINE = re.compile(r"[^\r\n]+")
# Models trained on sentences drop parts of anything much longer.
_MAX_CHARS, _MAX_UNSPACED_CHARS = 500, 200


@dataclass(frozen=True)
class _Sentence:
    """A sentence without its handles, hashtags, URLs and emoji, and how to put them back."""

    opening: str
    plain: str
    inner: list[str]
    closing: str

    def rebuilt(self, translated: str) -> str:
        lost = []
        for token in self.inner:
            name = re.escape(token[1:]).replace("_", "[_ ]")  # Argos turns _ into a space.
            bare = rf"(?<![\w@#]){name}(?!\w)"
            if token[0] in "@#＠" and (found := re.search(bare, translated, re.IGNORECASE)):
                translated = translated[: found.start()] + token + translated[found.end() :]
            else:
                lost.append(token)
        return self.opening + " ".join([translated, *lost]) + self.closing


def has_words(text: str) -> bool:
    return any(map(str.isalpha, _TOKEN.sub(" ", text)))


def _take_apart(sentence: str) -> _Sentence:
    tokens = list(_TOKEN.finditer(sentence))
    start, end = 0, len(sentence)
    while tokens and sentence[start : tokens[0].start()].strip() in ("", "RT", ":"):
        start = tokens.pop(0).end()
    while tokens and not sentence[tokens[-1].end() : end].strip():
        before = sentence[start : tokens[-1].start()].rstrip()
        follows_token = len(tokens) > 1 and tokens[-2].end() == start + len(before)
        if tokens[-1]["name"] and before[-1:].isalpha() and not follows_token:
            break  # "Vivo en #Madrid": the hashtag is a word of the sentence.
        end = tokens.pop().start()
    middle = sentence[start:end]
    start += len(middle) - len(middle.lstrip(" :\t"))
    end = max(start, end - (len(middle) - len(middle.rstrip())))
    plain = _TOKEN.sub(lambda token: token[0][1:] if token["name"] else " ", sentence[start:end])
    plain = without_surrogates(" ".join(plain.split()))
    if not any(map(str.isalpha, plain)):
        return _Sentence(sentence, "", [], "")
    return _Sentence(sentence[:start], plain, [token[0] for token in tokens], sentence[end:])


def _parts(text: str, lang: str) -> Iterator[str | _Sentence]:
    """The text as sentences and the white space between them, line breaks included."""
    position = 0
    for line in _LINE.finditer(text):
        unspaced = any(map(is_unspaced, line[0][:50]))
        for span in split_sentences(line[0], lang, _MAX_UNSPACED_CHARS if unspaced else _MAX_CHARS):
            start, end = span.shifted(line.start())
            yield text[position:start] or " " * (position > 0)
            yield _take_apart(text[start:end])
            position = end
    yield text[position:]


@cache
def _country_names(variety: str) -> dict[str, str]:
    """A country's name alone gives a model too little to go on, and CLDR has it right."""
    from babel import Locale, localedata

    locales = (variety.replace("-", "_"), language_code(variety) or variety)
    if not (locale := next(filter(localedata.exists, locales), None)):
        return {}
    english, own = dict(Locale("en").territories), dict(Locale.parse(locale).territories)
    return {
        own[code].casefold(): english[code]
        for code in own
        if code in english and str(code).isalpha()
    }


class LocalTranslator(ABC):
    name: str

    @abstractmethod
    def translate_sentences(self, sentences: list[str], lang: str) -> list[str]: ...

    def has_model(self, lang: str) -> bool:
        """Whether a model that was once fetched for the language is still here."""
        return False

    def billable(self, text: str) -> int:
        return 0

    def translate(
        self, texts: Sequence[str], lang: str
    ) -> Iterator[dict[str, Translation | Untranslatable]]:
        parts = {text: list(_parts(text, language_code(lang) or lang)) for text in texts}
        plain = (p.plain for found in parts.values() for p in found if isinstance(p, _Sentence))
        english = {
            sentence: _country_names(lang).get(sentence.casefold(), "")
            if len(sentence) < 40
            else ""
            for sentence in plain
        }
        needed = [sentence for sentence, known in english.items() if sentence and not known]
        for sentence, translated in zip(
            needed, self.translate_sentences(needed, lang), strict=True
        ):
            english[sentence] = translated.strip() or sentence
        yield {
            text: Translation(
                "".join(p if isinstance(p, str) else p.rebuilt(english[p.plain]) for p in found),
                self.name,
            )
            for text, found in parts.items()
        }
