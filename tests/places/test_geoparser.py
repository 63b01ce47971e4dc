from pathlib import Path

from commands import sh
from servers import serving


def test_the_language_used_is_written_and_input_fields_are_kept():
    text = "Ayer llovió mucho en Sevilla y en toda la provincia."
    records = [
        {"text": text, "places": "3"},
        {"text": text, "lang": "es-MX"},
        {"text": text, "lang": "?"},
    ]
    found = sh("geotk geoparse", records).records
    assert [record["lang"] for record in found] == ["es", "es-MX", "es"]
    assert (found[0]["input_places"], found[2]["source_lang"]) == ("3", "?")


def test_many_unlisted_names_in_a_country_bring_one_line_of_advice():
    records = [
        {"text": f"Raiders burned the village of Quorven{ending} in Chad.", "lang": "en"}
        for ending in ("dahl", "dor", "di", "ga", "mar", "tou")
    ]
    assert sh("geotk geoparse", records).err.count("`geotk gazetteer pull TD`") == 1
    assert "gazetteer pull" not in sh("geotk geoparse", records[:1]).err


def test_nominatim_is_asked_in_english_and_in_the_country_that_the_text_names():
    abroad = {"lat": "39.6", "lon": "2.6", "display_name": "Q", "address": {"country_code": "es"}}
    records = [{"text": "Raiders burned the village of Quorvendahl in Chad.", "lang": "en"}]
    with serving(lambda _: (200, [abroad])) as server:
        done = sh("geotk geoparse --geocoder nominatim", records, GEOTK_GEOCODER_URL=server.url)
    (request,) = server.requests
    assert (request.query["accept-language"], request.query["countrycodes"]) == ("en", "TD")
    assert done.records[0]["places"][0]["lat"] is None and "OpenStreetMap" in done.err


def test_a_fuller_gazetteer_resolves_villages_and_leaves_famous_places_alone():
    names = ["Paris", "London", "China", "Texas", "Geneva", "Toledo"] * 20
    rows = [
        [
            str(90_000_000 + n),
            name,
            name,
            "",
            f"{12 + n / 500}",
            "15.2",
            "P",
            "PPL",
            "TD",
            *[""] * 10,
        ]
        for n, name in enumerate(names)
    ]
    Path("TD.txt").write_text("".join("\t".join(row) + "\n" for row in rows))
    sh("geotk gazetteer import TD.txt")
    texts = [
        "She flew to Paris.",
        "Envoys from London, Geneva and China met in N'Djamena, Chad.",
        "Raiders burned Toledo, a village in Chad.",
    ]
    records = sh("geotk geoparse", [{"text": text, "lang": "en"} for text in texts]).records
    assert [[place["country"] for place in record["places"]] for record in records] == [
        ["FR"],
        ["GB", "CH", "CN", "TD", "TD"],
        ["TD", "TD"],
    ]
