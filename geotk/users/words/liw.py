"""The `select-liw` command's work: users with their location-indicative words, or the ranking."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from geotk.errors import GeotkError
from geotk.models.host import Host
from geotk.records import Record
from geotk.storage.spool import Spool
from geotk.users.matrices import row_numbers
from geotk.users.user_table import Batch, Labelled, Tabulator, stack
from geotk.users.words.selection import POOLED, Selector, languages


@dataclass(frozen=True)
class WordSelection:
    host: Host
    selector: Selector
    min_users: int
    as_ranking: bool

    @property
    def tabulator(self) -> Tabulator:
        return Tabulator(self.host, self.selector.paper)

    def read(self, records: list[Record]) -> tuple[Batch, list[Record]]:
        return self.tabulator.batch(records), [] if self.as_ranking else records

    def outcomes(self, partials: Iterable[tuple[Batch, list[Record]]]) -> Iterator[Record]:
        spool: Spool[list[Record]] = Spool()

        def batches() -> Iterator[Batch]:
            for batch, records in partials:
                spool.append(records)
                yield batch

        data = stack(batches())
        if not len(data.labels):
            return
        if not data.cities:
            raise GeotkError("no user has a home city, so no word can be said to indicate one")
        if self.as_ranking:
            for lang, own in self._groups(data):
                yield from self._ranking_records(lang, own)
        else:
            for record, words in zip(chain.from_iterable(spool), self._words(data), strict=True):
                record["liw"] = words
                yield record

    def _groups(self, data: Labelled) -> Iterator[tuple[str, Labelled]]:
        """With the pool of all users too, if some are of no language that has its own ranking."""
        labelled, langs = data.with_homes(), []
        for lang, own in languages(labelled, self.min_users):
            langs.append(lang)
            yield lang, own
        if not np.isin(data.table.langs, langs).all():
            yield POOLED, labelled

    def _words(self, data: Labelled) -> Iterator[dict[str, int]]:
        """Each user's counts of the words selected for their language."""
        vocabulary = np.array(data.table.words.vocabulary, object)
        masks, groups = [], np.full(len(data.labels), -1)  # The pool, if there is one, is last.
        for number, (lang, own) in enumerate(self._groups(data)):
            masks.append(np.zeros(len(vocabulary), bool))
            masks[-1][self.selector.select(self.selector.count(own))[0].columns] = True
            groups[data.table.langs == lang] = number
        selected = np.array(masks)
        for rows, block in data.table.words.blocks():
            kept = selected[groups[rows][row_numbers(block)], block.indices]
            words, counts = vocabulary[block.indices[kept]], block.data[kept].astype(int)
            ends = np.concatenate([[0], np.cumsum(kept)])[block.indptr].tolist()
            for start, end in pairwise(ends):
                yield dict(zip(words[start:end].tolist(), counts[start:end].tolist(), strict=True))

    def _ranking_records(self, lang: str, data: Labelled) -> Iterator[Record]:
        words, ratios = self.selector.select(self.selector.count(data))
        tallies = words.tallies
        order = np.lexsort((tallies.indices, -tallies.data.imag, row_numbers(tallies)))
        commonest = tallies.indices[order[tallies.indptr[:-1]]]
        columns = (array.tolist() for array in (ratios, words.users, commonest))
        for word, ratio, users, city in zip(words.spellings(), *columns, strict=True):
            name = data.cities[city].name
            yield {"lang": lang, "word": word, "igr": round(ratio, 6), "users": users, "city": name}
