"""For `--fast`, English words that allude to a place: Kenyan, or the Leeds of Leeds Council."""

from bisect import bisect_left
from collections.abc import Sequence

from geotk.gazetteer.lookup import load_gazetteer
from geotk.gazetteer.matching import NameMatch, demonym_candidates
from geotk.gazetteer.place import Form
from geotk.models.host import Host
from geotk.models.tagger_network import TYPES
from geotk.places.mention import Mention, Via
from geotk.places.recognize.tagger_input import Pieces
from geotk.places.recognize.verdicts import Floats
from geotk.text.spans import Span
from geotk.text.words import Word

_NO_NAME, _PERSON, _GROUP, _OTHER = map(TYPES.index, ("O", "PER", "ORG", "MISC"))
# About how often news corpora label each kind of allusion as a place.
_DEMONYM, _DEMONYM_IN_GROUP, _NAMED_ELSEWHERE, _WELL_KNOWN = 0.85, 0.6, 0.75, 0.55
_MIN_PROMINENCE = 4.5


class Allusions:
    """Those of one document, gathered a sentence at a time."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._demonyms: list[Mention] = []
        self._namesakes: list[tuple[NameMatch, bool]] = []

    def add(self, words: Sequence[Word], pieces: Pieces, types: Floats) -> None:
        kinds = types.argmax(axis=1).tolist()

        def kind_of(index: int) -> int:
            is_word = 0 <= index < len(words)
            position = bisect_left(pieces.starts, words[index].start) if is_word else len(kinds)
            return kinds[position] if position < len(kinds) else _NO_NAME

        for name in pieces.names:
            kind = kind_of(name.first)
            if kind in (_NO_NAME, _PERSON) or not words[name.first].form[0].isupper():
                continue
            if any(named.form is Form.DEMONYM for named in name.named):
                score = _DEMONYM_IN_GROUP if kind == _GROUP else _DEMONYM
                self._demonyms.append(Mention(name.span, score, Via.ENGLISH, is_demonym=True))
            else:
                is_first, is_last = kind_of(name.first - 1) != kind, kind_of(name.last + 1) != kind
                follows_of = name.first > 0 and words[name.first - 1].form == "of"
                self._namesakes.append((name, follows_of if is_last else is_first))
        gazetteer = load_gazetteer(self._host)
        for index, word in enumerate(words):
            is_other = word.form[0].isupper() and kind_of(index) == _OTHER
            if is_other and demonym_candidates(gazetteer, word.form):
                span = Span(word.start, word.end)
                self._demonyms.append(Mention(span, _DEMONYM, Via.ENGLISH, is_demonym=True))

    def mentions(self, text: str, places: Sequence[Mention]) -> list[Mention]:
        """A namesake counts if the document also has it as a place, or it is well known."""
        found = list(self._demonyms)
        written = {place.span.of(text).lower() for place in places} if self._namesakes else set()
        for name, names_institution in self._namesakes:
            is_well_known = name.best.form is Form.MAIN and (
                name.best.place.prominence >= _MIN_PROMINENCE
            )
            if name.span.of(text).lower() in written:
                found.append(Mention(name.span, _NAMED_ELSEWHERE, Via.ENGLISH))
            elif names_institution and is_well_known:
                found.append(Mention(name.span, _WELL_KNOWN, Via.ENGLISH))
        return found
