import pytest
from commands import sh, texts_of
from servers import serving
from services import MICROSOFT_REPLIES

from geotk.places.recognize.boundaries import tidied
from geotk.text.spans import Span

CHINESE, RUSSIAN = MICROSOFT_REPLIES
ARABIC = "أنا أعيش في إسرائيل"
PAPER = {
    CHINESE: (MICROSOFT_REPLIES[CHINESE][0], ["美国", "加勒比海", "太平洋"]),
    ARABIC: ("I live in Israel", ["إسرائيل"]),
    RUSSIAN: (MICROSOFT_REPLIES[RUSSIAN][0], ["Италии", "Франции", "Испании"]),
}


@pytest.mark.parametrize(
    ("route", "via"), [("auto", "both"), ("bridge", "bridge"), ("direct", "direct")]
)
def test_the_paper_s_examples(route, via):
    records = [{"text": text, "translation": english} for text, (english, _) in PAPER.items()]
    for record in sh(f"geotk align | geotk geoparse --route {route}", records).records:
        assert texts_of(record) == PAPER[record["text"]][1]
        assert all(place["lat"] is not None and place["via"] == via for place in record["places"])


@pytest.mark.parametrize(
    ("engine", "text", "places"),
    [
        ("google", ARABIC, PAPER[ARABIC][1]),
        ("microsoft", CHINESE, PAPER[CHINESE][1]),
        ("microsoft", RUSSIAN, PAPER[RUSSIAN][1]),
        ("microsoft", "🎉🎉 Vivo en Sevilla y trabajo en 🇩🇪 Alemania", ["Sevilla", "Alemania"]),
        ("google", "🎉🎉 Vivo en Sevilla y trabajo en 🇩🇪 Alemania", ["Sevilla", "Alemania"]),
    ],
)
def test_an_engine_s_own_alignment_carries_the_places(service, engine, text, places):
    service(engine)
    piped = sh(
        f"geotk translate --engine {engine} | geotk align | geotk geoparse --route bridge",
        [{"text": text}],
    )
    assert texts_of(piped.records[0]) == places and piped.records[0]["aligner"].startswith("engine")
    assert (
        texts_of(
            sh(f"geotk geoparse --engine {engine} --route bridge", [{"text": text}]).records[0]
        )
        == places
    )


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "es",
            "El tren de Cordoba llego tarde a San Sebastian.",
            {"Cordoba": "ES", "San Sebastian": "ES"},
        ),
        ("de", "Frau Weber fuhr von Köln nach Mailand.", {"Köln": "DE", "Mailand": "IT"}),
        (
            "ru",
            "Иван Петров уехал из Самары и живёт в Екатеринбурге.",
            {"Самары": "RU", "Екатеринбурге": "RU"},
        ),
        ("ar", "غادر الوزير تونس متوجها إلى الرباط.", {"تونس": "TN", "الرباط": "MA"}),
        ("tr", "Ayşe dün Ankara'dan Bursa'ya gitti.", {"Ankara'dan": "TR", "Bursa'ya": "TR"}),
        ("ko", "그는 부산에서 태어나 베를린으로 이사했다.", {"부산": "KR", "베를린": "DE"}),
        ("ja", "田中さんは大阪からパリへ引っ越した。", {"大阪": "JP", "パリ": "FR"}),
        ("zh", "他從臺北飛往倫敦。", {"臺北": "TW", "倫敦": "GB"}),
        ("hi", "वह दिल्ली से मुंबई गई।", {"दिल्ली": "IN", "मुंबई": "IN"}),
        ("pt", "cheguei em recife ontem e amanhã vou pra lisboa", {"recife": "BR", "lisboa": "PT"}),
    ],
)
def test_the_direct_route(geoparse, lang, text, expected):
    assert {place["text"]: place["country"] for place in geoparse(text, lang)["places"]} == expected


@pytest.mark.parametrize(
    ("tagged", "names"),
    [
        ("일본의", ["일본"]),
        ("パリの", ["パリ"]),
        ("Gent (Belgium", ["Gent", "Belgium"]),
        ("U.S. -", ["U.S."]),
    ],
)
def test_particles_and_punctuation_are_cut_from_a_tagged_span(tagged, names):
    assert [span.of(tagged) for span in tidied(Span(0, len(tagged)), tagged, [])] == names


@pytest.mark.parametrize("route", ["auto", "bridge"])
def test_a_stray_link_does_not_give_one_place_another_s_name(geoparse, route):
    text, english = (
        "Рейсы из Казани в Новосибирск задержали.",
        "Flights from Kazan to Novosibirsk were delayed.",
    )
    places = geoparse(text, "ru", english, route=route)["places"]
    assert [(p["text"], p["english"], p["name"]) for p in places] == [
        ("Казани", "Kazan", "Kazan"),
        ("Новосибирск", "Novosibirsk", "Novosibirsk"),
    ]


def test_an_english_demonym_is_a_place_where_the_source_names_one(geoparse):
    chinese = geoparse("这家德国公司关闭了。", "zh", "The German company closed.", route="bridge")
    spanish = geoparse(
        "La empresa alemana cerró.", "es", "The German company closed.", route="bridge"
    )
    assert (texts_of(chinese), texts_of(spanish)) == (["德国"], [])


def test_the_translation_settles_an_ambiguous_name(geoparse):
    meant = [
        geoparse("وصل إلى عمان أمس.", "ar", f"He arrived in {name} yesterday.")
        for name in ("Amman", "Oman")
    ]
    assert [record["places"][0]["country"] for record in meant] == ["JO", "OM"]


def test_without_a_translation_auto_goes_direct_and_bridge_gives_null():
    done = sh("geotk geoparse", [{"text": CHINESE}] * 2)
    assert (
        done.err.count("geotk models pull zh") == 1
        and texts_of(done.records[0]) == PAPER[CHINESE][1]
    )
    assert (
        sh("geotk geoparse --route bridge", [{"text": CHINESE}], status=3).records[0]["places"]
        is None
    )
    piped = sh(
        "geotk translate --offline | geotk align | geotk geoparse", [{"text": CHINESE}], status=3
    )
    assert texts_of(piped.records[0]) == PAPER[CHINESE][1] and piped.records[0]["translation_error"]


def test_the_notice_about_routes_is_one_line_for_a_run():
    records = [{"text": "Oslo " * 2000, "lang": lang} for lang in ("yo", "es", "de", "es")] * 8
    notices = [
        line for line in sh("geotk geoparse -j 2", records).err.split("\n") if "pull" in line
    ]
    assert len(notices) == 1 and "`geotk models pull es de`" in notices[0]


def test_auto_translates_only_the_sentences_that_it_doubts(service):
    server = service("libretranslate")
    text = "Vivo en Madrid desde enero. Mi abuela nació en la aldea de Quorvendahl."
    (record,) = sh("geotk geoparse --engine libretranslate", [{"text": text, "lang": "es"}]).records
    sent = repr([request.body for request in server.requests])
    assert texts_of(record) == ["Madrid", "Quorvendahl"]
    assert "Quorvendahl" in sent and "Madrid" not in sent


UNKNOWN = [{"text": "They drove from Warsaw to Quorvendahl.", "lang": "en"}] * 2
ANSWERS = {
    "nominatim": [
        {
            "lat": "52.5",
            "lon": "22.5",
            "display_name": "Quorvendahl, Poland",
            "address": {"country_code": "pl"},
        }
    ],
    "geonames": {
        "geonames": [{"name": "Quorvendahl", "lat": "52.5", "lng": "22.5", "countryCode": "PL"}]
    },
}


@pytest.mark.parametrize("name", ANSWERS)
def test_a_named_geocoder_is_asked_once_about_what_the_gazetteer_lacks(name):
    with serving(lambda _: (200, ANSWERS[name])) as server:
        env = {"GEOTK_GEOCODER_URL": server.url, "GEOTK_GEONAMES_USERNAME": "private-name"}
        command = f"geotk geoparse --geocoder {name} --geocoder-delay 0"
        assert sh("geotk geoparse", UNKNOWN, **env).records[0]["places"][1]["lat"] is None
        assert not server.requests
        server.faults = [(429, {})]
        failed = sh(command, UNKNOWN[:1], status=3, **env)
        assert f"{name} failed" in failed.err and "private-name" not in failed.err
        assert failed.records[0]["places"][0]["country"] == "PL"
        for _ in range(2):
            place = sh(command, UNKNOWN, **env).records[1]["places"][1]
            assert (place["lat"], place["lon"], place["country"]) == (52.5, 22.5, "PL")
        assert [request.query["q"] for request in server.requests] == ["Quorvendahl"] * 2
        assert server.requests[0].headers["user-agent"].startswith("geotk/")
        sh(f"{command} --offline", UNKNOWN, status=2, **env)


def test_the_public_geocoder_s_rate_limit_cannot_be_lowered(host):
    from geotk.places.resolve.online import OnlineGeocoder

    assert OnlineGeocoder(host, "nominatim", delay_s=0).delay_s == 1
