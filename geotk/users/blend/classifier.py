"""The default classifier: words, n-grams, place names and the mention graph, weighed together."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from geotk.gazetteer.city import City
from geotk.gazetteer.lookup import load_gazetteer
from geotk.models.host import Host
from geotk.records import Record
from geotk.users.blend.atlas import Atlas
from geotk.users.blend.geography import Geography
from geotk.users.blend.name_trust import Names, NameTrust
from geotk.users.blend.network import Network
from geotk.users.blend.priors import Priors
from geotk.users.blend.signals import Inputs, Signals
from geotk.users.blend.text_tables import TermTable
from geotk.users.blend.weighing import Weights
from geotk.users.classifier import Homes, Scored, strongest
from geotk.users.matrices import Floats, Sparse, presence, row_numbers
from geotk.users.numbering import Indices, hashes, numbered, positions
from geotk.users.place_names import place_names
from geotk.users.user_table import UserTable
from geotk.users.words.selection import POOLED


def read_inputs(host: Host, atlas: Atlas, table: UserTable, words: Sparse) -> Inputs:
    names = place_names(load_gazetteer(host))
    return Inputs(
        table,
        presence(words),
        Names.of(table.names.vocabulary, names, atlas),
        atlas.spread(list(map(names.of_profile, table.locations))),
    )


@dataclass(frozen=True)
class Blend:
    host: Host
    words: list[str]
    signals: Signals
    weights: Weights
    profile_trust: float  # How often a profile names the home. With 0, profiles are not read.
    counts: dict[str, Record]  # By language, what `train` reports of mentions and profiles.

    def __getstate__(self) -> dict[str, Any]:
        """Another process builds its own caches."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return numbered(self.words)

    @cached_property
    def _atlas(self) -> Atlas:
        return Atlas(self.signals.priors.geography)

    @property
    def prior(self) -> Floats:
        return self.signals.priors.pooled

    @property
    def uses(self) -> list[str]:
        return ["profiles"] * bool(self.profile_trust) + ["mentions"] * bool(self.signals.network)

    def _inputs(self, table: UserTable) -> Inputs:
        table = table if self.profile_trust else table.without_profiles()
        return read_inputs(self.host, self._atlas, table, table.words.over(self._columns))

    def score(self, table: UserTable) -> Scored:
        readings = self.signals.read(self._inputs(table))
        by_city = self.weights.probabilities(readings)
        self._allow_for_elsewhere(by_city, readings.votes["profile"])
        votes = sum(np.diff(vote.indptr) for vote in readings.votes.values())
        return Scored(by_city, readings.words + votes > 0)

    def _allow_for_elsewhere(self, by_city: Floats, profiles: Sparse) -> None:
        """Training cannot speak against a city where it had nobody, so there a profile stands."""
        is_new = self.signals.priors.sizes[profiles.indices] == 0
        users, cities = row_numbers(profiles)[is_new], profiles.indices[is_new]
        lacking = self.profile_trust * profiles.data[is_new] - by_city[users, cities]
        users, cities, lacking = users[lacking > 0], cities[lacking > 0], lacking[lacking > 0]
        raised = by_city[users, cities] + lacking
        before, after = (np.bincount(users, p, len(by_city)) for p in (raised - lacking, raised))
        by_city *= ((1 - after) / (1 - before)).astype(np.float32)[:, None]
        by_city[users, cities] = raised

    def evidence(self, table: UserTable, cities: Indices) -> list[Record]:
        inputs, signals = self._inputs(table), self.signals
        names, name_cities = signals.named(inputs)
        profiles, tables = inputs.profiles.over(self.prior), signals.tables["words"]
        usual = signals.shares(POOLED)
        found = []
        for row, city in enumerate(cities):
            nearby = signals.priors.geography.kernels[0][[city]].toarray().ravel()
            own = tables.get(table.langs[row], tables[POOLED])
            known = inputs.words[[row]][:, own.terms].indices
            chosen = np.bincount(
                [columns[city] for columns in signals.columns], minlength=len(usual)
            )
            words = [self.words[word] for word in own.terms[known]]
            written = names[[row]]
            places = [table.names.vocabulary[column] for column in written.indices]
            support = [
                *written.data * (name_cities[written.indices] @ nearby),
                *profiles[[row]] @ nearby,
            ]
            found.append(
                {
                    "words": strongest(words, own.odds[known] @ (chosen - usual)),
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
        tables = self.signals.tables["words"]
        model = lang if lang in tables else POOLED
        return {"model": model, "words": len(tables[model].terms), **self.counts.get(lang, {})}

    def public(self, homes: Homes) -> Blend:
        signals = self.signals
        tables = {
            family: {lang: table.where(table.is_common > 0) for lang, table in by_language.items()}
            for family, by_language in signals.tables.items()
        }
        of_words = [tables[family] for family in tables if family != "grams"]
        kept = np.unique(np.concatenate([t.terms for own in of_words for t in own.values()]))
        for own in of_words:
            own.update(
                {lang: replace(t, terms=kept.searchsorted(t.terms)) for lang, t in own.items()}
            )
        given = {lang: own for lang, own in signals.priors.given.items() if lang == POOLED}
        priors = replace(signals.priors, homes=homes, given=given)
        return replace(
            self,
            words=[self.words[word] for word in kept.tolist()],
            signals=Signals(priors, signals.levels, tables, signals.name_trust.public(), None),
            counts={},
        )

    def content(self) -> dict[str, Any]:
        signals = self.signals
        return {
            "words": self.words,
            "people": signals.priors.people,
            "priors": signals.priors.given,
            "levels": signals.levels,
            "tables": {
                family: {lang: vars(table) for lang, table in by_language.items()}
                for family, by_language in signals.tables.items()
            },
            "name_trust": vars(signals.name_trust),
            "network": signals.network and vars(signals.network),
            "weights": vars(self.weights),
            "profile_trust": self.profile_trust,
            "counts": self.counts,
        }

    @classmethod
    def restore(
        cls, host: Host, content: dict[str, Any], cities: list[City], homes: Homes
    ) -> Blend:
        signals = Signals(
            Priors(Geography(cities), content["people"], homes, content["priors"]),
            content["levels"],
            {
                family: {lang: TermTable(**parts) for lang, parts in by_language.items()}
                for family, by_language in content["tables"].items()
            },
            NameTrust(**content["name_trust"]),
            content["network"] and Network(**content["network"]),
        )
        weights, trust = Weights(**content["weights"]), float(content["profile_trust"])
        return cls(host, content["words"], signals, weights, trust, content["counts"])
