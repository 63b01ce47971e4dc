"""The graph of @-mentions, and home cities spread over it by label propagation."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from geotk.records import Record, optional_text, strings_of, text_of, user_of
from geotk.text import tokens
from geotk.users.linear import Floats
from geotk.users.table import UserTable, handle_of
from geotk.users.terms import (
    Indices,
    Sparse,
    hashes,
    membership,
    positions,
    presence,
    row_numbers,
    scale_rows,
)

Hashes = NDArray[np.uint64]

# An account that many people mention is a celebrity, and says nothing about where they live.
_CELEBRITY_LINKS = 20
_STEPS = 12
_LEAST_SHARE = 0.02


@dataclass
class Outsiders:
    """The mentions of users who have no known home, as pairs of hashed handles."""

    edges: list[Hashes] = field(default_factory=list)

    @staticmethod
    def check(record: Record) -> None:
        user_of(record)
        optional_text(record, "handle")
        strings_of(record, "texts") if "texts" in record else text_of(record)

    @staticmethod
    def read(records: list[Record]) -> Hashes:
        names = [
            name
            for record in records
            for other in tokens.mentions(
                "\n".join(record.get("texts", [record.get("text")])).lower()
            )
            for name in (handle_of(record), other)
        ]
        return hashes(names).reshape(-1, 2)


def edges_of(table: UserTable) -> Hashes:
    counts = table.mentions.counts
    used, columns = np.unique(counts.indices, return_inverse=True)
    mentioned = hashes(table.mentions.vocabulary[column] for column in used)[columns]
    return np.stack([hashes(table.handles)[row_numbers(counts)], mentioned], axis=1)


@dataclass(frozen=True)
class Network:
    """What is known at each account, by city. Accounts are hashes, in order."""

    accounts: Hashes
    homes: Sparse  # Its own home, if it is a training user.
    contacts: Sparse  # The homes of the training users it is linked to.
    spread: Sparse  # Homes further off, by label propagation.
    links: Floats

    @classmethod
    def fit(
        cls, table: UserTable, labels: Indices, city_count: int, others: list[Hashes]
    ) -> "Network":
        edges, handles = np.concatenate([edges_of(table), *others]), hashes(table.handles)
        accounts, numbers = np.unique(np.concatenate([handles, edges.ravel()]), return_inverse=True)
        own = np.full(len(accounts), -1)
        own[numbers[: len(handles)]] = labels
        source, target = numbers[len(handles) :].reshape(-1, 2).T
        apart = source != target
        shape = (len(accounts), len(accounts))
        mentions = presence(
            sparse.csr_array((np.ones(apart.sum()), (source[apart], target[apart])), shape)
        )
        ordinary = mentions.sum(axis=0) <= _CELEBRITY_LINKS
        mentions = (mentions @ sparse.diags_array(ordinary.astype(np.float32))).tocsr()
        graph = presence((mentions + mentions.T).tocsr())
        homes, links = membership(own, city_count), graph.sum(axis=1)
        spread = _propagate(graph, homes, own >= 0)
        kept = np.flatnonzero(ordinary | (own >= 0))
        contacts, homes = graph @ homes, scale_rows(homes, ordinary)
        return cls(
            accounts[kept],
            homes[kept],
            contacts[kept],
            spread[kept],
            links[kept].astype(np.float32),
        )

    def mentioned(self, table: UserTable) -> Sparse:
        """Users by the accounts that they mention, other than their own."""
        counts = table.mentions.counts
        edges = edges_of(table)
        found = np.where(edges[:, 0] == edges[:, 1], -1, positions(self.accounts, edges[:, 1]))
        known = found >= 0
        entries = (
            np.log1p(counts.data[known]) / np.log(2),
            (row_numbers(counts)[known], found[known]),
        )
        return sparse.csr_array(entries, (len(table), len(self.accounts)))

    def votes(self, table: UserTable) -> dict[str, Sparse]:
        """For each user and city: direct contacts, contacts in common, and those further off."""
        mentioned = self.mentioned(table)
        own = membership(positions(self.accounts, hashes(table.handles)), len(self.accounts))
        through = mentioned @ sparse.diags_array(1 / np.maximum(self.links, 1))
        return {
            "contacts": mentioned @ self.homes + own @ self.contacts,
            "shared": through @ self.contacts,
            "spread": presence(mentioned) @ self.spread + own @ self.spread,
        }


def _propagate(graph: Sparse, homes: Sparse, is_labelled: NDArray[np.bool_]) -> Sparse:
    """Each account's mean of its neighbours' beliefs; those of training users stay fixed."""
    useful = (graph.sum(axis=1) > 1) | is_labelled  # A dead end could only echo.
    heard = graph @ sparse.diags_array(useful.astype(np.float32))
    mean = scale_rows(heard.tocsr(), 1 / np.maximum(heard.sum(axis=1), 1))
    beliefs = spread = homes
    for _ in range(_STEPS):
        spread = mean @ beliefs
        spread.data[spread.data < _LEAST_SHARE] = 0
        spread.eliminate_zeros()
        beliefs = homes + scale_rows(spread, ~is_labelled)
    return spread
