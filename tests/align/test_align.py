import random
import re
import sys
from pathlib import Path

import pytest
from commands import sh

from geotk.align.links import listed_words
from geotk.align.projection import project
from geotk.align.repair import by_english_word, prefer_longer, reuse_for_lost
from geotk.align.simalign import SimAligner
from geotk.text.spans import Link, Span, from_rows

PAIRS = [
    ("Der Zug nach Hamburg fährt heute nicht .", "The train to Hamburg is not running today ."),
    (
        "La tormenta dejó sin luz a miles de hogares en el norte .",
        "The storm left thousands of homes in the north without power .",
    ),
    (
        "Вчера мы долго гуляли по старому городу .",
        "Yesterday we walked around the old town for a long time .",
    ),
    ("我们 明天 坐 飞机 去 上海 。", "We will fly to Shanghai tomorrow ."),
    (
        "Les pêcheurs sont rentrés au port avant la nuit .",
        "The fishermen returned to port before nightfall .",
    ),
]


def linked(record):
    return [(record["text"][a:b], record["translation"][c:d]) for a, b, c, d in record["alignment"]]


@pytest.mark.stock
def test_links_agree_with_the_simalign_package(host):
    from simalign import SentenceAligner

    stock = SentenceAligner("google-bert/bert-base-multilingual-cased", matching_methods="ai")
    expected = [stock.get_word_aligns(*pair) for pair in PAIRS]
    for method, key in (("argmax", "inter"), ("itermax", "itermax")):
        found = SimAligner(host, method).align(
            [[listed_words(side.split()) for side in pair] for pair in PAIRS]
        )
        ours = {(n, a.start, b.start) for n, links in enumerate(found) for a, b in links}
        theirs = {(n, *link) for n, links in enumerate(expected) for link in links[key]}
        assert 2 * len(ours & theirs) / (len(ours) + len(theirs)) >= 0.95


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--method argmax",
        "--method itermax",
        pytest.param("--method match", marks=pytest.mark.stock),
        pytest.param(
            "--encoder google-bert/bert-base-multilingual-cased@main --method itermax",
            marks=pytest.mark.stock,
        ),
    ],
)
def test_word_lists_get_links(options):
    pairs = [
        {"src": ["Ich", "wohne", "\u200d", "in", "Rom"], "tgt": ["I", "live", "in", "Rome"]},
        {"src": [], "tgt": ["a"]},
    ]
    done = sh(f"geotk align -q --format pharaoh {options}", pairs)
    assert (done.out, done.err) == ("0-0 1-1 3-2 4-3\n\n", "")


@pytest.mark.parametrize("options", ["--method match", "--encoder xlmr"])
def test_what_needs_torch_names_the_command_that_adds_it(options):
    Path("sitecustomize.py").write_text("import sys; sys.modules['torch'] = None")
    done = sh(f"geotk align {options}", [{"src": ["a"], "tgt": ["a"]}], status=1, PYTHONPATH=".")
    assert re.search(r"pip install .*torch transformers$", done.err) and sys.prefix in done.err


def test_texts_get_character_offsets_and_untranslated_ones_pass_through():
    records = [
        {
            "text": "😂 Wir fahren morgen nach Nürnbreg😂",
            "translation": "We are driving to Nuremberg tomorrow",
        },
        {"text": "Hola", "translation": None},
    ]
    first, second = sh("geotk align", records).records
    assert {("Nürnbreg", "Nuremberg"), ("morgen", "tomorrow")} <= set(
        linked(first)
    ) and second == records[1]
    assert (
        "no span" in sh("geotk align", [records[0] | {"alignment": [[0, 99, 0, 2]]}], status=3).err
    )


@pytest.mark.parametrize(("joint", "least"), [(". ", 70), (", ", 10)])
def test_a_long_text_is_aligned_to_its_end(joint, least):
    text = (
        joint.join(f"Am {n}. Abend spielten die Kinder draußen" for n in range(70))
        + joint
        + "Zuletzt kamen wir nach Wien."
    )
    english = (
        joint.join(f"On evening {n} the children played outside" for n in range(70))
        + joint
        + "At last we came to Vienna."
    )
    links = linked(
        sh("geotk align", [{"text": text, "translation": english, "lang": "de"}]).records[0]
    )
    assert ("Wien", "Vienna") in links and links.count(("Kinder", "children")) >= least


def test_an_engine_s_links_are_kept_and_its_phrases_realigned():
    record = {
        "text": "Vivo en Roma y trabajo en Milán",
        "translation": "I live in Rome and work in Milan",
        "alignment": [[0, 4, 10, 14], [13, 31, 15, 32]],
    }
    (aligned,) = sh("geotk align", [record]).records
    assert {("Vivo", "Rome"), ("Milán", "Milan"), ("en", "in")} <= set(linked(aligned))
    assert ("Roma", "Rome") not in linked(aligned) and aligned[
        "aligner"
    ] == "engine+simalign:softmax"


def test_algorithm_1():
    assert by_english_word(from_rows([[0, 5, 0, 9]]), "of Crimea") == from_rows(
        [[0, 5, 0, 2], [0, 5, 3, 9]]
    )
    assert prefer_longer(from_rows([[0, 4, 0, 6], [0, 7, 0, 6]])) == from_rows([[0, 7, 0, 6]])
    text, english = "中国很大，中国很美", "China is big, China is fair"
    whole = Link(Span(0, len(text)), Span(0, len(english)))
    assert reuse_for_lost(from_rows([[0, 2, 0, 5]]), text, english, whole) == from_rows(
        [[5, 7, 14, 19]]
    )


def test_algorithm_2_joins_without_repeats_or_stray_links():
    links = from_rows([[0, 2, 0, 6], [0, 2, 7, 13], [11, 12, 7, 13]])
    assert project(Span(0, 13), links, "美国在加勒比海和太平洋还") == Span(0, 2)
    assert project(Span(20, 25), links, "美国") is None


def test_fast_align_learns_from_parallel_text_and_is_saved():
    rng = random.Random(0)
    sentences = [rng.sample(range(30), 6) for _ in range(300)]
    lines = (
        f"{' '.join(f's{w}' for w in words)} ||| {' '.join(f't{w}' for w in words)}\n"
        for words in sentences
    )
    Path("parallel.txt").write_text("".join(lines))
    pair = [{"src": ["s1", "s2", "s3", "s4"], "tgt": ["t2", "t1", "t4", "t3"]}]
    command = "geotk align --engine fast-align --format pharaoh"
    assert (
        sh(f"{command} --parallel parallel.txt --save-model m.align", pair).out
        == "0-1 1-0 2-3 3-2\n"
    )
    for model in ("m.align", Path(__file__).parents[1] / "stored/fast-align-1.align"):
        assert sh(f"{command} --model {model}", pair).out == "0-1 1-0 2-3 3-2\n"
    assert sh(command, pair).out == "0-0 1-1 2-2 3-3\n"
    assert "damaged" in sh(f"{command} --model parallel.txt", pair, status=1).err
