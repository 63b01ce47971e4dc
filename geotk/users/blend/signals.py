"""The signals that `blend` weighs: each gives a user a score for a city."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geotk.users.blend.atlas import Spread
from geotk.users.blend.name_trust import Names, NameTrust
from geotk.users.blend.network import Network
from geotk.users.blend.priors import Priors
from geotk.users.blend.text_tables import Tables, grams_of
from geotk.users.matrices import Floats, Sparse, pruned, row_numbers, scale_columns, scale_rows
from geotk.users.numbering import Indices
from geotk.users.user_table import UserTable
from geotk.users.words.selection import POOLED

_PRIOR_VOTES = 3  # The votes for a city are weighed against this many spread like all users.
_LEAST_VOTE = 0.0003
_SCALES = ("city", "near", "far")
_LEVELS = ("city", "area", "zone")
_ROUGH_WORDS = 0.3
_ROUGH_VOTES = {"profile": 10, "names": 2, "contacts": 1, "shared": 1, "spread": 1}


@dataclass(frozen=True)
class Inputs:
    """A table in the columns of a model."""

    table: UserTable
    words: Sparse
    names: Names
    profiles: Spread


@dataclass(frozen=True)
class Signals:
    """All that was learnt from a set of users, but for how to weigh it."""

    priors: Priors
    levels: list[Indices]
    tables: Tables
    name_trust: NameTrust
    network: Network | None

    @cached_property
    def columns(self) -> list[Indices]:
        """For each level, each city's column in a table of terms."""
        starts = np.cumsum([0, *(level.max() + 1 for level in self.levels[:-1])])
        return [level + start for level, start in zip(self.levels, starts, strict=True)]

    def names(self) -> list[str]:
        pools = ("", ".pooled") if len(self.tables["words"]) > 1 else ("",)
        text = [
            (f, pool) for f in self.tables for pool in pools if (f, pool) != ("rare", ".pooled")
        ]
        votes = ("names", "profile", *(("contacts", "shared", "spread") if self.network else ()))
        return [
            *(f"prior.{name}" for name in ("pooled", "people", "trained", *_SCALES)),
            "words.count",
            *(f"{family}.{level}{pool}" for family, pool in text for level in _LEVELS),
            *(f"{name}.{scale}" for name in votes for scale in (*_SCALES, "share")),
        ]

    def named(self, inputs: Inputs) -> tuple[Sparse, Sparse]:
        """Users by the weight of each name in their texts, and names by cities."""
        cities, favour = inputs.names.cities(self.priors)
        trust = self.name_trust.of(inputs.names, favour)
        return scale_columns(inputs.table.names.counts.sqrt(), trust), cities

    def read(self, inputs: Inputs) -> Readings:
        weights, cities = self.named(inputs)
        votes = {
            "names": pruned(weights @ cities, _LEAST_VOTE),
            "profile": inputs.profiles.over(self.priors.pooled),
        }
        votes |= self.network.votes(inputs.table) if self.network else {}
        votes = {name: vote.tocsr().astype(np.float32) for name, vote in votes.items()}
        words = np.diff(inputs.words.indptr)
        return Readings(self, inputs.table.langs, words, dict(self._text(inputs)), votes)

    def _text(self, inputs: Inputs) -> Iterator[tuple[tuple[str, str], Floats]]:
        """By the user's own language, where it has a table, and by all languages pooled."""
        langs = inputs.table.langs
        rows_of = {lang: np.flatnonzero(langs == lang) for lang in np.unique(langs).tolist()}
        for family, tables in self.tables.items():
            # Terms are not independent, so twice as many are not twice the evidence.
            terms = grams_of(inputs.table.words) if family == "grams" else inputs.words
            terms = scale_rows(terms, (1.0 + np.diff(terms.indptr)) ** -0.25)
            scores = tables[POOLED].scores(terms)
            if len(tables) > 1 and family != "rare":
                yield (family, ".pooled"), scores.copy()
            for lang, rows in rows_of.items():
                if lang in tables:
                    scores[rows] = tables[lang].scores(terms[rows])
                if family == "rare":
                    scores[rows] = self._beyond_chance(scores[rows], lang)
            yield (family, ""), scores

    def shares(self, lang: str) -> Floats:
        """For each column of a table of terms, its share of the language's users."""
        prior = np.tile(self.priors.of(lang), len(self.columns))
        return np.bincount(np.concatenate(self.columns), prior).astype(np.float32)

    def _beyond_chance(self, votes: Floats, lang: str) -> Floats:
        shares, cast = self.shares(lang), votes.sum(axis=1, keepdims=True) / len(self.columns)
        return np.asarray((votes - cast * shares) / np.sqrt(shares + 1 / self.priors.sizes.sum()))


@dataclass(frozen=True)
class Readings:
    """What the signals say of some users, from which the scores of any cities can be had."""

    signals: Signals
    langs: np.ndarray
    words: Indices  # How many of each user's words the model knows.
    text: dict[tuple[str, str], Floats]
    votes: dict[str, Sparse]

    @cached_property
    def _priors(self) -> tuple[Floats, Indices]:
        """Scales by languages by cities, and each user's language."""
        langs, own = np.unique(self.langs, return_inverse=True)
        return np.stack(list(map(self.signals.priors.at_scales, langs.tolist())), axis=1), own

    def rough(self) -> Floats:
        """A cheap score for every city, good enough to pick those that deserve a closer look."""
        priors, own = self._priors
        scores = np.log(priors[0])[own]
        for columns in self.signals.columns:
            scores += (_ROUGH_WORDS * self.text["words", ""]).take(columns, axis=1)
        votes: Sparse = sum(_ROUGH_VOTES[name] * vote for name, vote in self.votes.items())
        near = votes @ self.signals.priors.geography.kernels[0]
        for found, prior in ((votes, priors[0]), (near, priors[1])):
            users, cities = row_numbers(found), found.indices
            scores[users, cities] += np.log1p(found.data / prior[own[users], cities]) / 2
        return np.asarray(scores)

    def at(self, cities: Indices) -> Iterator[tuple[str, Floats]]:
        """Each signal's scores for a row of cities for each user, but for votes that none has."""
        learnt = self.signals.priors
        priors = self._priors[0][:, self._priors[1][:, None], cities]
        yield "prior.pooled", np.log(learnt.pooled)[cities]
        yield "prior.people", np.log(learnt.people)[cities]
        yield "prior.trained", np.minimum(learnt.sizes, 1.0)[cities]
        for scale, prior in zip(_SCALES, priors, strict=True):
            yield f"prior.{scale}", np.log(prior)
        yield "words.count", np.broadcast_to(np.log1p(self.words)[:, None], cities.shape)
        for (family, pool), scores in self.text.items():
            for level, columns in zip(_LEVELS, self.signals.columns, strict=True):
                best = scores[:, columns.min() : columns.max() + 1].max(axis=1, keepdims=True)
                yield (
                    f"{family}.{level}{pool}",
                    _at(scores, columns[cities]) - best * (family != "rare"),
                )
        for name, vote in self.votes.items():
            if not vote.nnz:
                continue
            spread = (vote, *(vote @ kernel for kernel in learnt.geography.kernels))
            found = [_at(matrix.toarray(), cities) for matrix in spread]
            for scale, votes, prior in zip(_SCALES, found, priors, strict=True):
                yield f"{name}.{scale}", np.log1p(votes / (_PRIOR_VOTES * prior))
            yield f"{name}.share", found[0] / (0.3 + vote.sum(axis=1)[:, None])


def _at(scores: Floats, columns: Indices) -> Floats:
    return np.take_along_axis(scores, columns, axis=1)
