"""Seeded property tests and fuzzing, run in this process to be quick."""

import json
import random
from pathlib import Path

import pytest
from commands import EXAMPLES, sh
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from geotk.errors import GeotkError
from geotk.library.environment import this_host
from geotk.models.language_id import LanguageSplitter
from geotk.stream.runner import Run
from geotk.stream.settings import Load, Output, Reading, StreamOptions

seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
KEYS = st.sampled_from(
    ["text", "user", "lang", "data", "includes", "author_id", "author", "geo", "place", "screen_name",
     "coordinates", "retweeted_status", "record", "commit", "did", "id", "lng", "delete"]
)  # fmt: skip
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters(), max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=12,
)
LINES = st.dictionaries(KEYS, VALUES).map(lambda r: json.dumps(r).encode()) | st.binary(max_size=30)


def run_on(content, format, chunk_chars=1000):
    Path("in").write_bytes(content)
    Path("out").unlink(missing_ok=True)
    splitter = LanguageSplitter(this_host(), only=frozenset({"en", "und"}))
    with Run("test", [Path("in")], StreamOptions(Reading(format), Path("out")), Output()) as run:
        run.filter(splitter.check, splitter.annotate, Load(chunk_chars, spreads=False))
    return run.tally, Path("out").read_bytes()


@seeded
@given(st.lists(LINES, max_size=8), st.integers(1, 300))
def test_every_record_is_accounted_for_whatever_the_batch_size(lines, chunk_chars):
    content = b"\n".join([b'{"text": ""}', *lines])
    tally, written = run_on(content, "jsonl", chunk_chars)
    assert tally.read == tally.written + tally.dropped.total() + tally.rejected
    assert tally.written == written.count(b"\n")
    assert written == run_on(content, "jsonl", 10**6)[1]


@pytest.mark.parametrize("format", ["jsonl", "json", "csv", "tsv", "text", "geotext"])
def test_mangled_input_gives_records_or_a_clear_error(format):
    samples = {
        "json": json.dumps(
            [{"text": "one, two", "user": {"screen_name": "a", "id": 1}}] * 3, indent=1
        ),
        "csv": 'user,text,lat\nann,"one, ""two""",1.5\nbob,three,2\n',
        "tsv": "user\ttext\tlat\nann\tone\t1\nbob\tthree\t2\n",
        "geotext": "u\t1.5\t2.5\tone ||| two\n",
    }
    rng, written = random.Random(0), 0
    for _ in range(250):
        content = bytearray(samples.get(format, '{"text": "one two", "lat": 1}\n' * 3).encode())
        for _ in range(rng.randint(1, 5)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.randint(0, 3)] = bytes(
                [rng.choice(b'"\\,;\t\r\n[]{}\x00\xff\xe2 9e-')]
            )
        try:
            written += run_on(bytes(content), format)[0].written
        except GeotkError as error:
            assert str(error).startswith("in")
    assert written


@pytest.mark.parametrize("command", ["split-lang", "home-city"])
def test_the_job_count_changes_nothing(command):
    Path("posts.jsonl").write_text((EXAMPLES / "posts.jsonl").read_text() * 20)
    assert sh(f"geotk {command} posts.jsonl").out == sh(f"geotk {command} -j 3 posts.jsonl").out
