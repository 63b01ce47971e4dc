import pytest
from commands import sh

SPANISH_TRIP = [
    "Qué calor hace en Sevilla",
    "Mañana vuelvo a Sevilla desde Cádiz",
    "Viva Andalucía",
]


@pytest.mark.parametrize(
    ("user", "level", "name"),
    [
        ({"location": "Kyiv, Ukraine"}, "city", "Kyiv"),
        ({"location": "Texas", "text": "good morning"}, "region", "Texas"),
        ({"location": "Brasil", "texts": []}, "country", "BR"),
        ({"texts": ["今日はとても寒いですね"]}, "country", "JP"),
    ],
)
def test_the_answer_is_at_the_level_that_the_evidence_supports(user, level, name):
    (found,) = sh("geotk predict", [{"user": "ann"} | user]).records
    assert (found["predicted"]["level"], found["predicted"]["name"]) == (level, name)
    assert 0.5 <= found["predicted"]["confidence"] < 0.999
    assert next(iter(found["countries"])) == found["predicted"]["country"]


def test_places_in_the_texts_are_evidence():
    (found,) = sh("geotk predict --explain", [{"user": "ann", "texts": SPANISH_TRIP}]).records
    assert found["predicted"]["country"] == "ES"
    assert found["evidence"]["places"][0]["text"] == "sevilla"


def test_no_evidence_is_no_answer():
    user = {"user": "ann", "location": "planet Earth", "text": "what a nice mobile phone this is"}
    (found,) = sh("geotk predict", [user]).records
    assert found["predicted"] is None and found["chances"] is None


def test_a_table_of_profiles_keeps_its_rows_and_a_level_can_be_asked_for():
    table = b"id,location\n7,Texas\n8,\n9,Lagos\n"
    found = sh("geotk predict --from csv --level country", stdin=table).records
    assert [row["id"] for row in found] == ["7", "8", "9"]
    assert [row["predicted"] and row["predicted"]["id"] for row in found] == ["US", None, "NG"]
