"""Results and progress as a person sees them."""

import gzip
import re
from pathlib import Path

import pytest
from commands import EXAMPLES, Terminal, jsonl

HOSTILE = "\x1b[2J\x1b]0;title\x07\x9b31m[bold]"


def shown(script, **env):
    with Terminal(script, **env) as terminal:
        return terminal.read()


def test_places_are_marked_in_their_text_unless_colour_is_off():
    command = "geotk geoparse -q --lang en --text 'Snow in Oslo'"
    assert re.search(r"Snow in \x1b\[[\d;]+mOslo\x1b\[0m", shown(command))
    plain = shown(command, NO_COLOR="1")
    assert "\x1b" not in plain and re.search(r"Snow in Oslo\r\n.*Oslo +city", plain, re.S)


@pytest.mark.parametrize(
    "command",
    [
        "geoparse --fast",
        "split-lang",
        "translate",
        "align",
        "home-city",
        "predict --explain --model {example}/blend.geotk",
        "home-city -q in.jsonl | geotk holdout --part train - #",
        "home-city -q in.jsonl | geotk select-liw - #",
    ],
)
def test_results_are_tables_that_text_cannot_steer(example, command):
    text = f"{HOSTILE} Snow in Oslo"
    post = {
        "user": HOSTILE,
        "text": text,
        "translation": text,
        "lang": "en",
        "lat": 59.9,
        "lon": 10.7,
    }
    Path("in.jsonl").write_text(jsonl([post]))
    page = shown(f"geotk {command.format(example=example)} in.jsonl", NO_COLOR="1", GEOTK_QUIET="1")
    assert "───" in page and "bold" in page and not re.search("[\x00-\x09\x0e-\x1f\x7f-\x9f]", page)


def test_progress_gives_the_rate_and_the_time_left_of_a_compressed_file():
    slow = "while read -r line; do [ $((++n % 4000)) = 0 ] && sleep 0.6; done; true"
    posts = (EXAMPLES / "posts.jsonl").read_bytes() * 24
    Path("in.jsonl.gz").write_bytes(gzip.compress(posts, compresslevel=0))
    page = shown(f"geotk split-lang -j 1 in.jsonl.gz | {{ {slow}; }}")
    assert re.search(r"split-lang: [\d,]+ in, [\d,]+/s, \d\d%, \d\d:\d\d left \|█", page)


def test_a_file_is_shown_under_its_name_with_its_lines():
    Path("a.txt").write_text("Snow fell in Oslo today.\nMore is on the way.\n")
    assert "a.txt\r\nSnow fell in Oslo today.\r\nMore is" in shown(
        "geotk geoparse -q --fast a.txt", NO_COLOR="1"
    )


def test_a_report_is_not_poured_onto_the_terminal():
    assert "-o report.html" in shown(f"geotk report {EXAMPLES}/news.jsonl")
