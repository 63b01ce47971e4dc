"""The resolver alone: the mentions are given, between square brackets."""

import gzip
import re

import pytest
from commands import parse

from geotk.evaluate import places as scores
from geotk.evaluate.settings import Scoring
from geotk.places.guidance import Guidance
from geotk.places.mention import Mention, Text, Via, without_overlaps
from geotk.places.presentation import Presentation
from geotk.places.resolve.resolver import Resolver
from geotk.places.settings import GeoparseSettings
from geotk.text.spans import Span


def marked(text, lang):
    spans = [
        Span(found.start() - 2 * before, found.end() - 2 * before - 2)
        for before, found in enumerate(re.finditer(r"\[.*?\]", text))
    ]
    return Text(re.sub(r"[][]", "", text), lang), [Mention(span, 1, Via.DIRECT) for span in spans]


@pytest.fixture(scope="module")
def resolver(gazetteer):
    return Resolver(gazetteer, Guidance())


@pytest.fixture
def resolve(resolver):
    def fields(text, lang="en", **settings):
        (found,) = resolver.resolve([marked(text, lang)])
        return Presentation(GeoparseSettings(**settings), Guidance()).fields(found)

    return fields


def column(record, name):
    return [place[name] for place in record["places"]]


@pytest.mark.parametrize(
    ("lang", "text", "region"),
    [
        ("en", "A fire in [Paris], [Texas].", "US-TX"),
        ("en", "[Ontario]'s [London] voted.", "CA-ON"),
        ("en", "Tennessee Highway Patrol closed a road in [Athens].", "US-TN"),
        ("en", "Buses run from [Dundee] and [Forfar] to [Perth].", "GB-SCT"),
        ("es", "Llueve en [Mérida], estado de [Mérida].", "VE-L"),
        ("es", "Llueve en [Guadalajara], en [Castilla-La Mancha].", "ES-CM"),
        ("ru", "Пожар в [Кировске Ленинградской области].", "RU-LEN"),
        ("ko", "[강원도 고성]에 산불이 났다.", "KR-42 KR-51"),
        ("ja", "[広島県府中市]で地震。", "JP-34"),
    ],
)
def test_the_context_picks_the_namesake(resolve, lang, text, region):
    assert set(column(resolve(text, lang), "region_code")) <= set(region.split())


@pytest.mark.parametrize(
    ("lang", "text", "parts"),
    [
        ("zh", "[山东省青岛市崂山区]下雨。", ["山东省", "青岛市", "崂山区"]),
        ("zh", "[广东深圳]下雨。", ["广东", "深圳"]),
        ("en", "Rain in [Austin Texas].", ["Austin", "Texas"]),
        ("en", "Rain in [Rome], GA.", ["Rome", "GA"]),
    ],
)
def test_each_part_of_an_address_is_a_place_and_phrases_joins_them(resolve, lang, text, parts):
    assert column(resolve(text, lang), "text") == parts
    (phrase,) = column(resolve(text, lang, phrases=True), "text")
    assert phrase.startswith(parts[0]) and phrase.endswith(parts[-1])


@pytest.mark.parametrize("name", ["Papua New Guinea", "Oxford Quorvendahl Road", "Chad Peru"])
def test_other_names_stay_whole(resolve, name):
    assert column(resolve(f"Rain in [{name}]."), "text") == [name]


@pytest.mark.parametrize(
    ("text", "within"),
    [
        ("Raiders burned [Toledo], a village in southern [Chad].", "Chad"),
        ("Rain in [Dundee], a village in [Bavaria].", "Bavaria"),
        ("Rain in [Quorvendahl], [Zornwick], [Bavaria], [Germany].", "Bavaria"),
        ("[Quorvendahl] flooded. [Quorvendahl] in [Bavaria] is near [Austria].", "Bavaria"),
        ("Floods hit [Quorvendahl] as well as [Nuremberg] and [Passau].", "Bavaria"),
        ("They drove to [Quorvendahl] from [Warsaw].", None),
        ("Rain in [Quorvendahl], [Kenya] and [Peru].", None),
    ],
)
def test_an_unlisted_place_lies_within_what_the_text_says(resolve, text, within):
    first = resolve(text)["places"][0]
    assert (first["lat"], first["within"] and first["within"]["name"]) == (None, within)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Shelling in the [Kharkiv] region.", "province"),
        ("Shelling in [Kharkiv].", "city"),
        ("Snow in [Quebec City].", "city"),
        ("Snow in [Quebec].", "province"),
        ("Storms in the [Southwest].", None),
        ("Storms in [Western] province.", "province"),
    ],
)
def test_a_city_or_its_province(resolve, text, kind):
    assert column(resolve(text), "kind") == [kind]


def test_a_name_keeps_its_sense_however_long_the_text(resolve, gazetteer):
    others = " ".join(f"Then [{city.name}]." for city in gazetteer.cities(3_000_000))
    text = f"[Portland], [Maine], froze. So [Portland] shut. {others} [Paris], [Texas], baked."
    regions = column(resolve(text), "region_code")
    assert regions[:3] + regions[-2:] == ["US-ME"] * 3 + ["US-TX"] * 2


def test_no_text_depends_on_its_batch(resolver):
    texts = ["[Perth] and [Dundee]", "[Perth]", "", "[Zornwick]", "[Springfield], [Ohio]"] * 200
    together = resolver.resolve([marked(text, "en") for text in texts])
    for text, found in zip(texts[:5], together[-5:], strict=True):
        (alone,) = resolver.resolve([marked(text, "en")])
        assert [(r.place, pytest.approx(r.probability)) for r in alone.resolutions] == [
            (r.place, r.probability) for r in found.resolutions
        ]


@pytest.mark.parametrize(
    ("lang", "text", "name"),
    [
        ("en", "[NAIROBI], [Kenya] (AP) — Shells fell on [Nyala].", "Nyala"),
        ("en", "Town shelled\n[GENEVA], May 3 (Reuters) - Shells fell on [Nyala].", "Nyala"),
        ("ru", "[МОСКВА], 5 мая — Пожар в [Казани].", "Kazan"),
        ("en", "[NAIROBI] (AP) — Parliament met.", "Nairobi"),
        ("en", "[Nairobi] floods kill ten - aid comes from [Oslo].", "Nairobi"),
    ],
)
def test_the_focus_is_the_event_before_the_dateline(resolve, lang, text, name):
    assert resolve(text, lang, focus=True)["focus"]["name"] == name


def test_each_choice_is_explained(resolve):
    text = "From [Paris], [Texas], to [Quorvendahl]."
    reasons = column(resolve(text, explain=True), "why")
    assert reasons[0] == "the text puts it in Texas"
    assert reasons[2].startswith("no listed place has this name")
    assert column(resolve("[Dundee] beat [Perth].", explain=True), "why")[1].endswith("from Dundee")


@pytest.mark.parametrize(
    ("corpus", "floor", "most_sure_wrong"),
    [
        ("en-lgl", 0.8, 0.05),
        ("en-idrisi", 0.8, 0.05),
        ("id-inageoparser", 0.6, 0.1),
        ("ru-nerel", 0.9, 0.02),
    ],
)
def test_accuracy_on_the_gold_spans(shared, resolver, corpus, floor, most_sure_wrong):
    path = shared / f"places/geocoded/{corpus}.jsonl.gz"
    records = parse(gzip.decompress(path.read_bytes()).decode())[:200]
    texts = [
        (
            Text(record["text"], record["lang"]),
            without_overlaps(
                [Mention(Span(g["start"], g["end"]), 1, Via.DIRECT) for g in record["gold"]]
            ),
        )
        for record in records
    ]
    presentation = Presentation(GeoparseSettings(), Guidance())
    documents = [
        scores.read(record | presentation.fields(found), Scoring())
        for record, found in zip(records, resolver.resolve(texts), strict=True)
    ]
    (line,) = scores.score(documents, Scoring())
    assert line["acc_161"] >= floor and line["sure_wrong"] <= most_sure_wrong
