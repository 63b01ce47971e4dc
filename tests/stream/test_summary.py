import logging
from pathlib import Path

import pytest
from commands import jsonl

from geotk.records import text_of
from geotk.stream.runner import Run
from geotk.stream.settings import Load, Output, Remark, StreamOptions


def test_remarks_count_a_whole_run_though_it_was_resumed(caplog):
    Path("in.jsonl").write_text(jsonl({"text": "ab"[n % 2] * 9000, "id": n} for n in range(100)))
    remarks = [
        Remark(lambda record: record["text"][0], lambda counts: f"seen: {sorted(counts.items())}"),
        Remark(lambda record: ["first"] * (record["id"] == 0)),
    ]

    def run(last):
        def annotate(records):
            if records[-1]["id"] > last:
                raise KeyboardInterrupt
            return records

        options = StreamOptions(output=Path("out.jsonl"), resume=True)
        with Run("test", [Path("in.jsonl")], options, Output(), remarks) as running:
            running.filter(text_of, annotate, Load(50_000, spreads=False))

    with pytest.raises(KeyboardInterrupt):
        run(last=60)
    with caplog.at_level(logging.INFO, "geotk"):
        run(last=100)
    resuming, seen, closing = caplog.messages
    assert 50 < int(resuming.split()[2]) <= 61
    assert (seen, closing) == ("seen: [('a', 50), ('b', 50)]", "100 in, 100 out; first: 1")
