"""Reduce open data to the gazetteer's table and outlines. docs/gazetteer.md lists the steps.

python scripts/gazetteer_table SOURCES
"""

import gc
import math
import sys
from dataclasses import fields
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import checks
import declension
import features
import hierarchy
import naming
import numpy as np
import orjson
import sources
import subdivisions
from babel.languages import get_official_languages
from entries import Entry, Towns, merged
from outlines import country_borders, outline_arrays

from geotk.gazetteer.borders import OUTLINES
from geotk.gazetteer.embedded.table import Table, write_table
from geotk.gazetteer.names import all_names, listings_by_key, name_language
from geotk.gazetteer.place import Kind, Place
from geotk.text.inflection import ENDINGS, Endings

HERE = Path(__file__).parent


class Built(NamedTuple):
    entries: list[Entry]
    outlines: dict[str, np.ndarray]
    endings: dict[str, Endings]
    contradictions: list[str]


def located(entries: dict[str, Entry]) -> dict[str, Entry]:
    return {code: entry for code, entry in entries.items() if not math.isnan(entry.place.lat)}


def build(folder: Path) -> Built:
    cached = partial(sources.cached, folder)
    natural_earth = partial(cached(sources.natural_earth), folder)
    country_shapes = natural_earth("cultural/ne_10m_admin_0_countries")
    province_shapes = natural_earth("cultural/ne_10m_admin_1_states_provinces_lakes")
    territory_names, zone_names = cached(sources.cldr_names)()
    references = cached(sources.cross_references)(folder)
    code_table, census = sources.code_table(folder), sources.census_places()
    borders = country_borders(country_shapes)

    countries = hierarchy.countries(country_shapes, territory_names)
    divisions = hierarchy.divisions(code_table)
    towns = Towns(hierarchy.towns(cached(sources.feature_codes)(folder), divisions, zone_names))
    hierarchy.locate_areas(countries | divisions, province_shapes, towns, census)
    misfiled = hierarchy.refile_towns(divisions, towns)
    unjoined = list(subdivisions.join_outlines(divisions, province_shapes, towns))
    unjoined += subdivisions.join_iso_names(divisions, cached(sources.cldr_subdivisions)())
    hierarchy.locate_by_namesakes(divisions, towns)
    areas = located(countries | divisions)

    listed = list(features.listed_places(HERE / "places.tsv", towns))
    others = list(listed)
    for layer, kind in features.LAYERS.items():
        others += features.natural_features(
            natural_earth(layer), kind, references, borders, areas, towns
        )
    others += features.unrecognised_states(country_shapes)
    others += [entry for entry in unjoined if checks.is_in_its_country(entry, borders, towns)]
    others += features.airports(references)
    others += features.census_towns(census, references, areas, towns)
    entries = merged([*areas.values(), *towns.entries, *others])
    features.file_small_places(others, towns)
    hierarchy.fill_in_parents(entries, areas)
    subdivisions.code_the_rest(entries, province_shapes)

    numbers = sorted(filter(None, (entry.place.geonameid for entry in entries)))
    alternates = sources.alternates(folder, numbers)
    for entry in entries:
        naming.add_geonames(
            entry, alternates.get(entry.place.geonameid), areas.get(entry.place.country)
        )
    unknown_ids = naming.add_listed_names(entries, HERE / "names.toml", territory_names)
    naming.drop_taken_former_names(entries)
    for entry in entries:
        naming.add_bare_translations(entry)
    naming.relate_namesakes(areas, towns)
    for entry in entries:
        naming.add_zawgyi(entry)
    endings = declension.learn(entries, cached(declension.paradigms))

    outlined = [area for area in areas.values() if area.place.kind is not Kind.COUNTY]
    faults = chain(
        unknown_ids,
        checks.strays(misfiled, towns),
        checks.provinces_among_their_towns(areas, towns),
        checks.inside_their_countries(outlined + listed, borders, towns),
        checks.names_agree(areas, code_table),
        checks.complete(entries, towns),
    )
    return Built(entries, outline_arrays(province_shapes, towns), endings, list(faults))


def table_of(entries: list[Entry]) -> Table:
    entries = sorted(entries, key=lambda e: (e.place.geonameid or math.inf, e.place.id))
    places = {
        field.name: [getattr(e.place, field.name) for e in entries] for field in fields(Place)
    }
    places["id"] = [None if e.place.geonameid else e.place.id for e in entries]
    counts, keys, listings, positions = [], [], [], {}
    for entry in entries:
        by_key = listings_by_key(all_names(entry.place, entry.names))
        counts.append(len(by_key))
        for key in sorted(by_key):
            keys.append(key)
            listings.append(positions.setdefault(by_key[key], len(positions)))
    return Table(
        places=places,
        key_counts=counts,
        keys=keys,
        key_listings=listings,
        listings=[list(map(tuple, found)) for found in positions],
        languages={
            code: [name_language(tag) for tag in get_official_languages(code, de_facto=True)]
            for code in sorted(filter(None, set(places["country"])))
        },
    )


def write_spellings(entries: list[Entry], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for entry in entries:
            for text, form, lang in dict.fromkeys(all_names(entry.place, entry.names)):
                print(
                    entry.place.id,
                    form.name.lower(),
                    lang,
                    " ".join(text.split()),
                    sep="\t",
                    file=file,
                )


def main(folder: Path) -> None:
    gc.disable()  # Millions of small objects, none in a cycle.
    built = build(folder)
    if built.contradictions:
        sys.exit("\n".join(built.contradictions))
    write_table(table_of(built.entries))
    np.savez_compressed(OUTLINES, **built.outlines)
    ENDINGS.write_bytes(orjson.dumps(built.endings))
    write_spellings(built.entries, folder / "spellings.tsv")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
