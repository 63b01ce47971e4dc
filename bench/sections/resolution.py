"""Resolution on the geocoded corpora."""

from pathlib import Path

from running import header, read, row, run

from geotk.evaluate.places import error_km, matches, toponyms
from geotk.gazetteer.distance import NEAR_KM

# The first two label demonyms and the places in institutions' names.
CORPORA = {"en-lgl": "--demonyms", "en-geowebnews": "--demonyms"} | dict.fromkeys(
    ("en-geocorpora", "en-idrisi", "en-gum", "id-inageoparser", "ar-idrisi", "ru-nerel"), ""
)
CORPORA |= dict.fromkeys(("de-newseye", "de-sonar", "fr-newseye", "fi-newseye", "sv-newseye"), "")
MEASURES = {
    "F1": "f1",
    "Places": "n_located",
    "Acc@161": "acc_161",
    "With `within`": "acc_161_within",
    "Sure": "sure",
    "Sure but wrong": "sure_wrong",
    "Surest 50%": "acc_161_top50",
    "Surest 75%": "acc_161_top75",
    "Surest 90%": "acc_161_top90",
    "Calibration error": "calibration_error",
}


def listed_and_right(record: dict) -> list[tuple[bool, bool]]:
    """For each located span: whether any namesake would be right, and whether the answer is."""
    gold, found = toponyms(record, "gold"), toponyms(record, "places")
    flags = []
    for index, position in matches(gold, found, overlap=False).items():
        place = found[index].fields
        options = {"places": [place, *(place | other for other in place["candidates"])]}
        if gold[position].point:
            right = [error_km(gold[position], o) <= NEAR_KM for o in toponyms(options, "places")]
            flags.append((any(right), right[0]))
    return flags


def resolution(data: Path) -> None:
    header("Corpus", *MEASURES, "Listed", "Acc@161 of the listed")
    for name, options in CORPORA.items():
        corpus = read(data / f"places/geocoded/{name}.jsonl.gz")
        records = run(f"geotk geoparse --candidates 40 {options}", corpus)
        (line,) = run("geotk evaluate", records)
        flags = [flag for record in records for flag in listed_and_right(record)]
        listed, right = map(sum, zip(*flags, strict=True))
        row(name, *(line[key] for key in MEASURES.values()), listed / len(flags), right / listed)
