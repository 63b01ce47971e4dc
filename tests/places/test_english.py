import pytest
from commands import sh, texts_of
from hypothesis import given, settings
from hypothesis import strategies as st


def where(record):
    return [
        f"{p['text']}/{p['region'] if p['kind'] == 'city' and p['country'] == 'US' else p['country']}"
        for p in record["places"]
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sydney Preston told Victoria Chester that he would move to Accra.", ["Accra/GH"]),
        ("Split the bill. Bath towels ship from Porto in May.", ["Porto/PT"]),
        (
            "Load ready in Rome, GA for delivery to Dover, NH.",
            ["Rome/Georgia", "GA/US", "Dover/New Hampshire", "NH/US"],
        ),
        ("A fire broke out in London, Ontario, on Sunday.", ["London/CA", "Ontario/CA"]),
        (
            "He left Columbus, Georgia, and settled in Columbus, Ohio.",
            ["Columbus/Georgia", "Georgia/US", "Columbus/Ohio", "Ohio/US"],
        ),
        (
            "Moscow accused Washington of delaying the summit.",
            ["Moscow/RU", "Washington/District of Columbia"],
        ),
        (
            "We flew from Trinidad and Tobago to Bosnia and Herzegovina.",
            ["Trinidad and Tobago/TT", "Bosnia and Herzegovina/BA"],
        ),
        ("stuck in nairobi tonight, then off to new york", ["nairobi/KE", "new york/New York"]),
        (
            "STORM DAMAGE REPORTED IN SACRAMENTO AND FORT WORTH, TEX.",
            ["SACRAMENTO/California", "FORT WORTH/Texas", "TEX./US"],
        ),
        ("Heavy Snow Closes Schools Across Montana", ["Montana/US"]),
        (
            "What a match #Glasgow #SanDiego #kualalumpur #winning",
            ["Glasgow/GB", "SanDiego/California", "kualalumpur/MY"],
        ),
        ("Ask @london or see https://example.com/Paris about Cairo", ["Cairo/EG"]),
        ("Let us know if you ship to the US or the UAE.", ["US/US", "UAE/AE"]),
        ("Two Brazilian nurses and a Polish doctor met in Vienna.", ["Vienna/AT"]),
        ("Shares in Deutsche Bank fell on the Nasdaq.", []),
        ("🎉🎉 Just landed in Zurich \ud83d", ["Zurich/CH"]),
        ("Flights to China, Japan and Peru were full.", ["China/CN", "Japan/JP", "Peru/PE"]),
        ("Buses run from Dundee and Forfar to Perth.", ["Dundee/GB", "Forfar/GB", "Perth/GB"]),
        ("TBILISI (AP) — Georgia voted on Sunday.", ["TBILISI/GE", "Georgia/GE"]),
        ("ATLANTA (AP) — Georgia voted on Sunday.", ["ATLANTA/Georgia", "Georgia/US"]),
    ],
)
def test_places_and_what_they_mean(geoparse, text, expected):
    assert where(geoparse(text)) == expected


def test_words_beside_a_name_tell_its_kind(geoparse):
    texts = (
        "Barges jam the Ohio River.",
        "Fires spread in Washington state.",
        "Rain fell in the province of Valencia.",
    )
    assert [geoparse(text)["places"][0]["kind"] for text in texts] == [
        "river",
        "province",
        "province",
    ]


def test_a_place_the_gazetteer_lacks_stays_and_a_long_text_is_read_to_its_end(geoparse):
    text = (
        "They camped in the village of Quorvendahl "
        + "and waited for the rain to stop " * 150
        + "before reaching Riga"
    )
    unknown, last = geoparse(text)["places"]
    assert (unknown["text"], unknown["lat"], last["country"]) == ("Quorvendahl", None, "LV")


def test_demonyms_are_resolved_when_asked_for(geoparse):
    record = geoparse("Kenyan runners beat two Texans and a Dutch rival.", demonyms=True)
    assert [(p["text"], p["name"]) for p in record["places"]] == [
        ("Kenyan", "Kenya"),
        ("Texans", "Texas"),
        ("Dutch", "Netherlands"),
    ]


def test_near_and_country_favour_local_namesakes_but_not_over_countries(geoparse):
    text = "The council in Paris signed a deal with China."
    assert where(geoparse(text)) == ["Paris/FR", "China/CN"]
    assert where(geoparse(text, near=(33.2, -96.0))) == ["Paris/Texas", "China/CN"]
    assert where(geoparse("It rained in Perth.", country="gb")) == ["Perth/GB"]


def test_confidence_falls_with_ambiguity_and_filters(geoparse):
    (clear,) = geoparse("She was born in Reykjavik.")["places"]
    (unclear,) = geoparse("She was born in Springfield.", candidates=2)["places"]
    assert (
        clear["confidence"]
        > 0.85
        > 0.5
        > unclear["confidence"]
        >= unclear["candidates"][0]["confidence"]
    )
    assert (
        len(unclear["candidates"]) == 2
        and unclear["geonameid"] != unclear["candidates"][0]["geonameid"]
    )
    assert geoparse("She was born in Springfield.", min_confidence=0.6)["places"] == []


def test_phrases_and_focus(geoparse):
    joined = {"phrases": True, "focus": True}
    record = geoparse("Police met in Spain's northern Basque region.", **joined)
    assert (
        texts_of(record) == ["Spain's northern Basque region"]
        and record["focus"]["name"] == "Basque Country"
    )
    assert texts_of(geoparse("From Athens, Georgia, to Lima, Peru.", **joined)) == [
        "Athens, Georgia",
        "Lima, Peru",
    ]
    story = "Floods hit Kenya. Mombasa, Kisumu and Nakuru were cut off, and Norway sent aid."
    assert geoparse(story, **joined)["focus"]["name"] == "Kenya"


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(
    st.lists(st.text(st.characters(), max_size=6), min_size=3, max_size=3),
    st.sampled_from(["en", "ko", "es"]),
)
def test_offsets_hold_for_any_unicode(geoparse, noise, lang):
    text = f"{noise[0]} We flew to Madrid {noise[1]} and 서울{noise[2]}"
    record = geoparse(text, lang, translation=text[::-1] if lang == "es" else None)
    assert texts_of(record) == [text[place["start"] : place["end"]] for place in record["places"]]
    assert all(
        a["end"] <= b["start"] for a, b in zip(record["places"], record["places"][1:], strict=False)
    )


def test_one_text_from_the_command_line():
    (record,) = sh("geotk geoparse --text 'Flooding in Perth, Scotland'").records
    assert record["places"][0] == {
        "text": "Perth",
        "start": 12,
        "end": 17,
        "english": "Perth",
        "name": "Perth",
        "kind": "city",
        "country": "GB",
        "region": "Scotland",
        "lat": pytest.approx(56.4, abs=0.05),
        "lon": pytest.approx(-3.43, abs=0.05),
        "geonameid": 2640358,
        "id": "geonames:2640358",
        "county": "Perth and Kinross",
        "country_iso3": "GBR",
        "region_code": "GB-SCT",
        "county_code": "GB.SCT.W1",
        "radius_km": pytest.approx(2.5, abs=1),
        "within": None,
        "confidence": pytest.approx(0.9, abs=0.1),
        "via": "english",
    }


@pytest.mark.parametrize(
    ("lang", "text", "via"), [("en", "the vote in oulu", "english"), ("fi", "sataa oulu", "direct")]
)
def test_a_spacy_pipeline_as_the_recogniser(lang, text, via):
    import spacy

    nlp = spacy.blank(lang)
    patterns = [{"label": "GPE", "pattern": "oulu"}, {"label": "ORG", "pattern": "vote"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk("pipeline")
    (place,) = sh(
        "geotk geoparse --recognizer spacy:pipeline", [{"text": text, "lang": lang}]
    ).records[0]["places"]
    assert (place["name"], place["via"], place["confidence"] < 0.76) == ("Oulu", via, True)
    assert (
        "could not load"
        in sh("geotk geoparse --recognizer spacy:absent --text hello", status=1).err
    )
