"""One conformance suite for every engine, then what the services have in common."""

import os
import re
import shutil
from pathlib import Path

import pytest
from commands import sh
from services import KEY, POISON, SERVICES, google_error, microsoft_error

from geotk.translate.engines import ENGINES

SPANISH = [{"text": "Vivo en Sevilla.", "lang": "es"}]
THROTTLED = {
    "google": google_error(403, "User Rate Limit Exceeded", "userRateLimitExceeded"),
    "microsoft": (*microsoft_error(429001, "Too many requests"), {"Retry-After": 0}),
    "libretranslate": (429, {"error": "Slowdown"}, {"Retry-After": 0}),
}
SPENT = {
    "google": google_error(403, "Daily Limit Exceeded", "dailyLimitExceeded"),
    "microsoft": microsoft_error(403001, "The free quota is exceeded"),
    "libretranslate": (403, {"error": "Too many request limits violations"}),
}


@pytest.fixture(params=ENGINES)
def engine(request, service):
    """An engine's options, and a language that it translates."""
    name = request.param
    if name in SERVICES:
        service(name)
    elif name == "argos":
        sh(f"geotk models import {request.getfixturevalue('argosmodel')}")
    elif name == "hub":
        return f"--engine hub --hub-model {request.getfixturevalue('t5_small')}", "es"
    elif not shutil.which("apertium"):
        pytest.skip("apertium is not installed")
    return f"--engine {name}", "eo" if name == "argos" else "es"


def test_conformance(engine):
    options, lang = engine
    social = "@ana_b Llegamos 🎉 hoy con @luis_x\nVivo en Sevilla https://example.com/a_b?x=1&z=2 #buen_viaje 👩‍👩‍👧"
    long = "\n".join(f"Sevilla {number}" for number in range(100, 130))
    texts = [
        "Vivo en Sevilla.",
        "casa",
        social,
        long,
        "Vivo <b>en</b> \ud83d Sevilla",
        "",
        "🎉",
        "Vivo en Sevilla.",
    ]
    records = [{"id": n, "text": text, "lang": lang} for n, text in enumerate(texts)]
    done = sh(f"geotk translate -q {options}", [*records, {"text": "Left alone.", "lang": "en"}])
    *found, english = done.records
    translations = [record["translation"] for record in found]
    assert done.err == "" and [record["text"] for record in found] == texts
    assert (english["translation"], english["translator"]) == ("Left alone.", "copy")
    assert {record["translator"] for record in found[:5]} == {options.split()[1]}
    assert all(translations[:5]) and translations[5:] == ["", "🎉", translations[0]]
    assert len(translations[1].split()) == len(set(translations[1].split())) <= 4
    for kept in (
        "@ana_b",
        "@luis_x",
        "🎉",
        "https://example.com/a_b?x=1&z=2",
        "#buen_viaje",
        "👩‍👩‍👧",
        "\n",
    ):
        assert translations[2].count(kept) == 1
    assert translations[3].count("\n") == 29 and "129" in translations[3]
    for record in found:
        for a, b, c, d in record.get("alignment", ()):
            assert 0 <= a < b <= len(record["text"]) and 0 <= c < d <= len(record["translation"])
    assert sh(f"geotk translate --no-cache {options}", records[:1]).records == found[:1]


@pytest.mark.parametrize("name", SERVICES)
class TestServices:
    def test_nothing_is_sent_twice_and_a_dry_run_sends_nothing(self, service, name):
        server, command = service(name), f"geotk translate --engine {name}"
        (estimate,) = sh(f"{command} --dry-run", SPANISH * 3).records
        assert not server.requests and (estimate["engine"], estimate["texts"]) == (name, 1)
        first = sh(command, SPANISH * 3).records
        body = server.requests[-1].body
        (sent,) = [item["Text"] for item in body] if name == "microsoft" else body["q"]
        assert (
            estimate["billable_characters"] == len(sent)
            and first[0]["translation"] == "I live in Seville."
        )
        server.requests.clear()
        assert sh(command, SPANISH * 3).records == first and not server.requests
        assert sh(f"{command} --dry-run", SPANISH).records[0]["billable_characters"] == 0

    def test_many_and_long_texts_keep_within_the_limits(self, service, name):
        service(name)
        texts = [f"casa {number}" for number in range(1200)] + ["Vivo en Sevilla. " * 4000]
        found = sh(
            f"geotk translate --engine {name}", [{"text": t, "lang": "es"} for t in texts]
        ).records
        assert [record["translation"] for record in found[:-1]] == [
            f"house {n}" for n in range(1200)
        ]
        assert found[-1]["translation"].count("I live in Seville.") == 4000
        if name != "libretranslate":
            a, b, c, d = found[-1]["alignment"][-1]
            assert (texts[-1][a:b], found[-1]["translation"][c:d]) == (
                "Sevilla",
                "Seville",
            ) and a > 60_000

    def test_throttling_and_server_faults_are_retried(self, service, name):
        service(name).faults = [THROTTLED[name], (503, b"<html>busy</html>")]
        assert (
            sh(f"geotk translate --engine {name}", SPANISH).records[0]["translation"]
            == "I live in Seville."
        )

    def test_a_reply_with_too_few_results_is_never_mismatched(self, service, name):
        short = {
            "google": {"data": {"translations": []}},
            "microsoft": [],
            "libretranslate": {"translatedText": []},
        }
        service(name).faults = [(200, short[name])]
        found = sh(
            f"geotk translate --engine {name}", [*SPANISH, {"text": "casa", "lang": "es"}]
        ).records
        assert [record["translation"] for record in found] == ["I live in Seville.", "house"]

    def test_a_spent_quota_stops_the_run_and_keeps_what_was_paid_for(self, service, name):
        server, command = service(name), f"geotk translate --engine {name}"
        records = [*SPANISH, {"text": "Haus", "lang": "de"}]
        server.answer = lambda request: (
            SPENT[name] if "Haus" in str(request.body) else SERVICES[name](request)
        )
        assert (
            name in sh(f"{command} -o out.jsonl", records, status=1).err
            and not Path("out.jsonl").exists()
        )
        server.answer, server.requests = SERVICES[name], []
        assert len(sh(command, records).records) == 2
        assert "Sevilla" not in str([request.body for request in server.requests])

    def test_a_key_appears_in_no_url_or_message(self, service, name):
        server = service(name)
        done = sh(
            f"geotk translate --engine {name}",
            SPANISH,
            status=1,
            **{f"GEOTK_{name.upper()}_KEY": f"x{KEY}"},
        )
        assert f"GEOTK_{name.upper()}_KEY" in done.err
        assert KEY not in done.err + done.out + str([request.query for request in server.requests])

    def test_an_unknown_language_or_a_dead_server_falls_to_the_next_engine(self, service, name):
        other = "google" if name != "google" else "microsoft"
        service(other)
        key = {f"GEOTK_{name.upper()}_KEY": KEY}
        assert (
            sh(f"geotk translate --engine {name},{other}", SPANISH, **key).records[0]["translator"]
            == other
        )
        service(name)
        (record,) = sh(
            f"geotk translate --engine {name}", [{"text": "ilé", "lang": "yo"}], status=3
        ).records
        assert record["translation"] is None and record["translation_error"].startswith(name)


def test_an_engine_for_each_language(service):
    for name in SERVICES:
        service(name)
    records = [{"text": "casa", "lang": lang} for lang in ("zh-CN", "ar", "es")]
    found = sh(
        "geotk translate --engine libretranslate --engine zh=microsoft,ar=google", records
    ).records
    assert [record["translator"] for record in found] == ["microsoft", "google", "libretranslate"]


def test_user_text_stays_text_in_google_s_html(service):
    server, text = service("google"), 'casa </span><span id="0"> <script>x</script> &amp; "a" it\'s'
    (record,) = sh("geotk translate --engine google", [{"text": text, "lang": "es"}]).records
    assert record["translation"] == text.replace("casa", "house")
    assert "<" not in re.sub(r'<span id="\d+">[^<]*</span>', "", server.requests[0].body["q"][0])


def test_a_missing_key_is_wrong_usage_and_a_damaged_cache_costs_nothing(service):
    assert "GEOTK_GOOGLE_KEY" in sh("geotk translate --engine google", SPANISH, status=2).err
    service("google")
    cache = Path(os.environ["GEOTK_HOME"], "cache")
    cache.mkdir()
    (cache / "translations.sqlite").write_bytes(b"rubbish" * 1000)
    assert (
        sh("geotk translate --engine google", SPANISH).records[0]["translation"]
        == "I live in Seville."
    )


SIMPLIFIED, TRADITIONAL, EITHER = "我们住在台湾", "我們住在臺灣", "北京"
# A record's tag and text, then the codes of Microsoft, Google and LibreTranslate.
CODES = [
    ("zh", SIMPLIFIED, "zh-Hans", "zh-CN", "zh-Hans"),
    ("zh", TRADITIONAL, "zh-Hant", "zh-TW", "zh-Hant"),
    ("zh_TW", EITHER, "zh-Hant", "zh-TW", "zh-Hant"),
    ("yue", "我哋住喺香港", "yue", "zh-TW", "zh-Hant"),
    ("pt", "moro em Faro", "pt", "pt", "pt"),
    ("pt-br", "moro em Natal", "pt", "pt", "pt-BR"),
    ("pt-PT", "moro em Braga", "pt-pt", "pt", "pt"),
    ("no", "bor i Oslo", "nb", "no", "nb"),
    ("ku", "li Amedê", "kmr", "ku", None),
    ("ku", "لە هەولێر", "ku", "ckb", None),
    ("ckb", "لە سلێمانی", "ku", "ckb", None),
    ("sr", "у Нишу", "sr-Cyrl", "sr", None),
    ("sr", "u Nišu", "sr-Latn", "sr", None),
    ("mn", "хотод", "mn-Cyrl", "mn", None),
    ("mn", "ᠮᠣᠩᠭᠣᠯ", "mn-Mong", "mn", None),
    ("prs", "در کابل", "prs", "fa", None),
    ("tl", "sa Maynila", "fil", "tl", None),
    ("lg", "e Kampala", "lug", "lg", None),
    ("kok", "गोंयांत", "gom", "kok", None),
]


@pytest.mark.parametrize(
    ("name", "column"), [("microsoft", 2), ("google", 3), ("libretranslate", 4)]
)
@pytest.mark.parametrize("before", ["", "geotk split-lang |"])
def test_each_service_gets_its_own_code_for_a_variety(service, name, column, before):
    server = service(name)
    rows = [row for row in CODES if row[column]]
    records = [{"text": f"{row[1]} {700 + n}", "lang": row[0]} for n, row in enumerate(rows)]
    sh(f"{before} geotk translate --engine {name}", records)
    sent = {
        int(number) - 700: request.query.get("from") or request.body["source"]
        for request in server.requests
        for number in re.findall(r"\b7\d\d\b", str(request.body))
    }
    assert sent == {n: row[column] for n, row in enumerate(rows)}


def test_a_text_that_libretranslate_fails_on_costs_no_other(service):
    service("libretranslate")
    texts = [POISON.join("ab") if n == 3 else f"casa {n}" for n in range(200)]
    records = [{"text": text, "lang": "es"} for text in texts]
    found = sh("geotk translate --engine libretranslate", records, status=3).records
    assert [n for n, record in enumerate(found) if record["translation"] is None] == [3]
    assert "HTTP 500" in found[3]["translation_error"]


def test_libretranslate_gets_fewer_texts_where_it_meters_them(service):
    server = service("libretranslate")
    server.answer = lambda request: (
        THROTTLED["libretranslate"]
        if request.body and len(request.body["q"]) > 4
        else SERVICES["libretranslate"](request)
    )
    sh(
        "geotk translate --engine libretranslate",
        [{"text": f"casa {n}", "lang": "es"} for n in range(8)],
    )
    assert [len(request.body["q"]) for request in server.requests[1:]] == [8, 8, 4, 4]


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("@ana vivo en casa", "@ana I live in house"),
        ("VIVO EN CASA #HOY", "I live in house #HOY"),
        ("Vivo https://example.com/?a=1&copy=2", "I live https://example.com/?a=1&copy=2"),
    ],
)
def test_libretranslate_s_own_changes_to_the_output_are_kept_out(service, text, english):
    service("libretranslate")
    done = sh("geotk translate --engine libretranslate", [{"text": text, "lang": "es"}])
    assert done.records[0]["translation"] == english


def test_google_s_tags_may_be_repeated_lost_or_reordered(service):
    marked = '<span id="2">Seville</span> is <span id="0">where</span> <span id="0">it&#39;s</span>'
    service("google").faults = [(200, {"data": {"translations": [{"translatedText": marked}]}})]
    (record,) = sh("geotk translate --engine google", SPANISH).records
    assert record["translation"] == "Seville is where it's"
    assert record["alignment"] == [[8, 15, 0, 7], [0, 4, 11, 16], [0, 4, 17, 21]]
