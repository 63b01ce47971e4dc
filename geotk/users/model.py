"""A trained locator of users: its cities, its classifier, and who it was trained on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from geotk.errors import GeotkError
from geotk.gazetteer.city import City, city_of
from geotk.models.host import Host
from geotk.records import Record
from geotk.storage.archive import reading_archive, write_archive
from geotk.text.language_codes import UNDETERMINED
from geotk.users.blend.classifier import Blend
from geotk.users.blend.network import Outsiders
from geotk.users.classifier import Classifier, Method, Training
from geotk.users.linear.per_language import PerLanguage
from geotk.users.numbering import Indices, hashes
from geotk.users.user_table import Labelled, Tabulator

_FORMAT = "geotk-users"


@dataclass(frozen=True)
class UserModel:
    host: Host
    method: Method
    paper: bool
    balance: float
    cities: list[City]
    homes: dict[str, Indices]  # For each language, its training users in each city.
    trained_on: NDArray[np.uint64]
    classifier: Classifier

    @classmethod
    def train(cls, data: Labelled, settings: Training, outsiders: Outsiders) -> UserModel:
        labelled = data.with_homes()
        if not len(labelled.labels):
            raise GeotkError("there are no users with a home city to train on")
        classifier: Classifier
        if settings.method == "blend":
            classifier = Blend.fit(labelled, settings, outsiders)
        else:
            classifier = PerLanguage.fit(labelled, settings)
        langs = labelled.table.langs
        homes = {
            lang: np.bincount(labelled.labels[langs == lang], minlength=len(data.cities))
            for lang in np.unique(langs).tolist()
        }
        trained_on = np.unique(hashes(labelled.table.users))
        return cls(
            settings.host,
            settings.method,
            settings.selector.paper,
            settings.balance,
            data.cities,
            homes,
            trained_on,
            classifier,
        )

    @property
    def tabulator(self) -> Tabulator:
        return Tabulator(self.host, self.paper, everything=self.method == "blend")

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
            }

    def save(self, path: Path) -> None:
        cities = [city._asdict() for city in self.cities]
        content = vars(self) | {"cities": cities, "classifier": self.classifier.content()}
        del content["host"]
        write_archive(path, _FORMAT, {"users": len(self.trained_on)} | content)

    @classmethod
    def load(cls, host: Host, path: Path) -> UserModel:
        with reading_archive(path, _FORMAT) as content:
            cities = [city for item in content["cities"] if (city := city_of({"city": item}))]
            classifier: Classifier
            if content["method"] == "blend":
                classifier = Blend.restore(host, content["classifier"], cities)
            else:
                classifier = PerLanguage.restore(content["classifier"], len(cities))
            model = cls(
                host,
                content["method"],
                bool(content["paper"]),
                float(content["balance"]),
                cities,
                {lang: homes.reshape(len(cities)) for lang, homes in content["homes"].items()},
                content["trained_on"].astype(np.uint64, casting="no").ravel(),
                classifier,
            )
            # Parts that do not fit each other should fail here, not in the middle of a run.
            probes = [
                {"user": "-", "lang": lang, "texts": []} for lang in (*model.homes, UNDETERMINED)
            ]
            if not np.isfinite(classifier.probabilities(Tabulator(host).table(probes))).all():
                raise ValueError("its weights give no probabilities")
            return model


def training_homes(host: Host, path: Path) -> dict[str, dict[str, int]]:
    """For each language, its number of training users in each city."""
    model = UserModel.load(host, path)
    return {
        lang: {
            city.id: int(users) for city, users in zip(model.cities, homes, strict=True) if users
        }
        for lang, homes in model.homes.items()
    }


def refuse_much_smaller(path: Path, users: int) -> None:
    """A killed earlier stage looks like a short input, and must not cost a good model."""
    try:
        with reading_archive(path, _FORMAT, arrays=False) as content:
            before = int(content["users"])
    except GeotkError:
        return
    if 2 * users < before:
        raise GeotkError(
            f"{path} was trained on {before:,} users and the input has only {users:,}; "
            "it was left as it is (--force replaces it)"
        )
