"""The default classifier: words, n-grams, place names and the mention graph, weighed together."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from geotk.gazetteer.city import City
from geotk.gazetteer.lookup import load_gazetteer
from geotk.models.host import Host
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED
from geotk.users.blend.atlas import Atlas
from geotk.users.blend.geography import Geography
from geotk.users.blend.network import Network, Outsiders, edges_of
from geotk.users.blend.signals import Inputs, Signals
from geotk.users.blend.text_tables import shared_words
from geotk.users.blend.weighing import Choices, Weights, choices, fit_weights
from geotk.users.classifier import Training, strongest
from geotk.users.linear.classifiers import softmax
from geotk.users.matrices import Floats, row_numbers
from geotk.users.numbering import Hashes, Indices, hashes, numbered, positions
from geotk.users.user_table import Labelled, UserTable
from geotk.users.words.selection import POOLED

_VALIDATION_USERS = 6000
_FEW_USERS = 20
_BATCH_CELLS = 2**19
_ONE_LANGUAGE = 0.95  # A language with this share of the users is the pool.


@dataclass(frozen=True)
class Blend:
    host: Host
    geography: Geography
    words: list[str]
    signals: Signals
    weights: Weights
    mention_counts: dict[str, list[int]]  # By language: mentions, and those that lead somewhere.

    @classmethod
    def fit(cls, data: Labelled, settings: Training, outsiders: Outsiders) -> Blend:
        geography, table = Geography(data.cities), data.table
        sizes = np.bincount(data.labels, minlength=len(data.cities))
        atlas = Atlas(load_gazetteer(settings.host), geography, sizes / sizes.sum())
        shared = shared_words(table.words)
        name_cities = atlas.names(table.names.vocabulary)
        langs, users = np.unique(table.langs, return_counts=True)
        own = (
            (users >= settings.min_users)
            & (users < _ONE_LANGUAGE * users.sum())
            & (langs != UNDETERMINED)
        )
        others = outsiders.edges if settings.use_mentions else None

        def fit(data: Labelled, others: list[Hashes] | None) -> Signals:
            return Signals.fit(data, shared, name_cities, geography, langs[own].tolist(), others)

        def inputs_of(table: UserTable) -> Inputs:
            return Inputs.of(table.compacted(), table.words.counts[:, shared], atlas)

        def validate(training: Indices, validation: Indices) -> list[Choices]:
            # Held-out users lose their labels. They keep their links only if, as unlabelled users
            # were given, the users to be located are likely to have theirs in the graph too.
            held = data.rows(validation)
            fold = fit(data.rows(training), others and [*others, edges_of(held.table)])
            inputs, count = inputs_of(held.table), len(validation)
            batches = np.array_split(np.arange(count), -(-count * len(sizes) // _BATCH_CELLS))
            return [
                choices(dict(fold.scores(inputs.rows(rows), geography)), held.labels[rows])
                for rows in batches
            ]

        # A held-out user who was alone in a city teaches that the evidence points away from home.
        scored = _VALIDATION_USERS if sizes[sizes > 1].sum() >= _FEW_USERS else 0
        held_out = [batch for fold in data.folds(scored) for batch in validate(*fold)]
        fitted = fit_weights(held_out) if held_out else None
        del held_out
        signals = fit(data, others)
        anyone = inputs_of(table.rows(np.arange(1)))
        weights = fitted or Weights.starting(list(dict(signals.scores(anyone, geography))))
        words = [table.words.vocabulary[column] for column in shared]
        return cls(
            settings.host,
            geography,
            words,
            signals,
            weights,
            _mention_counts(table, signals.network),
        )

    def __getstate__(self) -> dict[str, Any]:
        """Another process builds its own caches."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return numbered(self.words)

    @cached_property
    def _atlas(self) -> Atlas:
        return Atlas(load_gazetteer(self.host), self.geography, self.signals.priors[POOLED])

    def _inputs(self, table: UserTable) -> Inputs:
        return Inputs.of(table, table.words.over(self._columns), self._atlas)

    def probabilities(self, table: UserTable) -> Floats:
        signals = dict(self.signals.scores(self._inputs(table), self.geography))
        return softmax(self.weights.scores(signals).astype(np.float64))

    def evidence(self, table: UserTable, cities: Indices) -> list[Record]:
        inputs, signals = self._inputs(table), self.signals
        near = self.geography.kernels[0]
        names, word_tables = (
            signals.name_weights(inputs).tocsr(),
            list(signals.text_tables(inputs))[:3],
        )
        found = []
        for row, city in enumerate(cities):
            nearby, words = near[[city]].toarray().ravel(), inputs.words[[row]].indices
            odds = signals.odds.get(table.langs[row], signals.odds[POOLED])
            pull = np.zeros(len(words))
            for _, number, _, level in word_tables:
                weights = odds[number][words].toarray()[:, level]
                pull += weights[:, city] - weights @ signals.priors[POOLED]
            own = names[[row]]
            places = [table.names.vocabulary[column] for column in own.indices]
            support = [
                *own.data * (inputs.name_cities[own.indices] @ nearby),
                *inputs.profiles[[row]] @ nearby,
            ]
            found.append(
                {
                    "words": strongest([self.words[word] for word in words], pull),
                    "places": strongest([*places, table.locations[row]], np.array(support)),
                    "contacts": self._contacts(table, row, nearby),
                }
            )
        return found

    def _contacts(self, table: UserTable, row: int, nearby: Floats) -> list[Record]:
        """The user's own handle stands for those who mention them."""
        if not (network := self.signals.network):
            return []
        mentioned = (
            table.mentions.vocabulary[column] for column in table.mentions.counts[[row]].indices
        )
        handles = list(dict.fromkeys([*mentioned, table.handles[row]]))
        accounts = positions(network.accounts, hashes(handles))
        support = (network.homes[accounts] + network.spread[accounts]) @ nearby * (accounts >= 0)
        return strongest([f"@{handle}" for handle in handles], support)

    def summary(self, lang: str) -> Record:
        mentions, matched = self.mention_counts.get(lang, (0, 0))
        return {
            "model": lang if lang in self.signals.odds else POOLED,
            "words": int(
                np.count_nonzero(
                    np.diff(self.signals.odds.get(lang, self.signals.odds[POOLED])[0].indptr)
                )
            ),
            "mentions": mentions,
            "matched_mentions": matched,
        }

    def content(self) -> dict[str, Any]:
        network = self.signals.network
        signals = vars(self.signals) | {"network": network and vars(network)}
        return {
            "words": self.words,
            "signals": signals,
            "weights": vars(self.weights),
            "mention_counts": self.mention_counts,
        }

    @classmethod
    def restore(cls, host: Host, content: dict[str, Any], cities: list[City]) -> Blend:
        signals = Signals(**content["signals"])
        network = content["signals"]["network"] and Network(**content["signals"]["network"])
        counts = content["mention_counts"]
        return cls(
            host,
            Geography(cities),
            content["words"],
            replace(signals, network=network),
            Weights(**content["weights"]),
            counts,
        )


def _mention_counts(table: UserTable, network: Network | None) -> dict[str, list[int]]:
    """A mention is matched if its account is a training user or is linked to another account."""
    if network is None:
        return {}
    edges, counts = edges_of(table), table.mentions.counts
    accounts = positions(network.accounts, edges[:, 1])
    leads_on = (network.links > 1) | (np.diff(network.homes.indptr) > 0)
    matched = (accounts >= 0) & leads_on[accounts] & (edges[:, 0] != edges[:, 1])
    langs = table.langs[row_numbers(counts)]
    return {
        lang: [
            int(counts.data[langs == lang].sum()),
            int(counts.data[matched & (langs == lang)].sum()),
        ]
        for lang in np.unique(langs).tolist()
    }
