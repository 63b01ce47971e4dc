"""Fitting `blend`: its signals from all training users, and their weights from held-out ones."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.lookup import load_gazetteer
from geotk.gazetteer.partition import people_around
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED
from geotk.users.blend.atlas import Atlas
from geotk.users.blend.classifier import Blend, read_inputs
from geotk.users.blend.geography import Geography
from geotk.users.blend.name_trust import Names, NameTrust
from geotk.users.blend.network import Network, Outsiders, edges_of
from geotk.users.blend.priors import Priors
from geotk.users.blend.signals import Readings, Signals
from geotk.users.blend.text_tables import Tables, TextTallies
from geotk.users.blend.weighing import Choices, Weights, fit_weights
from geotk.users.classifier import BATCH_CELLS, Training
from geotk.users.matrices import Floats, Sparse, presence, pruned, row_numbers, scale_columns
from geotk.users.numbering import Hashes, Indices, hashes, positions
from geotk.users.place_names import PROFILE_TRUST, place_names
from geotk.users.terms import by_city
from geotk.users.user_table import Labelled, UserTable, homes_of

_VALIDATION_USERS = 6000
_FEW_USERS = 20
_ONE_LANGUAGE = 0.95  # A language with this share of the users is the pool.
_USUAL_PROFILES = 20  # The usual trust in profiles counts as this many of them.


def fit_blend(data: Labelled, settings: Training, outsiders: Outsiders) -> Blend:
    if not settings.use_profiles:
        data = replace(data, table=data.table.without_profiles())
    return _Fitting(data, settings, outsiders.edges if settings.use_mentions else None).blend()


@dataclass(frozen=True)
class _Fitting:
    data: Labelled
    settings: Training
    others: list[Hashes] | None  # The mentions of unlabelled users; None to leave out the graph.

    def blend(self) -> Blend:
        data, table, sizes = self.data, self.data.table, self._sizes
        # A held-out user who was alone in a city teaches that the evidence points away from home.
        scored = _VALIDATION_USERS if sizes[sizes > 1].sum() >= _FEW_USERS else 0
        held_out = [batch for fold in data.folds(scored) for batch in self._validate(*fold)]
        fitted = fit_weights(held_out) if held_out else None
        del held_out
        tables = self._tallies.tables(self.settings.least_public_users)
        signals = self._signals(np.arange(len(table)), tables, self._name_writers)
        weights = fitted or Weights.starting(signals.names())
        words = [table.words.vocabulary[column] for column in self._tallies.words.tolist()]
        named, at_home = self._profiles(signals.priors.pooled)
        right = float(at_home.sum()) + _USUAL_PROFILES * PROFILE_TRUST
        trust = right / (float(named.sum()) + _USUAL_PROFILES) * self.settings.use_profiles
        counts = self._counts(signals.network, named > 0.5)
        return Blend(self.settings.host, words, signals, weights, trust, counts)

    def _validate(self, training: Indices, validation: Indices) -> list[Choices]:
        held = self.data.rows(validation)
        signals = self._signals(
            training,
            self._tallies.tables_without(validation),
            self._name_writers - _name_writers(held),
        )
        # A word that only held-out users wrote is unknown, as it would be in a new user's text.
        is_known = (self._tallies.writers > held.table.words.writers())[self._tallies.words]
        count, batches = len(validation), []
        for rows in np.array_split(np.arange(count), -(-count * len(self._sizes) // BATCH_CELLS)):
            readings = self._read(signals, held.table.rows(rows), is_known)
            batches.append(Choices.of(readings, signals.names(), held.labels[rows]))
        return batches

    def _signals(self, rows: Indices, tables: Tables, name_writers: Sparse) -> Signals:
        """From the training users in these rows."""
        langs, labels, cities = (
            self.data.table.langs[rows],
            self.data.labels[rows],
            len(self._sizes),
        )
        priors = Priors(self._geography, self._people, homes_of(langs, labels, cities))
        trust = NameTrust.fit(self._names, name_writers, priors, self._is_common_name)
        network = None
        if self.others is not None:
            # Held-out users keep their links only if, as unlabelled users were given, the users to
            # be located are likely to have theirs in the graph too.
            is_kept = np.isin(self._mentioners, rows, kind="table") | bool(self.others)
            edges = np.concatenate([self._edges[is_kept], *self.others])
            network = Network.fit(self._handles[rows], labels, cities, edges)
        return Signals(priors, self._tallies.levels, tables, trust, network)

    def _read(self, signals: Signals, table: UserTable, is_known: NDArray[np.bool_]) -> Readings:
        words = pruned(scale_columns(table.words.counts[:, self._tallies.words], is_known), 1e-9)
        return signals.read(read_inputs(self.settings.host, self._atlas, table.compacted(), words))

    def _profiles(self, prior: Floats) -> tuple[Floats, Floats]:
        """How likely each user's profile is to name a place, and that if it takes in the home."""
        names = place_names(load_gazetteer(self.settings.host))
        named, at_home = np.zeros((2, len(self.data.labels)))
        given = np.flatnonzero(self.data.table.locations)
        for rows in np.array_split(given, len(given) // _VALIDATION_USERS + 1):
            meanings = list(map(names.of_profile, self.data.table.locations[rows]))
            cities = self._atlas.spread(meanings).over(prior)
            named[rows] = cities.sum(axis=1)
            owners = rows[row_numbers(cities)]
            right = owners[cities.indices == self.data.labels[owners]]
            at_home[right] = named[right]
        return named, at_home

    def _counts(self, network: Network | None, has_profile: NDArray[np.bool_]) -> dict[str, Record]:
        """A mention is matched if its account is a training user or is linked to another."""
        langs, own = np.unique(self.data.table.langs, return_inverse=True)
        mentions = matched = np.zeros(len(langs))
        if network:
            edges, counts = self._edges, self.data.table.mentions.counts.data
            accounts = positions(network.accounts, edges[:, 1])
            leads_on = (network.links > 1) | (np.diff(network.homes.indptr) > 0)
            is_matched = (accounts >= 0) & leads_on[accounts] & (edges[:, 0] != edges[:, 1])
            mentions = np.bincount(own[self._mentioners], counts, len(langs))
            matched = np.bincount(own[self._mentioners], counts * is_matched, len(langs))
        totals = np.column_stack([mentions, matched, np.bincount(own, has_profile)]).astype(int)
        return {
            lang: dict(zip(("mentions", "matched_mentions", "profiles"), row, strict=True))
            for lang, row in zip(langs.tolist(), totals.tolist(), strict=True)
        }

    @cached_property
    def _handles(self) -> Hashes:
        return hashes(self.data.table.handles)

    @cached_property
    def _edges(self) -> Hashes:
        return edges_of(self.data.table)

    @cached_property
    def _mentioners(self) -> Indices:
        """The row of each edge."""
        return row_numbers(self.data.table.mentions.counts)

    @cached_property
    def _sizes(self) -> Indices:
        return np.bincount(self.data.labels, minlength=len(self.data.cities))

    @cached_property
    def _geography(self) -> Geography:
        return Geography(self.data.cities)

    @cached_property
    def _people(self) -> Floats:
        people = people_around(load_gazetteer(self.settings.host), self.data.cities)
        return np.asarray(people / people.sum())

    @cached_property
    def _atlas(self) -> Atlas:
        return Atlas(self._geography)

    @cached_property
    def _tallies(self) -> TextTallies:
        langs, users = np.unique(self.data.table.langs, return_counts=True)
        is_large = (users >= self.settings.min_users) & (users < _ONE_LANGUAGE * users.sum())
        own_langs = langs[is_large & (langs != UNDETERMINED)].tolist()
        writers, levels = self.data.table.words.writers(), self._geography.levels(self._sizes)
        return TextTallies(self.data, writers, levels, own_langs)

    @cached_property
    def _names(self) -> Names:
        names = place_names(load_gazetteer(self.settings.host))
        return Names.of(self.data.table.names.vocabulary, names, self._atlas)

    @cached_property
    def _name_writers(self) -> Sparse:
        return _name_writers(self.data)

    @cached_property
    def _is_common_name(self) -> NDArray[np.bool_]:
        return self.data.distinct_writers(self.data.table.names) >= self.settings.least_public_users


def _name_writers(data: Labelled) -> Sparse:
    blocks = ((rows, presence(block)) for rows, block in data.table.names.blocks())
    return by_city(blocks, data.labels, len(data.cities))
