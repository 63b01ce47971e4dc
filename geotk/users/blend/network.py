"""The graph of @-mentions, and home cities spread over it by label propagation."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from geotk.records import Record, optional_text, strings_of, text_of, user_of
from geotk.text import tokens
from geotk.users.matrices import (
    Floats,
    Sparse,
    membership,
    presence,
    pruned,
    row_blocks,
    row_numbers,
    scale_rows,
    used_columns,
    with_values,
)
from geotk.users.numbering import Hashes, Indices, hashes, positions
from geotk.users.user_table import UserTable, handle_of

# An account that many people mention is a celebrity, and says nothing about where they live.
_CELEBRITY_LINKS = 20
_STEPS = 12
_BLOCK_LINKS = 2**20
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
    mentions = table.mentions.compacted()
    mentioned = hashes(mentions.vocabulary)[mentions.counts.indices]
    return np.stack([hashes(table.handles)[row_numbers(mentions.counts)], mentioned], axis=1)


@dataclass(frozen=True)
class Network:
    """What is known at each account, by city. Accounts are hashes, in order."""

    accounts: Hashes
    homes: Sparse  # Its own home, if it is a training user.
    contacts: Sparse  # The homes of the training users it is linked to.
    spread: Sparse  # Homes further off, by label propagation.
    links: Floats

    @classmethod
    def fit(cls, handles: Hashes, labels: Indices, city_count: int, edges: Hashes) -> Network:
        """`handles` are the training users', and `edges` pair a writer with a mention."""
        accounts, numbers = np.unique(np.concatenate([handles, edges.ravel()]), return_inverse=True)
        own = np.full(len(accounts), -1)
        own[numbers[: len(handles)]] = labels
        source, target = numbers[len(handles) :].astype(np.int32).reshape(-1, 2).T
        del edges, numbers
        apart = source != target
        shape = (len(accounts), len(accounts))
        mentions = presence(
            sparse.csr_array(
                (np.ones(apart.sum(), np.float32), (source[apart], target[apart])), shape
            )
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
        through = with_values(mentioned, mentioned.data / self.links[mentioned.indices].clip(1))
        return {
            "contacts": _product(mentioned, self.homes) + _product(own, self.contacts),
            "shared": _product(through, self.contacts),
            "spread": _product(presence(mentioned), self.spread) + _product(own, self.spread),
        }


def _product(accounts: Sparse, known: Sparse) -> Sparse:
    """In time that follows the few accounts that are named, not all that are known."""
    used, accounts = used_columns(accounts)
    return accounts @ known[used]


def _propagate(graph: Sparse, homes: Sparse, is_labelled: NDArray[np.bool_]) -> Sparse:
    """Each account's mean of its neighbours' beliefs; those of training users stay fixed."""
    useful = (graph.sum(axis=1) > 1) | is_labelled  # A dead end could only echo.
    heard = graph @ sparse.diags_array(useful.astype(np.float32))
    mean = scale_rows(heard.tocsr(), 1 / np.maximum(heard.sum(axis=1), 1))
    beliefs = spread = homes
    for _ in range(_STEPS):
        blocks = row_blocks(mean, _BLOCK_LINKS)
        spread = sparse.vstack(
            [pruned(block @ beliefs, _LEAST_SHARE) for _, block in blocks], format="csr"
        )
        beliefs = homes + scale_rows(spread, ~is_labelled)
    return spread
