"""The head's input: a sentence's units, each with a vector and gazetteer evidence.

A unit is a word or, in scripts that do not put spaces around names, a subword piece.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geotk.gazetteer.generic_words import kind_of_word
from geotk.gazetteer.matching import NameMatch
from geotk.gazetteer.place import Form, Kind
from geotk.models.encoder import Encoder, Vectors
from geotk.models.vocabulary import Pieces
from geotk.places.recognize.recasing import Sentence
from geotk.places.recognize.tagger_input import Pieces as TaggedPieces
from geotk.places.recognize.verdicts import BEGIN, INSIDE, OUTSIDE
from geotk.text.spans import Span
from geotk.text.spelling import is_unspaced
from geotk.text.words import Word

_KIND_GROUPS = {Kind.COUNTRY: 0, Kind.CONTINENT: 0, Kind.PROVINCE: 1, Kind.COUNTY: 2, Kind.CITY: 2}
_SHAPES = 9
_NAME_FEATURES = 12
_OWN_EVIDENCE = _SHAPES + 2 * _NAME_FEATURES
EVIDENCE_SIZE = _OWN_EVIDENCE + 3


@dataclass(frozen=True)
class Units:
    spans: list[Span]
    vectors: Vectors
    evidence: Vectors


def describe(encoder: Encoder, sentences: Sequence[Sentence]) -> list[Units]:
    pieces = [
        encoder.vocabulary.split([word.form for word in sentence.words]) for sentence in sentences
    ]
    vectors = encoder.encode([found.ids for found in pieces])
    return list(map(_units, sentences, pieces, vectors, strict=False))


def with_first_opinion(units: Units, pieces: TaggedPieces, tags: Vectors) -> Units:
    """Adds what the small network, which knows more scripts, made of each unit."""
    starts = np.array([span.start for span in units.spans], int)
    at = np.searchsorted(pieces.ends, starts, side="right").clip(max=len(tags) - 1)
    opens = np.array(pieces.starts)[at] >= starts
    begin, inside = tags[at, BEGIN], tags[at, INSIDE]
    odds = np.log((begin + inside + 1e-3) / (tags[at, OUTSIDE] + 1e-3))
    columns = [begin * opens, inside + begin * ~opens, odds / 7]
    return Units(units.spans, units.vectors, np.column_stack([units.evidence, *columns]))


def _units(sentence: Sentence, pieces: Pieces, vectors: Vectors) -> Units:
    units = pieces.units(sentence.words)
    spans, firsts = list(units), list(units.values())
    shapes = []
    for number, (span, first) in enumerate(units.items()):
        word, piece = sentence.words[pieces.words[first]], slice(*pieces.offsets[first])
        attached = number > 0 and spans[number - 1].end == span.start
        shapes.append(_shape(word, word.form[piece], span, attached, number == 0))
    evidence = np.zeros((len(spans), _OWN_EVIDENCE), np.float32)
    if not spans:
        return Units(spans, vectors, evidence)
    evidence[:, :_SHAPES] = shapes
    _mark_names(evidence[:, _SHAPES:], spans, sentence.names)
    sizes = np.diff([*firsts, len(vectors)]).astype(np.float32)
    return Units(spans, np.add.reduceat(vectors, firsts) / sizes[:, None], evidence)


def _shape(word: Word, piece: str, span: Span, attached: bool, first: bool) -> list[bool]:
    form = word.form
    unspaced = is_unspaced(form)
    return [
        form[0].isupper(),
        form.isupper() and len(form) > 1,
        form.islower(),
        unspaced,
        span.start == word.start,
        attached,
        first,
        word.in_hashtag,
        kind_of_word(piece if unspaced else form) is not None,
    ]


def _mark_names(columns: Vectors, spans: list[Span], names: list[NameMatch]) -> None:
    """One block of columns tells of all names over a unit, the other of those inside no other."""
    starts, ends = [span.start for span in spans], [span.end for span in spans]
    reach = 0
    outer = None
    for name in sorted(names, key=lambda name: (name.span.start, -name.span.end)):
        first, stop = bisect_right(ends, name.span.start), bisect_left(starts, name.span.end)
        if first >= stop:
            continue
        if name.span.end > reach:
            outer, reach = name.span, name.span.end
        place, form = name.best
        strength = max(place.prominence - 2, 0.5) / 5
        row = np.zeros((stop - first, _NAME_FEATURES), np.float32)
        if form is Form.DEMONYM:
            row[:, 0] = 1
        else:
            row[0, 1] = row[1:, 2] = row[-1, 3] = strength
            row[:, 4 + _KIND_GROUPS.get(place.kind, 3)] = strength
            row[:, 8 + name.inflected] = strength
            row[:, 10] = min(name.span.end - name.span.start, 10) / 10
            row[:, 11] = strength * ((starts[first], ends[stop - 1]) == name.span)
        for block in range(1 + (name.span == outer)):
            target = columns[first:stop, block * _NAME_FEATURES : (block + 1) * _NAME_FEATURES]
            np.maximum(target, row, out=target)
