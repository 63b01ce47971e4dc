"""Rows of OCHA's COD-AB and of geoBoundaries, restated in the columns of a user's own list."""

import re
from collections import defaultdict

from geotk.gazetteer.names import Name, name_language
from geotk.gazetteer.place import Form, Kind
from geotk.records import Record

# adm2_name1 today; ADM2_EN, ADM2ALT1EN and admin2Name_en in older files.
_LEVEL_COLUMN = re.compile(r"adm(?:in)?(\d)_?(.+)")
_NAME_COLUMN = re.compile(
    r"name(?P<number>\d?)|(?:name_|alt\d|altname\d_)?(?P<lang>[a-z]{2})|ref_?n?(?:ame)?"
)
_KINDS = {0: Kind.COUNTRY, 1: Kind.PROVINCE}


def restated(row: Record) -> Record:
    """`row` has its column names in lower case and no empty cells. Other rows come back as is."""
    if "name" in row:
        return row
    if "shapename" in row:
        return _from_geoboundaries(row)
    levels: dict[int, Record] = defaultdict(dict)
    for column, value in row.items():
        if found := _LEVEL_COLUMN.fullmatch(column):
            levels[int(found[1])][found[2]] = str(value).strip()
    names = {level: _names(cells, row) for level, cells in levels.items()}
    named = {level: found[0].text for level, found in names.items() if found}
    if not named:
        return row
    level = max(named)  # Each row repeats its ancestors.
    pcode = levels[level].get("pcode")
    return row | {
        "name": named[level],
        "names": [*names[level], *([Name(pcode, Form.CODE)] if pcode else [])],
        "kind": _KINDS.get(level, Kind.COUNTY),
        "level": level,
        "id": pcode and f"pcode:{pcode}",
        "country": row.get("iso2") or row.get("iso3") or levels[0].get("pcode"),
        "region": named.get(1),
        "county": named.get(2),
        "lat": row.get("center_lat", row.get("lat")),
        "lon": row.get("center_lon", row.get("lon")),
    }


def _names(cells: Record, row: Record) -> list[Name]:
    """The main name first: the file's own, or the English one of an older file."""
    names = []
    for column in sorted(
        cells, key=lambda column: (column != "name", column not in ("en", "name_en"))
    ):
        if found := _NAME_COLUMN.fullmatch(column):
            tag = found["lang"] or (
                found["number"] is not None and row.get(f"lang{found['number']}")
            )
            names.append(Name(cells[column], Form.PREFERRED, name_language(str(tag or ""))))
    return names


def _from_geoboundaries(row: Record) -> Record:
    found = re.fullmatch(r"ADM(\d)", str(row.get("shapetype")))
    level = int(found[1]) if found else 2
    iso = str(row.get("shapeiso"))
    return row | {
        "name": row["shapename"],
        "kind": _KINDS.get(level, Kind.COUNTY),
        "level": level,
        "id": row.get("shapeid") and f"geoboundaries:{row['shapeid']}",
        "country": row.get("shapegroup"),
        "region": row["shapename"] if level == 1 else None,
        "county": row["shapename"] if level == 2 else None,
        "region_code": iso if level == 1 and re.fullmatch(r"[A-Z]{2}-\w{1,3}", iso) else None,
    }
