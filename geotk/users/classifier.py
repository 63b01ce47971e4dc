"""What every way of locating users offers, and the settings of training."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np

from geotk.models.host import Host
from geotk.records import Record
from geotk.users.matrices import Floats
from geotk.users.numbering import Indices
from geotk.users.user_table import Tabulator, UserTable
from geotk.users.words.selection import MIN_USERS, Selector

Method = Literal["blend", "nb", "logistic", "majority"]

_EVIDENCE_ITEMS = 10


@dataclass(frozen=True)
class Training:
    host: Host
    method: Method = "blend"
    selector: Selector = field(default_factory=Selector)
    min_users: int = MIN_USERS
    balance: float = 0.0
    use_mentions: bool = True

    @property
    def tabulator(self) -> Tabulator:
        is_blend = self.method == "blend"
        return Tabulator(
            self.host, self.selector.paper, prefer_liw=not is_blend, everything=is_blend
        )


class Classifier(Protocol):
    def probabilities(self, table: UserTable) -> Floats:
        """For each user, a calibrated probability of each of the model's cities."""

    def evidence(self, table: UserTable, cities: Indices) -> list[Record]:
        """For each user, the words, places and contacts that most favour the given city."""

    def summary(self, lang: str) -> Record:
        """What `train` reports about how the language's users are handled."""

    def content(self) -> dict[str, Any]:
        """All that the model file must hold to restore it."""


def strongest(names: list[str], pull: Floats) -> list[Record]:
    best = np.argsort(-pull, kind="stable")[:_EVIDENCE_ITEMS]
    return [{"text": names[i], "weight": round(float(pull[i]), 3)} for i in best if pull[i] > 5e-4]
