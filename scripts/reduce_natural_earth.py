"""Reduce Natural Earth's shapefiles to the table of named points that ships with geotk.

micromamba create -p ne -c conda-forge --no-deps cartopy_offlinedata
pip install pyshp shapely
python scripts/reduce_natural_earth.py ne/share/cartopy/shapefiles/natural_earth
"""

import gzip
import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

import shapefile
import shapely
from shapely.geometry import shape

TARGET = Path(__file__).parent.parent / "geotk/gazetteer/data/natural_earth.jsonl.gz"
KM_PER_DEGREE = 111.2
LAYERS = {
    "cultural/ne_10m_admin_0_countries": "country",
    "cultural/ne_10m_admin_1_states_provinces_lakes": "province",
    "physical/ne_10m_geography_marine_polys": "sea",
    "physical/ne_10m_geography_regions_polys": "region",
    "physical/ne_10m_geography_regions_points": "region",
    "physical/ne_10m_lakes": "lake",
    "physical/ne_10m_rivers_lake_centerlines": "river",
}
LAND_KINDS = {
    "continent": "continent",
    "island": "island",
    "island group": "island",
    "range/mtn": "mountain",
}
NOT_NAMES = {"name_len", "name_abb", "name_sort"}


def features(path: Path) -> Iterator[tuple[dict, shapely.Geometry]]:
    for item in shapefile.Reader(path, encodingErrors="replace").iterShapeRecords():
        fields = {key.lower(): value for key, value in item.record.as_dict().items()}
        if fields["name"] and item.shape.points:
            yield fields, shapely.make_valid(shape(item.shape))


def names_of(fields: dict) -> list[str]:
    values = [
        value
        for key, value in fields.items()
        if key.startswith(("name", "formal_", "gn_name")) and key not in NOT_NAMES and value
    ]
    return sorted({name.strip() for value in values for name in value.split("|")} - {""})


def centre(geometry: shapely.Geometry) -> shapely.Point:
    main = max(shapely.get_parts(geometry), key=lambda part: (part.area, part.length))
    middle = geometry.centroid
    return middle if geometry.contains(middle) else main.representative_point()


def row(kind: str, fields: dict, geometry: shapely.Geometry, borders: dict) -> dict:
    point = centre(geometry)
    area = geometry.area * math.cos(math.radians(point.y))
    radius = math.sqrt(area / math.pi) if area else geometry.length / 4
    name = fields["name"]
    if name.isupper() or kind in ("province", "river"):
        name = fields["name_en"] or name.title()
    found = {
        "name": name,
        "kind": LAND_KINDS.get(fields["featurecla"].lower(), kind),
        "lat": round(fields.get("label_y", point.y), 3),
        "lon": round(fields.get("label_x", point.x), 3),
        "radius_km": round(radius * KM_PER_DEGREE),
        "rank": fields["scalerank"],
        "names": names_of(fields),
    }
    if kind == "country":
        return found | {"country": fields["iso_a2_eh"]}
    if kind == "province":
        return found | {
            "country": fields["iso_a2"],
            "iso": fields["iso_3166_2"],
            "geonameid": fields["gn_id"],
            "abbreviation": fields["abbrev"],
        }
    touched = [code for code, border in borders.items() if border.intersects(geometry)]
    return found | {"country": touched[0] if len(touched) == 1 and kind != "sea" else None}


def main(folder: Path) -> None:
    borders = {}
    for fields, geometry in features(folder / next(iter(LAYERS))):
        code = fields["iso_a2_eh"]
        if code != "-99":
            borders[code] = shapely.union(borders.get(code, geometry), geometry)
    shapely.prepare(list(borders.values()))
    rows = {}
    for layer, kind in LAYERS.items():
        # A feature is drawn in parts that share a Wikidata id; a river's differ in name.
        parts: dict[object, list] = {}
        for number, (fields, geometry) in enumerate(features(folder / layer)):
            key = (fields["wikidataid"] or number, kind == "river" or fields["name"])
            parts.setdefault(key, []).append((fields, geometry))
        for key, group in parts.items():
            fields = min((fields for fields, _ in group), key=lambda f: f["scalerank"])
            whole = shapely.union_all([geometry for _, geometry in group])
            rows[layer, key] = row(kind, fields, whole, borders)
    lines = "".join(json.dumps(found, ensure_ascii=False) + "\n" for found in rows.values())
    TARGET.write_bytes(gzip.compress(lines.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
