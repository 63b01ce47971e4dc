"""What every way of locating users offers, and the settings of training."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from geotk.models.host import Host
from geotk.records import Record
from geotk.users.matrices import Floats
from geotk.users.numbering import Indices
from geotk.users.user_table import Tabulator, UserTable
from geotk.users.words.selection import MIN_USERS, Selector

Method = Literal["blend", "nb", "logistic", "majority"]

type Homes = dict[str, Indices]  # For each language, its training users in each city.

LEAST_PUBLIC_USERS = 5  # What fewer users wrote could tell where one of them lives.
BATCH_CELLS = 2**21  # Users times cities, scored at once.
_EVIDENCE_ITEMS = 10


@dataclass(frozen=True)
class Training:
    host: Host
    method: Method = "blend"
    selector: Selector = field(default_factory=Selector)
    min_users: int = MIN_USERS
    balance: float = 0.0
    use_mentions: bool = True
    use_profiles: bool = True

    @property
    def least_public_users(self) -> int:
        return 0 if self.selector.paper else LEAST_PUBLIC_USERS

    @property
    def tabulator(self) -> Tabulator:
        is_blend = self.method == "blend"
        return Tabulator(
            self.host, self.selector.paper, prefer_liw=not is_blend, everything=is_blend
        )


class Scored(NamedTuple):
    by_city: Floats  # For each user, a calibrated probability of each of the model's cities.
    has_evidence: NDArray[np.bool_]  # Beyond the language.


class Classifier(Protocol):
    @property
    def prior(self) -> Floats:
        """Each city's probability before anything is known of a user."""

    @property
    def uses(self) -> list[str]:
        """Which it reads, of "profiles" and "mentions"."""

    def score(self, table: UserTable) -> Scored: ...

    def evidence(self, table: UserTable, cities: Indices) -> list[Record]:
        """For each user, the words, places and contacts that most favour the given city."""

    def summary(self, lang: str) -> Record:
        """What `train` reports about how the language's users are handled."""

    def public(self, homes: Homes) -> Self:
        """Without the graph, the rare terms, and the languages that `homes` lacks."""

    def content(self) -> dict[str, Any]:
        """All that the model file must hold to restore it."""


def strongest(names: list[str], pull: Floats) -> list[Record]:
    best = np.argsort(-pull, kind="stable")[:_EVIDENCE_ITEMS]
    return [{"text": names[i], "weight": round(float(pull[i]), 3)} for i in best if pull[i] > 5e-4]
