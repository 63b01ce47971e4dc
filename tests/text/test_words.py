import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geotk.text import tokens
from geotk.text.sentences import split_sentences
from geotk.text.spelling import name_key, normalise_arabic


def words(*texts, paper=False):
    pieces = tokens.plain_text(texts, paper).split()
    return list(
        dict.fromkeys(word for piece in pieces for word in tokens.word_finder(paper)(piece))
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "RT @ann_b: Off to the #Lakefront &amp; 4ever https://t.co/abc 😀",
            ["off", "the", "lakefront"],
        ),
        ("東京タワーに行く", ["東京", "タワー"]),
        ("北京大学", ["北京", "京大", "大学"]),
        ("부산에서 만나요", ["부산", "만나요"]),
        ("ฝนตก", ["ฝนต", "นตก"]),
        ("İZMİR'de", ["izmir"]),
        ("إلى القاهرةِ جميـــــل حلووووو", ["الي", "القاهره", "جميل", "حلو"]),
        ("मुंबई में", ["मुंबई", "में"]),
    ],
)
def test_words_of_posts(text, expected):
    assert words(text) == expected


def test_the_paper_drops_hashtags_and_keeps_check_ins():
    posts = ("I'm at Harbour Cafe in Sydney", "#beach lovely lunch (@ Harbour Cafe) https://t.co/x")
    assert words(*posts) == ["beach", "lovely", "lunch"]
    assert words(*posts, paper=True) == ["harbour", "cafe", "sydney", "lovely", "lunch"]


def test_mentions_are_not_found_in_addresses():
    assert tokens.mentions("@ann, write to bob@example.com or @cy.bsky.social.") == [
        "ann",
        "cy.bsky.social",
    ]


def test_persian_letters_are_normalised():
    assert normalise_arabic("کتابی") == normalise_arabic("كتابى")


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("São Tomé", "saotome"),
        ("Sa\u0303o-TOME\u0301", "saotome"),
        ("Łódź", "lodz"),
        ("İzmir", "izmir"),
        ("Ёлкино", "елкино"),
        ("臺灣", "台湾"),
        ("الإسكندرية", "الاسكندريه"),
        ("서울", "서울"),
        ("ﾊﾟﾘ", "パリ"),
    ],
)
def test_name_keys_which_imported_gazetteers_store(name, key):
    assert name_key(name) == key


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters() | st.sampled_from(". \n。A")), st.sampled_from(["en", "zh", "und"]))
def test_sentences_lose_nothing_and_keep_to_their_limit(text, lang):
    sentences = [span.of(text) for span in split_sentences(text, lang, 10)]
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(0 < len(sentence) <= 10 for sentence in sentences)


def test_thai_abbreviations_end_no_sentence():
    assert len(split_sentences("ฝนตกที่ จ.น่าน และ อ. เมือง", "th")) == 1
