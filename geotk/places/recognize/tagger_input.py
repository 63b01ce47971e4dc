"""What the tagger reads: a sentence's subword pieces, each with the gazetteer's evidence on it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from math import prod

from geotk.gazetteer.generic_words import is_generic
from geotk.gazetteer.matching import NameMatch
from geotk.gazetteer.place import Form, Kind, Usage
from geotk.models.host import Host
from geotk.models.splitter import Splitter
from geotk.models.tagger_network import load_splitter
from geotk.text.spelling import is_lower_case
from geotk.text.words import Word

# A piece's evidence is one number, with these as its digits. The weights depend on their meaning.
EVIDENCE = {
    "gap": 3,  # Before the piece: nothing, a space, or a line break.
    "style": 3,  # Plain, in capitals, or in a hashtag.
    "generic": 2,  # A word such as river or north.
    "edges": 4,  # Whether a gazetteer name begins with the piece, and whether it ends with it.
    "kind": 6,  # What that name is: none, or one of _KINDS, or a demonym.
    "prominence": 5,
    "match": 3,  # As the language spells it, inflected, or a lesser or foreign name.
}
_PLACE_VALUE = {name: prod([*EVIDENCE.values()][:i]) for i, name in enumerate(EVIDENCE)}
_KINDS = {Kind.COUNTRY: 1, Kind.CONTINENT: 1, Kind.PROVINCE: 2, Kind.COUNTY: 3, Kind.CITY: 3}
_OTHER_KIND, _DEMONYM = 4, 5
_PROMINENCE_STEPS = (3.7, 4.7, 5.7, 6.7)
_USUAL_FORMS = (Form.MAIN, Form.PREFERRED, Form.OTHER)
_MAX_PIECES = 8  # Of a word in a spaced script. Longer ones keep their two ends.


@dataclass(slots=True)
class Pieces:
    """The pieces of a word share its span, unless a name may begin or end inside the word."""

    names: list[NameMatch]
    ids: list[int] = field(default_factory=list)
    evidence: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    is_divisible: list[bool] = field(default_factory=list)
    may_be_name: list[bool] = field(default_factory=list)


class PieceReader:
    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self._word = lru_cache(maxsize=200_000)(self._split_word)

    def read(self, text: str, words: Sequence[Word], names: list[NameMatch]) -> Pieces:
        pieces = Pieces(_outermost(names, words))
        end = -1
        for word in _with_runs_joined(words):
            gap = 0 if word.start == end else 1 + ("\n" in text[end : word.start] and end >= 0)
            first, end = len(pieces.ids), word.end
            if not word.form.isascii() and word.is_divisible:
                self._add_run(pieces, word)
            else:
                ids, evidence, stands_out = self._word(word.form, word.in_hashtag)
                pieces.ids += ids
                pieces.evidence += evidence
                pieces.starts += [word.start] * len(ids)
                pieces.ends += [end] * len(ids)
                pieces.is_divisible += [False] * len(ids)
                pieces.may_be_name += [word.in_hashtag or stands_out] * len(ids)
            if first < len(pieces.ids):
                pieces.evidence[first] += gap
        _judge_opening(pieces, words)
        for name in pieces.names:
            _mark(pieces, name)
        return pieces

    def _split_word(self, form: str, in_hashtag: bool) -> tuple[list[int], list[int], bool]:
        """Words in capitals would fall into letters, so they are read with one capital."""
        is_shouted = len(form) > 3 and form.isupper()
        pieces = self._splitter.split(form.capitalize() if is_shouted else form)
        ids = [piece.id for piece in pieces]
        if len(ids) > _MAX_PIECES:
            ids = ids[: _MAX_PIECES - 2] + ids[-2:]
        style = 2 if in_hashtag else is_shouted
        evidence = style * _PLACE_VALUE["style"] + is_generic(form) * _PLACE_VALUE["generic"]
        stands_out = form[0].isalpha() and form != "I" and not is_lower_case(form)
        return ids, [evidence] * len(ids), stands_out

    def _add_run(self, pieces: Pieces, run: Word) -> None:
        for piece, start, end in self._splitter.split(run.form):
            if start < end:
                pieces.ids.append(piece)
                pieces.evidence.append(_generic_evidence(run.form[start:end]))
                pieces.starts.append(run.start + start)
                pieces.ends.append(run.start + end)
                pieces.is_divisible.append(True)
                pieces.may_be_name.append(True)


@cache
def load_piece_reader(host: Host) -> PieceReader:
    return PieceReader(load_splitter(host))


@lru_cache(maxsize=100_000)
def _generic_evidence(letters: str) -> int:
    return is_generic(letters) * _PLACE_VALUE["generic"]


def _with_runs_joined(words: Sequence[Word]) -> Iterator[Word]:
    """Each Chinese character is a word to the gazetteer, but pieces hold several."""
    run: list[Word] = []
    for word in words:
        is_divisible = not word.form.isascii() and word.is_divisible
        if run and not (is_divisible and word.start == run[-1].end):
            yield _joined(run)
            run = []
        if is_divisible:
            run.append(word)
        else:
            yield word
    if run:
        yield _joined(run)


def _joined(run: list[Word]) -> Word:
    return Word(run[0].start, run[-1].end, "".join([word.form for word in run]))


def _outermost(names: list[NameMatch], words: Sequence[Word]) -> list[NameMatch]:
    """Names that do not overlap: the longest first, but "France" before a village "la France"."""

    def precedence(name: NameMatch) -> tuple[bool, int, bool]:
        is_lower = is_lower_case(words[name.first].form) or is_lower_case(words[name.last].form)
        return is_lower, name.span.start - name.span.end, name.inflected

    taken: set[int] = set()
    kept = []
    for name in sorted(names, key=precedence):
        if taken.isdisjoint(range(*name.span)):
            taken.update(range(*name.span))
            kept.append(name)
    return kept


def _judge_opening(pieces: Pieces, words: Sequence[Word]) -> None:
    """Any word opens a sentence with a capital, and who writes none there may write none at all."""
    opening = next((word for word in words if word.form[0].isalpha()), None)
    if opening and is_lower_case(opening.form):
        pieces.may_be_name[:] = [True] * len(pieces.ids)
    elif opening and opening.form.istitle() and pieces.starts[1:2] >= [opening.end]:
        pieces.may_be_name[0] = False  # A single piece is an everyday word, or a listed name.


def _mark(pieces: Pieces, name: NameMatch) -> None:
    start, end = name.span
    first, stop = bisect_right(pieces.ends, start), bisect_left(pieces.starts, end)
    place, form = name.best.place, name.best.form
    kind = _DEMONYM if form is Form.DEMONYM else _KINDS.get(place.kind, _OTHER_KIND)
    is_usual = form in _USUAL_FORMS and name.best.usage is not Usage.FOREIGN
    is_notable = first == 0 or place.prominence > _PROMINENCE_STEPS[1]
    evidence = (
        kind * _PLACE_VALUE["kind"]
        + bisect_right(_PROMINENCE_STEPS, place.prominence) * _PLACE_VALUE["prominence"]
        + (name.inflected if is_usual else 2) * _PLACE_VALUE["match"]
    )
    for position in range(first, stop):
        pieces.may_be_name[position] |= is_notable
        if pieces.evidence[position] < _PLACE_VALUE["edges"]:  # A piece may touch two names.
            begins = position == first and pieces.starts[first] == start
            ends = position == stop - 1 and pieces.ends[position] == end
            pieces.evidence[position] += evidence + (begins + 2 * ends) * _PLACE_VALUE["edges"]
