"""`geotk.UserLocator`: `train` and `predict` as a scikit-learn estimator."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from geotk.errors import RecordError, UsageError
from geotk.gazetteer.city import City, city_of
from geotk.gazetteer.lookup import load_gazetteer
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.partition import city_at, other_cities
from geotk.library.environment import this_host
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED
from geotk.users.blend.network import Outsiders
from geotk.users.classifier import Method, Training
from geotk.users.matrices import Floats
from geotk.users.model import UserModel
from geotk.users.model_file import load_model, save_model
from geotk.users.numbering import hashes
from geotk.users.prediction import Predictor
from geotk.users.user_table import Tabulator, stack
from geotk.users.words.selection import MIN_USERS, Selector

type User = str | Iterable[str] | Mapping[str, Any]

_BATCH_USERS = 1000
_EVIDENCE = {"texts", "text", "location"}


class UserLocator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts users' home cities. The parameters are the options of `geotk train`.

    A user in `X` is a record as `home-city` writes it, a list of texts, or one text. A label in `y`
    stands for the record's `city`; with no record, it is a GeoNames id or a name such as "Lagos".
    Without `y`, the labels are the ids of the records' cities.
    """

    def __init__(
        self,
        method: Method = "blend",
        *,
        top: int | str = "auto",
        min_users: int = MIN_USERS,
        min_city_words: int | None = None,
        balance: float = 0.0,
        mentions: bool = True,
        profiles: bool = True,
        paper: bool = False,
    ) -> None:
        self.method = method
        self.top = top
        self.min_users = min_users
        self.min_city_words = min_city_words
        self.balance = balance
        self.mentions = mentions
        self.profiles = profiles
        self.paper = paper

    def fit(self, X: Iterable[User], y: Iterable[Any] | None = None) -> Self:
        if self.method not in get_args(Method):
            raise UsageError(f"method is one of {get_args(Method)}, not {self.method!r}")
        selector = Selector(str(self.top), self.min_city_words, self.paper)
        settings = Training(
            this_host(),
            self.method,
            selector,
            self.min_users,
            self.balance,
            self.mentions,
            self.profiles,
        )
        users, homes = list(_records(X)), dict[Hashable, City]()
        for user, label in zip(users, _labels(users, y), strict=True):
            if label is not None and label not in homes:
                home = _city(label) if (own := city_of(user)) is None else own
                is_taken = any(home.id == other.id for other in homes.values())
                homes[label] = home._replace(id=f"{home.id}-{label}") if is_taken else home
            user["city"] = None if label is None else homes[label]._asdict()
        batches = map(settings.tabulator.batch, _checked(users, settings.tabulator))
        data = stack(batches)
        others = other_cities(settings.host, data.cities) if self.method == "blend" else []
        model = UserModel.train(data, settings, Outsiders(), others)
        labels = None if y is None else {home.id: label for label, home in homes.items()}
        return self._adopt(model, labels)

    def _adopt(self, model: UserModel, labels: Mapping[str, Hashable] | None = None) -> Self:
        """With no labels of the caller's, every city of the model is a class."""
        self.model_ = model
        labels = labels or {city.id: city.id for city in model.cities}
        columns = [number for number, city in enumerate(model.cities) if city.id in labels]
        classes = np.array([labels[model.cities[number].id] for number in columns])
        self.classes_, self._columns = np.sort(classes), np.array(columns)[np.argsort(classes)]
        return self

    def locate(self, X: Iterable[User]) -> list[Record]:
        """Each user's `predicted`, as the command writes it: the city's fields and `confidence`."""
        predictor = self._predictor()
        batches = map(predictor.annotate, _checked(_records(X), self.model_.tabulator))
        return [user["predicted"] for batch in batches for user in batch]

    def predict(self, X: Iterable[User]) -> NDArray[Any]:
        balance = self._predictor().balance[self._columns]
        best = [(shares * balance).argmax(axis=1) for shares in self._by_class(X)]
        return np.asarray(self.classes_[np.concatenate([np.zeros(0, int), *best])])

    def predict_proba(self, X: Iterable[User]) -> NDArray[np.float64]:
        """A column for each of `classes_`."""
        check_is_fitted(self)
        shares = np.vstack([np.zeros((0, len(self.classes_))), *self._by_class(X)])
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def _by_class(self, X: Iterable[User]) -> Iterator[Floats]:
        predictor = self._predictor()
        for batch in _checked(_records(X), self.model_.tabulator):
            for _, _, scored in predictor.scored(batch):
                yield scored.by_city[:, self._columns]

    def score(
        self, X: Iterable[User], y: Iterable[Any] | None = None, sample_weight: Any = None
    ) -> float:
        """The share of users placed in the right city, of those who have a label."""
        users = list(_records(X))
        labels = _labels(users, y)
        right = self.predict(users) == np.array(labels, object)
        weights = np.ones(len(users)) if sample_weight is None else np.asarray(sample_weight)
        return float(np.average(right, weights=weights * [label is not None for label in labels]))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model file that `geotk predict` can read."""
        save_model(self._predictor().model, Path(path))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a model file. Its labels are its cities' ids."""
        model = load_model(this_host(), Path(path))
        locator = cls(model.method, balance=model.balance, paper=model.paper)
        return locator._adopt(model)

    def _predictor(self) -> Predictor:
        check_is_fitted(self)
        return Predictor(self.model_)


def _checked(users: Iterable[Record], tabulator: Tabulator) -> Iterator[list[Record]]:
    stream = iter(users)
    while batch := list(islice(stream, _BATCH_USERS)):
        for user in batch:
            tabulator.check(user)
        yield batch


def _records(users: Any) -> Iterator[Record]:
    """Copies, as `fit` and `predict` write in them. A user with no name is known by their texts."""
    if isinstance(users, str | Mapping):
        raise TypeError("X is a list of users; put a single one in a list")
    for user in users.to_dict("records") if hasattr(users, "columns") else users:
        given = user if isinstance(user, Mapping) else {"texts": user}
        record = {name: _plain(value) for name, value in given.items()}
        texts = record["texts"] if record.get("texts") is not None else record.get("text")
        if texts is not None or (record.get("liw") is None and record.keys() & _EVIDENCE):
            texts = [texts] if texts is None or isinstance(texts, str) else texts
            record["texts"] = [str(text) for text in texts if _plain(text) is not None]
        if record.get("user") is None:
            record["user"] = str(hashes([repr((record.get("texts"), record.get("location")))])[0])
        yield record


def _plain(value: Any) -> Any:
    """pandas writes a missing value as NaN or NA, and a whole number beside one as a float."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return None if math.isnan(value) else int(value) if value.is_integer() else value
    return None if type(value).__name__ in ("NAType", "NaTType") else value


def _labels(users: list[Record], y: Iterable[Any] | None) -> list[Any]:
    given = [user.get("city") for user in users] if y is None else list(map(_plain, y))
    for user, label in zip(users, given, strict=True):
        if isinstance(label, dict):
            user["city"] = label
    return [str(label["id"]) if isinstance(label, dict) else label for label in given]


def _city(label: Hashable) -> City:
    gazetteer, name = load_gazetteer(this_host()).embedded, str(label)
    if name.isdecimal():
        places = list(filter(None, [gazetteer.by_id(f"geonames:{name}")]))
    elif len(name) == 2 and (country := gazetteer.area(name.upper())):
        places = [country]
    else:
        places = [candidate.place for candidate in candidates(gazetteer, name, UNDETERMINED)]
    if not places:
        raise RecordError(
            f"the label {name!r} is no place's name or GeoNames id; "
            'give users as records with a "city" that has id, lat and lon'
        )
    return city_at(places[0])
