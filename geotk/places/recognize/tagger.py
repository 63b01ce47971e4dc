"""Places in any language: the small network reads it all, and a large one what it doubts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import batched
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.generic_words import is_direction, is_generic
from geotk.gazetteer.lookup import load_gazetteer
from geotk.gazetteer.matching import candidates, find_names
from geotk.models.host import Host
from geotk.places.mention import Mention, Text, Via, without_overlaps
from geotk.places.recognize.boundaries import certainty, tagged_runs, tidied
from geotk.places.recognize.demonyms import Allusions
from geotk.places.recognize.tagger_input import Pieces, load_piece_reader
from geotk.places.recognize.verdicts import OUTSIDE, Verdicts, judge
from geotk.text.sentences import split_sentences
from geotk.text.spans import Span
from geotk.text.spelling import script_of
from geotk.text.words import Word, split_words

if TYPE_CHECKING:
    from geotk.places.recognize.direct.recognizer import SecondReader

_GROUP_SENTENCES = 1000
_LEAN = -0.4  # Doubtful spans are wanted too, as the gazetteer may vouch for them.
_LEAST_LISTED, _LEAST_UNLISTED = 0.5, 0.8
_SURELY_NONE = 0.65  # It errs towards seeing places, so its word stands where it sees none.
_INSISTENT = 0.86  # From this score a listed name stands, though the second reader misses it.
_CONTEXT, _REACH = 7, 3  # The pieces read on each side of a doubt, and those judged anew.
# In other scripts mBERT has no pieces or only letters, and finds fewer places than the small one.
_SECOND_READER_SCRIPTS = frozenset(
    {"LATIN", "CYRILLIC", "GREEK", "ARABIC", "HEBREW", "DEVANAGARI", "THAI"}
    | {"CJK", "HIRAGANA", "KATAKANA", "HANGUL"}
)


class Read(NamedTuple):
    """A sentence as the small network read it."""

    owner: int
    text: Text
    words: list[Word]
    pieces: Pieces
    verdicts: Verdicts


class Tagger:
    """With `fast` no doubt is looked into. `demonyms` adds English allusions such as Kenyan."""

    def __init__(self, host: Host, fast: bool = False, demonyms: bool = False) -> None:
        self._host = host
        self._fast = fast
        self._demonyms = demonyms

    def recognize(self, texts: Sequence[Text]) -> list[list[Mention]]:
        mentions: list[list[Mention]] = [[] for _ in texts]
        allusions = [Allusions(self._host) for _ in texts]
        for group in self.read(texts):
            found = self._in_sentences(group)
            for read, own in zip(group, found, strict=True):
                mentions[read.owner] += [m for m in own if not self._is_no_name(m, read.text)]
                if self._demonyms and read.text.lang == "en":
                    allusions[read.owner].add(read.words, read.pieces, read.verdicts.types)
        return [
            without_overlaps(found + own.mentions(text.text, found))
            for text, found, own in zip(texts, mentions, allusions, strict=True)
        ]

    def read(self, texts: Sequence[Text]) -> Iterator[list[Read]]:
        for group in batched(self._sentences(texts), _GROUP_SENTENCES, strict=False):
            verdicts = judge(self._host, [pieces for *_, pieces in group])
            yield [Read(*sentence, own) for sentence, own in zip(group, verdicts, strict=True)]

    def _sentences(self, texts: Sequence[Text]) -> Iterator[tuple[int, Text, list[Word], Pieces]]:
        gazetteer, reader = load_gazetteer(self._host), load_piece_reader(self._host)
        for owner, text in enumerate(texts):
            for sentence in split_sentences(*text):
                words = split_words(text.text, sentence)
                pieces = reader.read(text.text, words, find_names(gazetteer, words, text.lang))
                if pieces.ids:
                    yield owner, text, words, pieces

    @cached_property
    def _second_reader(self) -> SecondReader:
        from geotk.places.recognize.direct.recognizer import SecondReader

        return SecondReader(self._host)

    def _in_sentences(self, group: list[Read]) -> list[list[Mention]]:
        found: list[list[Mention]] = [[] for _ in group]
        doubts = []
        for number, read in enumerate(group):
            doubted = np.flatnonzero(read.verdicts.tags[:, OUTSIDE] <= _SURELY_NONE)
            if not doubted.size:
                continue
            if self._fast or _script(read.words) not in _SECOND_READER_SCRIPTS:
                found[number] += self._mentions(read)
            else:
                doubts += [(number, *spans) for spans in _windows(read.pieces, doubted)]
        parts = [(group[number], window) for number, window, _ in doubts]
        answers = self._second_reader.recognize(parts) if parts else ()
        for (number, _, core), mentions in zip(doubts, answers, strict=True):
            found[number] += [mention for mention in mentions if mention.span.overlaps(core)]
        for number in dict.fromkeys(number for number, *_ in doubts):
            listed = {name.span for name in group[number].pieces.names}
            own = self._mentions(group[number])
            found[number] += [m for m in own if m.span in listed and m.score > _INSISTENT]
        return found

    def _mentions(self, read: Read) -> Iterator[Mention]:
        (text, lang), pieces, verdicts = read.text, read.pieces, read.verdicts
        firsts = np.flatnonzero(np.diff(pieces.starts, prepend=-1))
        tags, edges = verdicts.tags[firsts], [*firsts.tolist(), len(pieces.ids)]
        for first, stop in tagged_runs(tags, _LEAN):
            probability = 1 - float(tags[first:stop, OUTSIDE].mean())
            run = _trimmed(pieces, verdicts, edges[first], edges[stop] - 1)
            for span in tidied(run, text, pieces.names) if probability > _LEAST_LISTED else ():
                if probability > _LEAST_UNLISTED or self._is_listed(span.of(text), lang):
                    via = Via.ENGLISH if lang == "en" else Via.DIRECT
                    yield Mention(span, certainty(probability, span, pieces.names), via)

    def _is_no_name(self, mention: Mention, text: Text) -> bool:
        """Such as north, or a word for province on its own."""
        name = mention.span.of(text.text)
        return is_direction(name) or (is_generic(name) and not self._is_listed(name, text.lang))

    def _is_listed(self, name: str, lang: str) -> bool:
        return bool(candidates(load_gazetteer(self._host), name, lang))


def _script(words: list[Word]) -> str:
    letters = Counter[str]()
    for word in words:
        letters[script_of(word.form[0])] += len(word.form) * word.form[0].isalpha()
    return letters.most_common(1)[0][0]


def _windows(pieces: Pieces, doubted: NDArray[np.intp]) -> Iterator[tuple[Span, Span]]:
    """Each stretch to read again, and the part of it that is in doubt."""
    last = len(pieces.ids) - 1
    for run in np.split(doubted, np.flatnonzero(np.diff(doubted) > 2 * _CONTEXT) + 1):
        start, end = int(run[0]), int(run[-1])
        window, core = (
            Span(pieces.starts[max(start - by, 0)], pieces.ends[min(end + by, last)])
            for by in (_CONTEXT, _REACH)
        )
        yield window, core


def _trimmed(pieces: Pieces, verdicts: Verdicts, first: int, last: int) -> Span:
    """Where there are no spaces, a piece may hold the end of a name and what follows it."""
    start, end = pieces.starts[first], pieces.ends[last]
    if pieces.is_divisible[first]:
        start = min(start + int(verdicts.trim_start[first]), pieces.ends[first] - 1)
    if pieces.is_divisible[last]:
        end = max(end - int(verdicts.trim_end[last]), pieces.starts[last] + 1, start + 1)
    return Span(start, end)
