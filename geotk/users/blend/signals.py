"""The signals that `blend` weighs: each gives every user a score for every city."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy import sparse

from geotk.users.blend.atlas import Atlas
from geotk.users.blend.geography import Geography
from geotk.users.blend.network import Network
from geotk.users.blend.text_tables import TextTables, grams_of
from geotk.users.matrices import (
    Floats,
    Sparse,
    dense_product,
    presence,
    row_numbers,
    scale_rows,
    with_values,
)
from geotk.users.numbering import Hashes, Indices
from geotk.users.terms import by_city
from geotk.users.user_table import Labelled, UserTable
from geotk.users.words.selection import POOLED

_PRIOR_USERS = 3  # How many users' worth of the pooled spread each language starts from.
_PRIOR_VOTES = 3  # The votes for a city are weighed against this many spread like all users.
_NAME_TRUST, _NAME_USERS = 0.25, 3
_SCALES = ("city", "near", "far")
_LEVELS = ("city", "area", "zone")


@dataclass(frozen=True)
class Inputs:
    """A table in the columns of a model."""

    table: UserTable
    words: Sparse
    grams: Sparse
    names: Sparse  # In the table's own columns.
    name_cities: Sparse
    profiles: Sparse

    @classmethod
    def of(cls, table: UserTable, words: Sparse, atlas: Atlas) -> Inputs:
        grams = grams_of(table.words)
        cities = atlas.names(table.names.vocabulary)
        return cls(
            table,
            presence(words),
            grams,
            table.names.counts,
            cities,
            atlas.profiles(table.locations),
        )

    def rows(self, indices: Indices) -> Inputs:
        return Inputs(
            self.table.rows(indices),
            self.words[indices],
            self.grams[indices],
            self.names[indices],
            self.name_cities,
            self.profiles[indices],
        )


@dataclass(frozen=True)
class Signals:
    levels: list[Indices]
    priors: dict[str, Floats]
    odds: dict[str, list[Sparse]]  # By language: words at each level, then n-grams at each level.
    name_trust: dict[str, float]
    network: Network | None

    @classmethod
    def fit(
        cls,
        data: Labelled,
        words: Indices,
        name_cities: Sparse,
        geography: Geography,
        own_langs: list[str],
        others: list[Hashes] | None,
    ) -> Signals:
        """`words` are the table's columns to learn. With `others` None, mentions are not used."""
        total, langs, labels = len(geography.cities), data.table.langs, data.labels
        sizes = np.bincount(labels, minlength=total)
        levels = geography.levels(sizes)
        priors: dict[str, Floats] = {POOLED: (sizes + 0.5) / (sizes + 0.5).sum()}
        for lang in np.unique(langs).tolist():
            own = np.bincount(labels[langs == lang], minlength=total)
            priors[lang] = (own + _PRIOR_USERS * priors[POOLED]) / (own.sum() + _PRIOR_USERS)
        trust = _name_trust(data, name_cities @ geography.kernels[0], priors[POOLED])
        network = None if others is None else Network.fit(data.table, labels, total, others)
        tables = TextTables(data, words, levels, priors[POOLED])
        odds = {POOLED: tables.of(np.arange(len(labels)))}
        odds |= {lang: tables.of(np.flatnonzero(langs == lang)) for lang in own_langs}
        return cls(levels, priors, odds, trust, network)

    def name_weights(self, inputs: Inputs) -> Sparse:
        trust = [self.name_trust.get(key, _NAME_TRUST) for key in inputs.table.names.vocabulary]
        return inputs.names.sqrt() @ sparse.diags_array(np.array(trust), shape=(len(trust),) * 2)

    def scores(self, inputs: Inputs, geography: Geography) -> Iterator[tuple[str, Floats]]:
        langs, own = np.unique(inputs.table.langs, return_inverse=True)
        prior = np.array([self.priors.get(lang, self.priors[POOLED]) for lang in langs], np.float32)
        priors = [prior, *(prior @ kernel for kernel in geography.kernels)]
        yield (
            "prior.pooled",
            np.broadcast_to(np.log(self.priors[POOLED]), (len(own), prior.shape[1])),
        )
        for scale, smoothed in zip(_SCALES, priors, strict=True):
            yield f"prior.{scale}", np.log(smoothed)[own]
        words = np.log1p(np.diff(inputs.words.indptr), dtype=np.float32)
        yield "words.count", np.broadcast_to(words[:, None], (len(own), prior.shape[1]))
        yield from self._text(inputs)
        votes = {
            "names": self.name_weights(inputs) @ inputs.name_cities,
            "profile": inputs.profiles,
        }
        for name, vote in (
            votes | (self.network.votes(inputs.table) if self.network else {})
        ).items():
            vote = vote.tocsr().astype(np.float32)
            spread = (vote, *(vote @ kernel for kernel in geography.kernels))
            for scale, found, base in zip(_SCALES, spread, priors, strict=True):
                expected = _PRIOR_VOTES * base[own[row_numbers(found)], found.indices]
                yield (
                    f"{name}.{scale}",
                    with_values(found, np.log1p(found.data / expected)).toarray(),
                )
            yield f"{name}.share", scale_rows(vote, 1 / (0.3 + vote.sum(axis=1))).toarray()

    def text_tables(self, inputs: Inputs) -> Iterator[tuple[str, int, Sparse, Indices]]:
        """Each table's name and number, the terms that it scores, and its group of each city."""
        number = count()
        for family, terms in (("words", inputs.words), ("grams", inputs.grams)):
            # Terms are not independent, so twice as many are not twice the evidence.
            terms = scale_rows(terms, (1.0 + np.diff(terms.indptr)) ** -0.25)
            for name, level in zip(_LEVELS, self.levels, strict=True):
                yield f"{family}.{name}", next(number), terms, level

    def _text(self, inputs: Inputs) -> Iterator[tuple[str, Floats]]:
        """By the user's own language, where it has a table, and by all languages pooled."""
        langs = inputs.table.langs
        for name, number, terms, level in self.text_tables(inputs):
            scores = dense_product(terms, self.odds[POOLED][number])
            if len(self.odds) > 1:
                yield f"{name}.pooled", _below_best(scores)[:, level]
            for lang in self.odds.keys() & set(langs.tolist()):
                rows = np.flatnonzero(langs == lang)
                scores[rows] = dense_product(terms[rows], self.odds[lang][number])
            yield name, _below_best(scores)[:, level]


def _below_best(scores: Floats) -> Floats:
    return np.asarray(scores - scores.max(axis=1, keepdims=True))


def _name_trust(data: Labelled, near: Sparse, prior: Floats) -> dict[str, float]:
    """How often, beyond chance, the users of each name live there: "mobile" earns little."""
    blocks = ((rows, presence(block)) for rows, block in data.table.names.blocks())
    used = by_city(blocks, data.labels, len(prior))
    users = used.sum(axis=1)
    hits = used.multiply(near).sum(axis=1)
    trust = (np.maximum(hits - users * (near @ prior), 0) + _NAME_USERS * _NAME_TRUST) / (
        users + _NAME_USERS
    )
    keys = data.table.names.vocabulary
    return {keys[i]: round(float(trust[i]), 4) for i in np.flatnonzero(users)}
