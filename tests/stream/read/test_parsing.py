import json
from pathlib import Path

import pytest
from commands import jsonl
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from geotk.errors import InputError
from geotk.stream.read.settings import Reading
from geotk.stream.read.sources import find_sources


@pytest.mark.parametrize(
    ("record", "path"),
    [
        ({"warning": "Snow"}, "warning"),
        ({"data": {"author_id": "1", "text": "Snow"}}, "data.text"),
        ({"user": {"screen_name": "a"}, "body": "Snow"}, "body"),
        ({"created_utc": 1, "body": "[deleted]", "note": "Snow"}, "note"),
    ],
)
def test_field_comes_before_any_guess_at_a_layout(read, record, path):
    found = read("a.jsonl", jsonl([record]), fields=(("text", path),))
    assert found.records == [record | {"text": "Snow"}]


def test_a_platform_still_fills_what_field_does_not_name(read):
    tweet = {"user": {"screen_name": "a", "id": 7}, "text": "a", "quoted": {"text": "Snow"}}
    found = read("a.jsonl", jsonl([tweet, {"limit": {}}]), fields=(("text", "quoted.text"),))
    assert (found["text"], found["user"]) == (["Snow"], ["7"])
    assert found.dropped == {"Twitter notice": 1}


def test_a_mistyped_field_is_not_made_up_for(read):
    found = read("a.jsonl", jsonl([{"text": "a", "body": "b"}]), fields=(("text", "bodyy"),))
    assert found.faults == ['a.jsonl:1: no "bodyy" for --field text=bodyy']


def test_json_keys_are_understood_as_columns_are(read):
    record = {"Content": "no", "Text": "Snow", "Latitude": 1.5, "LNG": 2.5, "Screen Name": "a"}
    found = read("a.jsonl", jsonl([{"text": "plain"}, record]))
    assert found.records[1] == record | {"text": "Snow", "lat": 1.5, "lon": 2.5, "user": "a"}


TEXT = st.text(st.sampled_from('[]{}",:\\ \nNa1e\ud83dé'), max_size=12)
VALUES = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.fixed_dictionaries({"text": TEXT, "x": VALUES})), st.sampled_from([None, 1]))
def test_an_array_gives_its_records_whatever_they_hold(read, records, indent):
    assert read("a.json", json.dumps(records, indent=indent)).records == records


def test_an_array_s_bad_records_are_saved_as_read_with_their_lines(read):
    odd = f'{{"text": "a\tb", "n": [NaN, -Infinity, {10**30}]}}'
    deep = f'{{"x": {"[" * 5000}{"]" * 5000}}}'
    found = read("a.json", f'\n[\n{odd},\n{{ "no":\n1 }},\nnull,\n{deep},\n{{"text": "z"}},\n]')
    assert found.records == [{"text": "a\tb", "n": [None, None, 10**30]}, {"text": "z"}]
    assert found.saved == ['{ "no":\n1 }', "null", deep]
    assert [fault.split(": ")[0] for fault in found.faults] == ["a.json:4", "a.json:6", "a.json:7"]


def test_a_long_text_full_of_brackets_is_read_from_an_array(read):
    text = '[a "link"](x) \\' * 100_000
    assert read("a.json", json.dumps([{"text": text}] * 2))["text"] == [text] * 2


@pytest.mark.parametrize("end", ["", ",", ', {"text": "b', ', {"text" "b"}]', "]]", "] x"])
def test_a_broken_array_is_an_error(read, end):
    with pytest.raises(InputError, match=r"a\.json:1: broken JSON"):
        read("a.json", '[{"text": "a"}' + end)


def test_a_linked_folder_is_read_once():
    for folder in ("in/out", "elsewhere"):
        Path(folder).mkdir(parents=True)
        Path(folder, "a.txt").touch()
    Path("in/link").symlink_to("../elsewhere")
    Path("elsewhere/loop").symlink_to("../in")
    Path("in/~$open.docx").touch()
    sources, skipped = find_sources([Path("in")], Reading(), written=[Path("in/out")])
    assert ([source.name for source in sources], skipped) == (["in/link/a.txt"], 3)
