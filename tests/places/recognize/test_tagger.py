import gzip

import pytest
from commands import parse, sh, texts_of


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "The US and Israeli envoys met in Geneva in March.", ["US", "Geneva"]),
        ("en", "flooding again in buenos aires #Argentina", ["buenos aires", "Argentina"]),
        ("en", "A crash closed Larkspur Avenue near Denver.", ["Larkspur Avenue", "Denver"]),
        ("en", "Town\tCases\nKisumu\t4\nNakuru\t17", ["Kisumu", "Nakuru"]),
        ("ru", "Рейсы из Казани в Новосибирск отменили.", ["Казани", "Новосибирск"]),
        ("ja", "彼はドイツで車を買った。", ["ドイツ"]),
        ("ka", "ის ლონდონში ცხოვრობს.", ["ლონდონში"]),
        ("am", "ስብሰባው በለንደን ተካሄደ።", ["በለንደን"]),
    ],
)
def test_names_are_told_from_other_words(geoparse, lang, text, expected, fast):
    assert texts_of(geoparse(text, lang, fast=fast)) == expected


def test_encoded_data_is_passed_over(geoparse):
    assert texts_of(geoparse("Rain in Lima " + "QUJD" * 250_000)) == ["Lima"]


def test_no_confidence_depends_on_the_other_records(shared):
    records = parse(
        gzip.decompress((shared / "places/parallel/en-pud.jsonl.gz").read_bytes()).decode()
    )
    together = sh("geotk geoparse -j 1", records[:300]).records
    assert together[::7] == sh("geotk geoparse", records[:300:7]).records


@pytest.mark.parametrize(
    ("corpus", "options", "floor"),
    [
        ("geocoded/en-lgl", "--demonyms", 0.8),
        ("geocoded/en-geocorpora", "--fast", 0.7),
        ("parallel/zh-pud", "", 0.75),
        ("spans/ru-factrueval", "", 0.85),
        ("spans/ar-anercorp", "", 0.72),
        ("spans/am-masakhaner", "", 0.6),
    ],
)
def test_f1_on_the_development_corpora(shared, corpus, options, floor):
    command = f"geotk geoparse --route direct {options} {shared}/places/{corpus}.jsonl.gz"
    assert sh(f"{command} | geotk evaluate").records[0]["f1"] > floor
