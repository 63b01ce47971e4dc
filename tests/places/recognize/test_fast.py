"""`geoparse --fast`, which runs no neural model."""

import pytest
from commands import sh, texts_of


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "Ohio Governor Jane Jackson flew to Athens, Georgia. Jackson said no.",
            ["Ohio", "Athens", "Georgia"],
        ),
        ("en", "The US and Israeli envoys met in Geneva in March.", ["US", "Geneva"]),
        ("en", "Reading is fun, and the University of Leeds agrees.", []),
        ("en", "flooding again in buenos aires #Argentina", ["buenos aires", "Argentina"]),
        ("en", "A crash closed Larkspur Avenue near Denver.", ["Larkspur Avenue", "Denver"]),
        ("ru", "Рейсы из Казани в Новосибирск отменили.", ["Казани", "Новосибирск"]),
        ("es", "La mesa de Carlos Granada llegó de Bolivia a Sevilla.", ["Bolivia", "Sevilla"]),
        ("ja", "タイヤをドイツで買った。", ["ドイツ"]),
    ],
)
def test_names_are_told_from_people_words_and_institutions(geoparse, lang, text, expected):
    assert texts_of(geoparse(text, lang, fast=True)) == expected


def test_no_encoder_is_loaded():
    done = sh("python -X importtime -m geotk geoparse --fast --lang en --text 'Rain in Oslo'")
    assert done.records[0]["places"][0]["country"] == "NO" and "ctranslate2" not in done.err


@pytest.mark.parametrize(("corpus", "floor"), [("geowebnews", 0.63), ("geocorpora", 0.67)])
def test_f1_stays_above_spacy_s_small_pipeline(shared, corpus, floor):
    path = shared / f"places/geocoded/en-{corpus}.jsonl.gz"
    assert sh(f"geotk geoparse --fast {path} | geotk evaluate").records[0]["f1"] > floor
