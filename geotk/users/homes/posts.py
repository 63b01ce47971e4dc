"""A batch of posts as columns: who wrote what, in which language, and where."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.partition import NO_CITY, Partition
from geotk.models.host import Host
from geotk.models.language_id import MIN_CONFIDENCE, identify
from geotk.records import Record, id_of, number_of, optional_text, point_fault, text_of, user_of
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.users.homes.grouping import Columns
from geotk.users.numbering import Hashes, hashes

PROFILE = ("handle", "location")
NO_IDENTITY = 0  # With no id and no time, nothing shows that a post is a copy of another.
_FULL_VOTE_CHARS = 80


class Posts(NamedTuple):
    """`vote` is how much a post says about its author's language. `lat` is NaN with no geotag."""

    users: list[str]
    columns: Columns  # text, identity, lang, vote, lat, lon, city, handle and location.
    faults: Counter[str]  # Why coordinates were no geotag.


def check_post(record: Record) -> None:
    user_of(record)
    if record.get("text", ...) is not None:  # A photo may have a null text, and still a geotag.
        text_of(record)
    for field in PROFILE:
        if field in record:
            optional_text(record, field)


def read_posts(
    host: Host, records: list[Record], partition: Partition | None, paper: bool = False
) -> Posts:
    """With no partition, coordinates are never read."""
    columns = {name: np.array([record.get(name) for record in records], object) for name in PROFILE}
    columns["text"] = np.array([record["text"] or "" for record in records], object)
    langs, confidences = _languages(host, records, paper)
    lengths = np.fromiter(map(len, columns["text"]), np.int64, len(records))
    columns |= {"lang": langs, "vote": confidences * np.minimum(lengths + 1, _FULL_VOTE_CHARS)}
    lat, lon = (
        np.array([partition and number_of(record, name) for record in records], float)
        for name in ("lat", "lon")
    )
    tagged = (np.abs(lat) <= 90) & (np.abs(lon) <= 180) & ((lat != 0) | (lon != 0))
    cities, faults = np.full(len(records), NO_CITY), Counter[str]()
    if partition:
        cities[tagged] = partition.locate(lat[tagged], lon[tagged])
        faults.update(filter(None, (_fault(records[row]) for row in np.flatnonzero(~tagged))))
    columns |= {"lat": np.where(tagged, lat, np.nan), "lon": lon, "city": cities}
    columns["identity"] = _identities(records, columns, paper)
    return Posts(list(map(user_of, records)), columns, faults)


def _identities(records: list[Record], columns: Columns, paper: bool) -> Hashes:
    """What a post shares with its copies. For the paper, that is its text alone."""
    if paper:
        return hashes(columns["text"])
    keys = []
    for record, text, lat in zip(records, columns["text"], columns["lat"].tolist(), strict=True):
        if post := id_of(record):
            keys.append(f"{post} {text}")
        elif record.get("created_at"):
            keys.append(f"{record['created_at']} {lat} {text}")
        else:
            keys.append("")
    return np.where(list(map(bool, keys)), hashes(keys), np.uint64(NO_IDENTITY))


def _languages(
    host: Host, records: list[Record], paper: bool
) -> tuple[NDArray[Any], NDArray[np.float64]]:
    codes = [language_code(record.get("lang")) for record in records]
    given = [record.get("lang_confidence") for record in records]
    unknown = [row for row, code in enumerate(codes) if not code]
    found = identify(host, [records[row]["text"] or "" for row in unknown], paper)
    for row, (lang, confidence) in zip(unknown, found, strict=True):
        codes[row], given[row] = lang if confidence >= MIN_CONFIDENCE else UNDETERMINED, confidence
    confidences = np.array([c if type(c) is float and 0 < c < 1 else 1.0 for c in given])
    return np.array(codes, "S4"), confidences


def _fault(record: Record) -> str | None:
    if "lat" not in record and "lon" not in record:
        return None
    lat, lon = number_of(record, "lat"), number_of(record, "lon")
    if lat is None or lon is None:
        return "posts with empty or NaN coordinates"
    return f"posts with {point_fault(lat, lon) or 'coordinates (0, 0)'}"
