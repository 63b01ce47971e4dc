"""Reduce open data to the gazetteer's table and outlines. docs/gazetteer.md lists the steps.

python scripts/gazetteer_table SOURCES
"""

import argparse
import gc
import math
import sys
from dataclasses import fields
from functools import partial
from itertools import chain
from pathlib import Path

import checks
import declension
import features
import hierarchy
import naming
import orjson
import sources
from babel.languages import get_official_languages
from entries import Entry, Towns, bare_keys, extent_of_towns
from outlines import country_borders, write_outlines

from geotk.gazetteer.borders import OUTLINES
from geotk.gazetteer.embedded.table import TABLE, Table, write_table
from geotk.gazetteer.names import all_names, listings_by_key, name_language
from geotk.gazetteer.place import Kind, Place
from geotk.text.inflection import ENDINGS

HERE = Path(__file__).parent


def located(entries: dict[str, Entry]) -> dict[str, Entry]:
    return {code: entry for code, entry in entries.items() if not math.isnan(entry.place.lat)}


def merged(known: list[Entry], others: list[Entry]) -> list[Entry]:
    """The others that are new. One with a known id, or an area's name, only adds its names."""
    by_id = {entry.place.id: entry for entry in known}
    governed = {}
    for entry in known:
        if entry.place.kind in (Kind.COUNTRY, Kind.PROVINCE):
            for key in bare_keys([entry.place.name]):
                governed[entry.place.country, key] = entry
    new = []
    for entry in others:
        place = entry.place
        same = by_id.get(place.id)
        if place.kind in (Kind.ISLAND, Kind.REGION):
            keys = sorted(bare_keys([place.name]))
            same = same or next(
                filter(None, (governed.get((place.country, k)) for k in keys)), None
            )
        if same:
            same.names += [name for name in all_names(place, entry.names)[1:]]
            same.untagged.append(place.name)
            if same.place.kind is place.kind:
                same.least_prominence = max(same.least_prominence, entry.least_prominence)
        else:
            new.append(by_id.setdefault(place.id, entry))
    return new


def build(folder: Path, outlines_path: Path) -> tuple[list[Entry], list[str]]:
    """The table's entries, and the contradictions among them."""
    cached = partial(sources.cached, folder)
    natural_earth = cached(sources.natural_earth)
    country_shapes = natural_earth(folder, "cultural/ne_10m_admin_0_countries")
    province_shapes = natural_earth(folder, "cultural/ne_10m_admin_1_states_provinces_lakes")
    territory_names, zone_names = cached(sources.cldr_names)()
    references = cached(sources.cross_references)(folder)
    code_table, census = sources.code_table(folder), sources.census_places()
    borders = country_borders(country_shapes)

    countries = hierarchy.countries(country_shapes, territory_names)
    divisions = hierarchy.divisions(code_table)
    towns = Towns(hierarchy.towns(cached(sources.feature_codes)(folder), divisions, zone_names))
    for code, inside in hierarchy.members(towns.entries).items():
        if code in countries and math.isnan(countries[code].place.lat):
            countries[code].locate(extent_of_towns(inside))
    hierarchy.locate_divisions(divisions, province_shapes, towns, census)
    misfiled = hierarchy.refile_towns(divisions, towns)
    others = list(hierarchy.join_outlines(divisions, province_shapes, towns))
    others += hierarchy.join_iso_names(divisions, cached(sources.cldr_subdivisions)())
    hierarchy.locate_by_namesakes(divisions, towns)
    areas = located(countries | divisions)
    others = [entry for entry in others if checks.is_in_its_country(entry, borders, towns)]

    listed = list(features.listed_places(HERE / "places.tsv"))
    for entry in listed:
        naming.rate_listed_place(entry, towns)
    others = listed + others
    for layer, kind in features.LAYERS.items():
        others += features.natural_features(natural_earth(folder, layer), kind, references, borders)
    others += features.unrecognised_states(country_shapes)
    others += features.airports(references)
    others += features.census_towns(census, references, areas, towns)
    entries = list(areas.values())
    entries += merged(entries, towns.entries)
    others = merged(entries, others)
    features.file_small_places(others, towns)
    entries += others
    hierarchy.fill_in_parents(entries, areas)

    numbers = sorted(filter(None, (entry.place.geonameid for entry in entries)))
    alternates = cached(sources.alternates)(folder, numbers)
    for entry in entries:
        naming.add_geonames(entry, alternates.get(entry.place.geonameid or 0))
    import collections
    import pickle

    from geotk.text.spelling import name_key

    K = {}  # DEV
    for e in (e for e in entries if e.place.prominence > 5):
        K[e.place.id.partition(":")[2]] = d = collections.defaultdict(set)
        [d[name_key(n.text)].add((n.form.name, n.lang)) for n in all_names(e.place, e.names)]  # DEV
    pickle.dump(K, open("/tmp/gaz/known.pkl", "wb"))  # DEV
    unknown_ids = naming.add_listed_names(entries, HERE / "names.toml", territory_names)
    naming.put_areas_behind_their_seats(areas, towns)
    write_outlines(province_shapes, towns, outlines_path)

    provinces = [area for area in areas.values() if area.place.kind is Kind.PROVINCE]
    faults = chain(
        unknown_ids,
        checks.strays(misfiled, towns),
        checks.provinces_among_their_towns(areas, towns),
        checks.inside_their_countries(provinces + listed, borders, towns),
        checks.names_agree(areas, code_table),
        checks.complete(entries, towns),
    )
    return entries, list(faults)


def table_of(entries: list[Entry]) -> Table:
    entries = sorted(entries, key=lambda e: (e.place.geonameid or math.inf, e.place.id))
    places = {
        field.name: [getattr(e.place, field.name) for e in entries] for field in fields(Place)
    }
    places["id"] = [None if e.place.geonameid else e.place.id for e in entries]
    positions = {}
    names = (listings_by_key(all_names(entry.place, entry.names)) for entry in entries)
    name_columns = naming.key_columns(names, positions)
    any_listing = next(iter(positions))
    sounds = (dict.fromkeys(naming.sounds(entry), any_listing) for entry in entries)
    return Table(
        places=places,
        names=name_columns,
        sounds=naming.key_columns(sounds, positions),
        listings=[list(map(tuple, listings)) for listings in positions],
        languages={
            code: [name_language(tag) for tag in get_official_languages(code, de_facto=True)]
            for code in sorted(filter(None, set(places["country"])))
        },
    )


def write_spellings(entries: list[Entry], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for entry in entries:
            for text, form, lang in dict.fromkeys(all_names(entry.place, entry.names)):
                print(entry.place.id, form.name.lower(), lang, text, sep="\t", file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("--level", type=int, default=19, help="of compression")
    parser.add_argument("--out", type=Path, default=TABLE.parent)
    options = parser.parse_args()
    gc.disable()  # Millions of small objects, none in a cycle.
    entries, faults = build(options.sources, options.out / OUTLINES.name)
    print(*faults, sep="\n", flush=True)  # DEV
    write_spellings(entries, options.sources / "spellings.tsv")
    import pickle

    pickle.dump([(e.place, e.names) for e in entries], open("/tmp/gaz/entries.pkl", "wb"))  # DEV
    endings = declension.learn(entries, sources.cached(options.sources, declension.paradigms))
    (options.out / ENDINGS.name if options.out != TABLE.parent else ENDINGS).write_bytes(
        orjson.dumps(endings)
    )
    write_table(table_of(entries), options.out / TABLE.name, options.level)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
