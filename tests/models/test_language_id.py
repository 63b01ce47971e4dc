import numpy as np
import pytest
from commands import sh

from geotk.models.language_id import identify
from geotk.models.ngram_model import load_model
from geotk.text.language_codes import language_code

TEXTS = [
    "",
    "🎉 123",
    "The ferry leaves at dawn, weather permitting.",
    "WIR FAHREN MORGEN MIT DEN KINDERN ANS MEER",
    "Сегодня вечером обещают сильный дождь " * 40,
    "今日はとても暑いですね",
    "سوف نسافر غدا إلى البحر",
    "kami akan berangkat besok pagi @teman http://example.com/a",
]


def test_paper_mode_is_langid_label_for_label(host):
    from langid.langid import LanguageIdentifier, model

    stock = LanguageIdentifier.from_modelstring(model, norm_probs=True)
    for (lang, confidence), text in zip(identify(host, TEXTS, paper=True), TEXTS, strict=True):
        assert (lang, pytest.approx(confidence, abs=1e-4)) == stock.classify(text)


def test_the_batched_automaton_gives_py3langid_s_own_scores(host):
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    stock, model = LanguageIdentifier.from_model_file(MODEL_FILE), load_model(host, "py3langid")
    texts = [text.lower() for text in TEXTS[2:]]
    counts = model.counts([text.encode() for text in texts])
    counts.sum_duplicates()
    counts.data = np.log1p(counts.data)
    best = (counts @ model.weights + model.bias).max(axis=1)
    assert best == pytest.approx([stock.classify(text)[1] for text in texts], rel=1e-3)


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("ILS ONT FERMÉ LA ROUTE CE MATIN À CAUSE DE LA NEIGE", "fr"),
        ("вечером пойдём в кино", "ru"),
        (
            "RT @the_news_today: holaaaaa qué tal estás #MondayMotivation https://example.com/the",
            "es",
        ),
        ("ｇｏｏｄ ｍｏｒｎｉｎｇ ｅｖｅｒｙｏｎｅ", "en"),
        ("انا مش عارف اعمل ايه النهارده", "ar"),
        ("Vi rejser til kysten i morgen, hvis vejret bliver godt nok.", "da"),
        ("Ми поїдемо до моря завтра вранці", "uk"),
        ("bom dia pessoal, tudo bem com vocês \ud83d", "pt"),
        ("駅前駐車場満車", "ja"),
        ("I'm at 横浜市立図書館", "ja"),
        ("明天下午开会", "zh"),
        ("颱風警報發布", "zh"),
        ("kal hum sab log ghar par hi rahenge", "hi"),
        ("yeh movie bahut acchi hai, tum bhi dekho", "hi"),
        ("mimi na wewe tutaenda sokoni kesho", "sw"),
        ("ons gaan môre saam met die kinders see toe", "af"),
        ("Сутра идемо на море са децом", "sr"),
        ("evet yaaaaa çooook güzel", "tr"),
        ("We are all going to the beach with the children tomorrow morning", "en"),
        ("HAHAHAHAHA", "und"),
        ("🎉🎉 @someone 2024 https://example.com", "und"),
    ],
)
def test_informal_text(host, text, lang):
    assert identify(host, [text])[0][0] == lang


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("zh-CN", "zh"),
        ("EN", "en"),
        ("in", "id"),
        ("iw", "he"),
        ("pt_BR", "pt"),
        ("deu", "de"),
        ("qme", None),
        ("xx", None),
        (5, None),
    ],
)
def test_language_tags(tag, code):
    assert language_code(tag) == code


def test_a_given_language_is_kept_unless_redetected():
    posts = [{"text": TEXTS[2], "lang": "iw"}, {"text": "ok"}]
    assert sh("geotk split-lang", posts).records[0]["lang"] == "he"
    first, second = sh("geotk split-lang --redetect --min-confidence 0.999", posts).records
    assert (first["lang"], first["source_lang"], second["lang"]) == ("en", "iw", "und")
    assert [post["lang"] for post in sh("geotk split-lang --only he,es", posts).records] == ["he"]


def test_a_text_s_language_does_not_depend_on_its_batch(host):
    texts = [*TEXTS, "ﷺ ﬁn", "'", "kal milte hain", "we will all be there with you in the morning"]
    together = identify(host, texts)
    for text, (lang, confidence) in zip(texts, together, strict=True):
        assert identify(host, [text]) == [(lang, pytest.approx(confidence, abs=2e-4))]


def test_a_variety_in_a_given_tag_is_kept_beside_its_language():
    posts = [{"text": "oi", "lang": "pt_br"}, {"text": "hi", "lang": "en-GB"}]
    first, second = sh("geotk split-lang | geotk split-lang", posts).records
    assert (first["lang"], first["lang_variety"]) == (
        "pt",
        "pt-BR",
    ) and "lang_variety" not in second


def test_agreement_with_twitter_s_tags(shared):
    posts = sh(f"geotk split-lang --redetect {shared}/users/world_stream_2020.jsonl.gz").records
    tags = [language_code(post.get("source_lang")) for post in posts]
    agreed = [
        post["lang"] == tag
        for post, tag in zip(posts, tags, strict=True)
        if tag not in (None, "und")
    ]
    assert np.mean(agreed) > 0.925
