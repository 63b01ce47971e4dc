"""Sentences made ready for a cased encoder, with the gazetteer names in them.

The encoders learnt from edited text, where a capital is the main sign of a name. So lower-case,
upper-case and headline text gets back the capitals that an editor would have given it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise

from geotk.gazetteer.generic_words import is_generic
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import NameMatch, find_names
from geotk.gazetteer.place import Form
from geotk.models.vocabulary import Vocabulary
from geotk.places.mention import Text
from geotk.text.sentences import split_sentences
from geotk.text.spans import Span
from geotk.text.words import Word, split_words

_GROUP_SENTENCES = 512
_UNRANKED = 10**9
_WELL_KNOWN = 5.0  # About 50,000 people: smaller places' names are too often words or people.


@dataclass(frozen=True)
class Sentence:
    words: list[Word]
    names: list[NameMatch]


class Reader:
    """One that is `sparing` looks for no name among everyday words that were left in lower case."""

    def __init__(self, vocabulary: Vocabulary, gazetteer: Gazetteer, sparing: bool = False) -> None:
        self._sparing = sparing
        self._vocabulary = vocabulary
        self._gazetteer = gazetteer
        self.usual_case = lru_cache(maxsize=100_000)(self._usual_case)
        self._stands_out = lru_cache(maxsize=100_000)(self._may_be_name)

    def read_in_groups(self, texts: Sequence[Text]) -> Iterator[tuple[list[int], list[Sentence]]]:
        """Sentences, each with its text's index, in groups whose vectors fit in memory."""
        stream = ((i, own) for i, text in enumerate(texts) for own in self._sentences(text))
        while group := list(islice(stream, _GROUP_SENTENCES)):
            yield [owner for owner, _ in group], [sentence for _, sentence in group]

    def _sentences(self, text: Text) -> Iterator[Sentence]:
        return (s for span in split_sentences(*text) if (s := self.read(text, span)).words)

    def read(self, text: Text, span: Span) -> Sentence:
        words = split_words(text.text, span)
        starts = self._starts(words)
        names = find_names(self._gazetteer, words, text.lang, starts)
        recased = self._recased(words, names)
        if recased != words:
            names = find_names(self._gazetteer, recased, text.lang, starts)
        return Sentence(recased, names)

    def _starts(self, words: list[Word]) -> set[int] | None:
        if not self._sparing:
            return None
        notable = [i for i, w in enumerate(words) if w.in_hashtag or self._stands_out(w.form)]
        if not any(words[i].form[0].isupper() and words[i].form != "I" for i in notable if i):
            return None  # The writer may use no capitals.
        return {*notable, *(i - 1 for i in notable if words[i].form.islower())}

    def _may_be_name(self, form: str) -> bool:
        return form[0].isalpha() and not (form.islower() and self.is_common(form))

    def is_common(self, word: str) -> bool:
        """Whether the word is mostly written in lower case."""
        return self.usual_case(word.lower()) == word.lower()

    def is_word(self, word: str) -> bool:
        """Whether the word is frequent in lower case too, as Bank and Valley are."""
        return self._vocabulary.rank(word.lower()) is not None

    def _usual_case(self, lower: str) -> str | None:
        """The most frequent spelling of the word, if the encoder knows it whole."""
        forms = (lower, lower.capitalize(), lower.upper())
        ranks = [self._vocabulary.rank(form) or _UNRANKED for form in forms]
        if len(lower) == 1:
            return "I" if lower == "i" else lower
        return forms[ranks.index(min(ranks))] if min(ranks) < _UNRANKED else None

    def _recased(self, words: list[Word], names: list[NameMatch]) -> list[Word]:
        forms = [word.form for word in words]
        cased = [form for form in forms if form.lower() != form.upper()]
        if not cased:
            return words
        shouted = len(cased) > 1 and sum(form.isupper() for form in cased) > 0.7 * len(cased)
        unshifted = all(form.islower() or form == "I" for form in cased[1:])
        named = {
            index: capitals
            for name in names
            if self._deserves_capitals(name, words, shouted or unshifted)
            for index, capitals in self._capitals(name, forms)
        }
        everything = shouted or (unshifted and (cased[0].islower() or bool(named)))
        headline = self._is_headline(cased)
        shouting = {
            i + step for i, pair in enumerate(pairwise(forms)) if _shouts(*pair) for step in (0, 1)
        }
        for index, word in enumerate(words):
            lower = word.form.lower()
            if index in named:
                forms[index] = named[index]
            elif shouted or index in shouting:
                unknown = word.form if len(lower) <= 3 else word.form.capitalize()
                forms[index] = self.usual_case(lower) or unknown
            elif (everything or word.in_hashtag) and word.form.islower():
                forms[index] = self.usual_case(lower) or lower
            elif headline and word.form.istitle() and index and self.is_common(lower):
                forms[index] = lower
        if shouted:
            forms[0] = forms[0][0].upper() + forms[0][1:]
        return [
            word if form == word.form else word._replace(form=form)
            for word, form in zip(words, forms, strict=True)
        ]

    def _is_headline(self, cased: list[str]) -> bool:
        long = [form for form in cased if len(form) > 3]
        titled = [form for form in long if form[0].isupper()]
        return len(titled) == len(long) >= 4 and sum(map(self.is_common, titled)) >= 3

    def _deserves_capitals(self, name: NameMatch, words: list[Word], caseless: bool) -> bool:
        place, form = name.best
        if name.first == name.last and self.is_common(words[name.first].form):
            return False
        parts = [word for word in words[name.first : name.last + 1] if word.form.isalpha()]
        length = sum(len(word.form) for word in parts)
        if all(is_generic(word.form) for word in parts):
            return False
        if length < 4 * len(parts) - 1 or form is Form.CODE:
            return False
        common = all(self.is_common(word.form) for word in parts)
        if not any(word.form.islower() for word in parts):
            return len(parts) > 1 or length > 3
        if caseless or parts[0].in_hashtag:
            return length > 3 and place.prominence >= _WELL_KNOWN + common + (form is not Form.MAIN)
        known = self.usual_case(parts[-1].form.lower()) is not None
        is_usual = form in (Form.MAIN, Form.PREFERRED)
        return known and is_usual and not common and place.prominence >= _WELL_KNOWN + 1

    def _capitals(self, name: NameMatch, forms: list[str]) -> list[tuple[int, str]]:
        spelt = name.best.place.name
        if name.first == name.last and spelt.replace(" ", "").lower() == forms[name.first].lower():
            return [(name.first, spelt)]  # This also parts the words of #buenosaires.
        return [
            (index, form.capitalize() if form.islower() or form.isupper() else form)
            for index, form in enumerate(forms[name.first : name.last + 1], name.first)
            if index in (name.first, name.last) or len(form) > 3
        ]


def _shouts(word: str, following: str) -> bool:
    """Two words in capitals are emphasis or a dateline, unless both could be acronyms."""
    return word.isupper() and following.isupper() and max(len(word), len(following)) > 4
