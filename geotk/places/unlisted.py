"""Telling the user when a country's villages would resolve many more names."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from geotk.gazetteer.imported.store import imported_paths
from geotk.models.host import Host
from geotk.places.guidance import Guidance
from geotk.records import Record

# Any text has a few streets and buildings, which no country's villages would resolve.
_MIN_UNLISTED, _MIN_SHARE = 5, 0.2
_MAX_COUNTRIES = 3
_LISTED, _UNLISTED = "listed in ", "unlisted in "


@dataclass(frozen=True)
class PullAdvice:
    imported: frozenset[str]
    given_country: str | None  # The one that --inside or --country names, if it names just one.

    @classmethod
    def of(cls, host: Host, guidance: Guidance) -> PullAdvice:
        given = guidance.inside.countries if guidance.inside else guidance.countries
        imported = frozenset(path.stem.upper() for path in imported_paths(host))
        return cls(imported, next(iter(given)) if len(given) == 1 else None)

    def items(self, record: Record) -> Iterator[str]:
        """The country of each of a record's names, and whether the name is listed."""
        places = {place["text"]: place for place in record.get("places") or ()}.values()
        countries = [place["country"] for place in places if place["country"]]
        yield from (_LISTED + country for country in countries)
        for place in places:
            if place["lat"] is None:
                usual = self.given_country or (len(set(countries)) == 1 and countries[0])
                if country := (place["within"] or {}).get("country") or usual:
                    yield _UNLISTED + country

    def say(self, counts: Counter[str]) -> str | None:
        lacking: dict[str, int] = {}
        for item, count in counts.most_common():
            country = item.removeprefix(_UNLISTED)
            is_many = count >= max(_MIN_UNLISTED, _MIN_SHARE * (count + counts[_LISTED + country]))
            is_pulled = not self.imported.isdisjoint((country, "ALL"))
            if item != country and is_many and not is_pulled and len(lacking) < _MAX_COUNTRIES:
                lacking[country] = count
        if not lacking:
            return None
        return (
            f"{sum(lacking.values()):,} names in {', '.join(lacking)} are not in the gazetteer; "
            f"`geotk gazetteer pull {' '.join(lacking)}` adds villages"
        )
