"""Places in any language by the gazetteer alone: the direct route under --fast."""

from collections.abc import Sequence

from geotk.gazetteer.generic_words import is_generic
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import NameMatch
from geotk.gazetteer.place import Form, Kind
from geotk.models.host import Host
from geotk.models.pretrained import MULTILINGUAL
from geotk.models.vocabulary import load_vocabulary
from geotk.places.mention import Mention, Text, Via, without_overlaps
from geotk.places.recognize.recasing import Reader, Sentence
from geotk.text.spelling import is_unspaced, script_of

_ENOUGH = 5.0  # The prominence at which a name with nothing against it is likelier a place.
_SURE, _DOUBTFUL = 0.75, 0.5


class ListedRecognizer:
    def __init__(self, host: Host, gazetteer: Gazetteer) -> None:
        self._reader = Reader(load_vocabulary(host, MULTILINGUAL), gazetteer)

    def recognize(self, texts: Sequence[Text]) -> list[list[Mention]]:
        return list(map(self._mentions, texts))

    def _mentions(self, text: Text) -> list[Mention]:
        found = [
            Mention(name.span, _SURE if margin > 1.5 else _DOUBTFUL, Via.DIRECT)
            for sentence in self._reader.read(text)
            for name in sentence.names
            if _may_be_place(name, sentence, text.text)
            and (margin := name.best.place.prominence - _ENOUGH - self._doubt(name, sentence)) > 0
        ]
        return without_overlaps(sorted(found, key=lambda m: m.span.start - m.span.end))

    def _doubt(self, name: NameMatch, sentence: Sentence) -> float:
        """How much more prominent the place must be, for what speaks against this use."""
        place, form = name.best
        words, length = sentence.words, name.span.end - name.span.start
        first = words[name.first].form
        is_country = place.kind in (Kind.COUNTRY, Kind.CONTINENT)
        doubt = 0.5 * name.inflected + 2.0 * (form is Form.CODE) + 1.0 * (form is Form.SHORT)
        if is_unspaced(first):
            return doubt + (1.5 if length < 3 else 0 if length < 5 else -0.5)
        if not first[0].isupper():  # A script with no capitals.
            doubt += name.inflected * (not is_country)
            return doubt + (2.5 if length < 4 else 1 if length < 6 else 0)
        beside = [*words[max(name.first - 1, 1) : name.first], *words[name.last + 1 :][:1]]
        doubt += 2.0 * (not is_country and any(w.form.istitle() for w in beside))
        doubt += 2.0 * (name.first == name.last and self._reader.is_common(first))
        doubt += form is Form.OTHER and not is_country and length < 6
        return doubt + (length < 4) - 0.7 * (name.first > 0)


def _may_be_place(name: NameMatch, sentence: Sentence, text: str) -> bool:
    written, (start, end) = name.span.of(text), name.span
    if name.best.form is Form.DEMONYM or not written[0].isalpha() or is_generic(written):
        return False
    if sentence.words[name.first].form.islower() or sentence.words[name.last].form.islower():
        return False
    whole = text[sentence.words[0].start : sentence.words[-1].end]
    if written.split()[-1].islower() and not whole.islower():
        return False
    # Katakana spells foreign words, and a name is seldom a part of one.
    edges = (text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1])
    return not any([script_of(char) for char in edge] == ["KATAKANA"] * 2 for edge in edges)
