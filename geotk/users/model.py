"""A trained locator of users: its cities, its classifier, and who it was trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from geotk.errors import GeotkError
from geotk.gazetteer.city import City, city_of
from geotk.models.host import Host
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED
from geotk.users.blend.classifier import Blend
from geotk.users.blend.network import Outsiders
from geotk.users.classifier import LEAST_PUBLIC_USERS, Classifier, Homes, Method, Scored, Training
from geotk.users.linear.per_language import PerLanguage
from geotk.users.numbering import Hashes, hashes
from geotk.users.user_table import Labelled, Tabulator, UserTable


@dataclass(frozen=True)
class UserModel:
    host: Host
    method: Method
    paper: bool
    balance: float
    cities: list[City]
    homes: Homes
    users: int
    trained_on: Hashes
    classifier: Classifier

    @classmethod
    def train(
        cls, data: Labelled, settings: Training, outsiders: Outsiders, others: Sequence[City] = ()
    ) -> UserModel:
        """`others` are cities with no training user, which `blend` can give as answers too."""
        data = data.with_homes()
        if not len(data.labels):
            raise GeotkError("there are no users with a home city to train on")
        classifier: Classifier
        if settings.method == "blend":
            from geotk.users.blend.training import fit_blend

            data = replace(data, cities=[*data.cities, *others])
            classifier = fit_blend(data, settings, outsiders)
        else:
            classifier = PerLanguage.fit(data, settings)
        trained_on = np.unique(hashes(data.table.users))
        return cls(
            settings.host,
            settings.method,
            settings.selector.paper,
            settings.balance,
            data.cities,
            data.homes(),
            len(trained_on),
            trained_on,
            classifier,
        )

    @classmethod
    def untrained(cls, host: Host) -> UserModel:
        from geotk.users.untrained import Untrained

        locator = Untrained(host)
        return cls(host, "blend", False, 0, locator.cities, {}, 0, hashes([]), locator)

    @property
    def tabulator(self) -> Tabulator:
        return Tabulator(self.host, self.paper, everything=self.method == "blend")

    def score(self, table: UserTable) -> Scored:
        """The language of most training users is no evidence, but any other of theirs is."""
        by_city, has_evidence = self.classifier.score(table)
        langs = [lang for lang, own in self.homes.items() if 2 * own.sum() < self.users]
        is_telling = np.isin(table.langs, langs) & (table.langs != UNDETERMINED)
        return Scored(by_city, has_evidence | is_telling)

    def summaries(self) -> Iterator[Record]:
        for lang, homes in sorted(self.homes.items(), key=lambda item: -item[1].sum()):
            yield {
                "lang": lang,
                "method": self.method,
                "users": int(homes.sum()),
                "cities": int(np.count_nonzero(homes)),
                "majority_city": self.cities[homes.argmax()].name,
                "majority_share": round(float(homes.max() / homes.sum()), 4),
                **self.classifier.summary(lang),
                "uses_profiles": "profiles" in self.classifier.uses,
                "uses_mentions": "mentions" in self.classifier.uses,
            }

    def homes_by_id(self) -> dict[str, dict[str, int]]:
        """For each language, its number of training users in each city."""
        return {
            lang: {self.cities[city].id: int(homes[city]) for city in np.flatnonzero(homes)}
            for lang, homes in self.homes.items()
        }

    def public(self) -> UserModel:
        """With nothing about any one person, not even where a rare language's few users live."""
        homes: Homes = {}
        for lang, own in self.homes.items():
            group = lang if own.sum() >= LEAST_PUBLIC_USERS else UNDETERMINED
            homes[group] = homes.get(group, 0) + own
        classifier = self.classifier.public(homes)
        return replace(self, homes=homes, trained_on=hashes([]), classifier=classifier)

    def content(self) -> dict[str, Any]:
        content = {name: value for name, value in vars(self).items() if name != "host"}
        cities = [city._asdict() for city in self.cities]
        return content | {"cities": cities, "classifier": self.classifier.content()}

    @classmethod
    def restore(cls, host: Host, content: dict[str, Any]) -> UserModel:
        cities = [city for item in content["cities"] if (city := city_of({"city": item}))]
        homes = {lang: own.reshape(len(cities)) for lang, own in content["homes"].items()}
        classifier: Classifier
        if content["method"] == "blend":
            classifier = Blend.restore(host, content["classifier"], cities, homes)
        else:
            classifier = PerLanguage.restore(content["classifier"], homes)
        model = cls(
            host,
            content["method"],
            bool(content["paper"]),
            float(content["balance"]),
            cities,
            homes,
            int(content["users"]),
            content["trained_on"].astype(np.uint64, casting="no").ravel(),
            classifier,
        )
        # Parts that do not fit each other should fail here, not in the middle of a run.
        probes: list[Record] = [
            {"user": "-", "lang": lang, "texts": []} for lang in (*homes, UNDETERMINED)
        ]
        if not np.isfinite(classifier.score(Tabulator(host).table(probes)).by_city).all():
            raise ValueError("its weights give no probabilities")
        return model


def training_homes(host: Host, path: Path) -> dict[str, dict[str, int]]:
    from geotk.users.model_file import load_model

    return load_model(host, path).homes_by_id()
