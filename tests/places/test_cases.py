"""The shared inputs for kinds of fault, through the whole geoparser."""

from collections import defaultdict

import pytest
from commands import parse

from geotk.gazetteer.distance import distance_km


def holds(wanted, case, places):
    start = case["text"].index(wanted["text"])
    spans = [
        (at, at + len(wanted["text"]))
        for at in range(start, len(case["text"]))
        if case["text"].startswith(wanted["text"], at)
    ]
    located = [
        place
        for place in places
        if place["lat"] is not None
        and any(place["start"] < end and at < place["end"] for at, end in spans)
    ]
    km = [distance_km(p["lat"], p["lon"], wanted["lat"], wanted["lon"]) for p in located]
    return min(km) <= wanted["within_km"] if km else wanted.get("or_null", False)


def passes(case, places):
    unwanted = set(case["expect"].get("not", ())) & {place["text"] for place in places}
    return not unwanted and all(holds(wanted, case, places) for wanted in case["expect"]["places"])


@pytest.fixture(scope="module")
def failures(shared, geoparse):
    """The texts that fail, by file and kind."""
    failed = defaultdict(list)
    for file in ("cases", "hard-cases"):
        for case in parse((shared / f"{file}.jsonl").read_text()):
            if case["command"] == "geoparse":
                places = geoparse(case["text"], case["lang"])["places"]
                failed[file, case["kind"]] += [] if passes(case, places) else [case["text"]]
    return failed


# How many lines of a kind are known to fail; of every other kind, none may.
KNOWN_FAILURES = {
    # The gazetteer lacks these places, or this spelling of them.
    **{"japanese-city-ward": 2, "chinese-parent-child": 2, "landmark": 4},
    "containment-non-english": 1,
    # A name is missed, or Madras is taken for its state.
    **{"russian-region-abbreviation": 1, "hebrew-prefix": 1, "weak-script": 1, "former-name": 1},
}


@pytest.mark.parametrize("file", ["cases", "hard-cases"])
def test_each_kind_of_fault_stays_fixed(failures, file):
    kinds = {kind: texts for (name, kind), texts in failures.items() if name == file}
    worse = {
        kind: texts for kind, texts in kinds.items() if len(texts) > KNOWN_FAILURES.get(kind, 0)
    }
    assert len(kinds) > 10 and not worse
