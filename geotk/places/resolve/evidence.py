"""What the other names of a passage say for each candidate, for many passages at once.

Every candidate is compared with the leading candidates of every other name of its passage. The
comparisons are then weighed by how likely those candidates are believed to be.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.distance import EARTH_RADIUS_KM, unit_vectors
from geotk.places.resolve.namesakes import WHEREABOUTS, Matrix
from geotk.places.resolve.neighbours import Tie
from geotk.places.resolve.passages import Passage

type Indices = NDArray[np.intp]
type Flags = NDArray[np.bool_]

_MAX_SPEAKING = 10  # A name's lesser candidates tell the other names too little to be worth asking.
_FAINT = 2e-3  # Support that is no better than chance.
_RELATIONS = (
    *("same country", "inside", "holds", "within 150 km", "is dwarfed"),
    *("inside a division", "same province", "within 30 km", "near a minor place", "borders"),
    "is a peer",
)
_TIED_RELATIONS = 5  # The first ones, which are also told apart for the names right beside.
# How a name stands to the one that it listens to; where there are several ways, the last counts.
_APART, _BESIDE, _AROUND, _AFTER_COMMA, _STATED_INSIDE = range(5)
_ROLES = {
    Tie.BESIDE: (_BESIDE, _BESIDE),
    Tie.COMMA: (_AFTER_COMMA, _AROUND),
    Tie.STATED: (_STATED_INSIDE, _AROUND),
}


class Evidence:
    """The candidates of all the names, in rows; `starts` has each name's first row."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        names = [name for passage in passages for name in passage.names]
        table = np.concatenate([name.namesakes.table for name in names])
        self._where = dict(zip(WHEREABOUTS, table[:, : len(WHEREABOUTS)].T.copy(), strict=True))
        self.own_features = table[:, len(WHEREABOUTS) :]
        self.leanings = self._where["leaning"]
        self.points = unit_vectors(self._where["lat"], self._where["lon"])
        counts = np.array([len(name.namesakes.places) for name in names])
        self.starts = _starts(counts)
        self.owners = np.repeat(np.arange(len(names)), counts)

        listeners, speakers, roles = _conversations(passages)
        heard = np.bincount(listeners, minlength=len(names))
        # A slot is one candidate listening to one other name.
        slots = _ranges(_starts(heard)[self.owners], heard[self.owners])
        self._speakers, self._roles = speakers[slots], roles[slots]
        self._voices = np.array([name.voice for name in names])[self._speakers]
        self._listening = heard[self.owners] > 0
        self._first_slots = _starts(heard[self.owners])[self._listening]
        self._slot_rows = np.repeat(np.arange(len(table)), heard[self.owners])
        speaking = np.minimum(counts, _MAX_SPEAKING)[self._speakers]
        self._first_pairs = _starts(speaking)
        self._others = _ranges(self.starts[self._speakers], speaking)
        self._relations = self._compare(np.repeat(self._slot_rows, speaking), self._others)

    def _compare(self, own: Indices, other: Indices) -> Matrix:
        """Each of _RELATIONS, from 0 to 1, for these pairs of candidates."""
        where = self._where
        cosine = np.einsum("ij,ij->i", self.points.take(own, 0), self.points.take(other, 0))
        # The chord will do, and so will single precision, which is twice as fast.
        km = EARTH_RADIUS_KM * np.sqrt(np.maximum(2 - 2 * cosine, 0), dtype=np.float32)
        radii = where["radius_km"].astype(np.float32)
        radius, other_radius = radii[own], radii[other]
        same_country = where["country"][own] == where["country"][other]
        inside = self._contains(
            other, own, (km < 1.3 * other_radius + 10) & (radius < other_radius)
        )
        holds = self._contains(own, other, (km < 1.3 * radius + 10) & (other_radius < radius))
        other_is_country = (where["own_code"] == where["country"])[other]
        # A country is not near the village at its centre.
        spread = np.maximum(km, np.maximum(radius, other_radius))
        near = np.exp(spread / -150)
        borders = np.exp(np.maximum(km - radius - other_radius, 0) / -500)
        return np.stack(
            [
                same_country,
                inside,
                holds,
                near,
                other_radius > np.maximum(2 * radius, 20),
                inside & ~other_is_country,
                where["province"][own] == where["province"][other],
                np.exp(spread / -30),
                near * np.clip(3 - where["prominence"] / 2, 0, 1, dtype=np.float32)[other],
                borders,
                borders * (where["kind"][own] == where["kind"][other]),
            ]
        )

    def _contains(self, outer: Indices, inner: Indices, is_in_reach: Flags) -> Flags:
        """By codes, or for a place that has no code of its own, by its reach."""
        where = self._where
        code = where["own_code"][outer]
        by_code = code == where["country"][inner]
        by_code |= code == where["province"][inner]
        by_code |= code == where["county"][inner]
        by_code &= code != where["own_code"][inner]
        return np.asarray(by_code | (np.isnan(code) & is_in_reach))

    def features(self, beliefs: Matrix) -> Matrix:
        """A row for each candidate, given the probability of every candidate."""
        weighed = self._relations * beliefs.astype(np.float32)[self._others]
        shares = _sums(weighed, self._first_pairs) * self._voices
        company = self._by_candidate(self._voices[None])
        support = self._by_candidate(shares)
        agreement = support / np.maximum(company, 1e-9)
        # What the other names are like, whichever candidate listens.
        traits = np.stack([np.ones_like(beliefs), self._where["prominence"], *agreement[[0, 3]]])
        traits = _sums(traits * beliefs, self.starts)[:, self._speakers] * self._voices
        columns = [
            self.own_features.T,
            np.log1p(company),
            self._by_candidate(traits) / np.maximum(company, 1e-9),
            agreement,
            np.log1p(support / _FAINT),
            np.log1p(self._by_candidate(np.log1p(shares / _FAINT))),
        ]
        for role in (_BESIDE, _AROUND, _AFTER_COMMA, _STATED_INSIDE):
            slots = np.flatnonzero(self._roles == role)
            tied = np.zeros((1 + _TIED_RELATIONS, len(beliefs)))
            tied[0, self._slot_rows[slots]] = 1
            np.maximum.at(tied[1:].T, self._slot_rows[slots], shares[:_TIED_RELATIONS, slots].T)
            columns += [tied, np.log1p(tied[1:4] / _FAINT)]
        return np.concatenate(columns).T

    def _by_candidate(self, by_slot: Matrix) -> Matrix:
        sums = np.zeros((len(by_slot), len(self._listening)))
        sums[:, self._listening] = _sums(by_slot, self._first_slots)
        return sums


def _conversations(passages: Sequence[Passage]) -> tuple[Indices, Indices, Indices]:
    """Each name with each other name of its passage, and how the first stands to the second."""
    rows: list[tuple[int, int, int]] = []
    first = 0
    for passage in passages:
        roles: dict[tuple[int, int], int] = {}
        for inner, outer, tie in passage.ties:
            for pair, role in zip(((inner, outer), (outer, inner)), _ROLES[tie], strict=True):
                roles[pair] = max(role, roles.get(pair, _APART))
        keys = list(enumerate(name.key for name in passage.names))
        rows += [
            (first + one, first + other, roles.get((one, other), _APART))
            for one, key in keys
            for other, other_key in keys
            if key != other_key or (one, other) in roles
        ]
        first += len(keys)
    listeners, speakers, how = np.array(rows, np.intp).reshape(-1, 3).T
    return listeners, speakers, how


def _starts(counts: Indices) -> Indices:
    return np.cumsum(counts) - counts


def _ranges(starts: Indices, counts: Indices) -> Indices:
    """range(start, start + count) for each of them, end to end."""
    return np.repeat(starts - _starts(counts), counts) + np.arange(counts.sum())


def _sums(rows: Matrix, starts: Indices) -> Matrix:
    return np.add.reduceat(rows, starts, axis=1) if len(starts) else rows[:, :0]
