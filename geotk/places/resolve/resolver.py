"""Which place each toponym of a text means, judged together with the text's other names."""

from collections.abc import Iterator, Sequence

import numpy as np

from geotk.gazetteer.distance import EARTH_RADIUS_KM, NEAR_KM
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Place
from geotk.places.guidance import Guidance
from geotk.places.mention import Mention, Text
from geotk.places.resolve import ranker
from geotk.places.resolve.addresses import keep_to_addresses
from geotk.places.resolve.corrected import corrected
from geotk.places.resolve.evidence import Evidence
from geotk.places.resolve.neighbours import neighbours
from geotk.places.resolve.parts import AddressParts
from geotk.places.resolve.passages import Passage, PassageReader
from geotk.places.resolve.resolution import Parse, Resolution
from geotk.places.resolve.within import add_within
from geotk.text.spans import Span

_UNLISTED = Resolution()
# A doubtful answer says so in its confidence, so it is withheld only when clearly the less likely.
_ABSTAINING_ODDS = 1.5
_BATCH_NAME_PAIRS = 500  # Enough to hide NumPy's cost per call, and still in the CPU's cache.


class Resolver:
    def __init__(self, gazetteer: Gazetteer, guidance: Guidance) -> None:
        self._gazetteer = gazetteer
        self._corrections = guidance.corrections
        self._parts = AddressParts(gazetteer)
        self._reader = PassageReader(gazetteer, guidance)

    def resolve(self, texts: Sequence[tuple[Text, list[Mention]]]) -> list[Parse]:
        """Texts are batched for speed alone: none is told anything by another."""
        read = [self._read(text, mentions) for text, mentions in texts]
        judged = _judge([passage for _, passages, _ in read for passage in passages])
        for parse, passages, pins in read:
            for passage in passages:
                own = [next(judged) for _ in passage.names]
                parse.resolutions += [_UNLISTED if s is None else own[s] for s in passage.senses]
            for index, mention in enumerate(parse.mentions if pins else ()):
                if pinned := pins.get(mention.span):
                    parse.resolutions[index] = Resolution(pinned, source="your corrections")
            keep_to_addresses(parse)
            add_within(self._gazetteer, parse)
        return [parse for parse, _, _ in read]

    def _read(
        self, text: Text, mentions: list[Mention]
    ) -> tuple[Parse, list[Passage], dict[Span, Place]]:
        mentions, pins = self._parts.of(text, mentions), dict[Span, Place]()
        if self._corrections:
            mentions, pins = corrected(self._gazetteer, self._corrections, text, mentions)
        ties = neighbours(text, mentions) if len(mentions) > 1 else []
        passages = list(self._reader.read(text, mentions, ties, pins)) if mentions else []
        return Parse(text, mentions, ties), passages, pins


def _judge(passages: Sequence[Passage]) -> Iterator[Resolution]:
    """A resolution for each name of each passage."""
    batch, pairs = [], 0
    for passage in passages:
        if passage.names:
            batch.append(passage)
            pairs += len(passage.names) ** 2
        if pairs >= _BATCH_NAME_PAIRS:
            yield from _judge_together(batch)
            batch, pairs = [], 0
    if batch:
        yield from _judge_together(batch)


def _judge_together(passages: Sequence[Passage]) -> Iterator[Resolution]:
    evidence = Evidence(passages)
    beliefs = ranker.beliefs(ranker.load_networks(), evidence)
    starts, owners, points = evidence.starts, evidence.owners, evidence.points
    best = np.lexsort((-beliefs, owners))[starts]
    cosines = np.einsum("ij,ij->i", points, points[best][owners])
    near = np.add.reduceat(beliefs * (cosines >= np.cos(NEAR_KM / EARTH_RADIUS_KM)), starts)
    unlisted = 1 - np.add.reduceat(beliefs, starts)
    shares = beliefs.tolist()
    names = (name for passage in passages for name in passage.names)
    columns = (starts, best - starts, near, _ABSTAINING_ODDS * near > unlisted)
    for name, start, choice, probability, is_listed in zip(
        names, *(column.tolist() for column in columns), strict=True
    ):
        places = name.namesakes.places
        own = shares[start : start + len(places)]
        if is_listed:
            yield Resolution(places[choice], probability, places, own)
        else:
            yield Resolution(None, 1.0, places, own)
