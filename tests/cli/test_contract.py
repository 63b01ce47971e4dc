"""What every command promises, checked on every command."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from commands import BIN, EXAMPLES, is_readable, jsonl, parse, sh, start, starting_with, texts_of

CITY = {
    "id": "1",
    "name": "Chicago",
    "region": "Illinois",
    "country": "US",
    "lat": 41.9,
    "lon": -87.6,
}
POST = {"user": "ann", "text": "Rain in Oslo.", "lang": "en", "lat": 41.9, "lon": -87.6}
USER = {"user": "ann", "lang": "en", "city": CITY, "n_geotagged": 1, "texts": ["deep dish again"]}
PER_RECORD = {
    "split-lang": POST,
    "holdout --part train": USER,
    "predict --model {example}/blend.geotk": USER,
    "translate": POST,
    "align": POST | {"translation": "Rain in Oslo."},
    "geoparse": POST,
    "geoparse --fast": POST,
}
FILTERS = PER_RECORD | {"home-city": POST, "select-liw": USER}
ALL = FILTERS | {
    "train --method majority --model m.geotk": USER,
    "evaluate": USER | {"predicted": CITY},
}


@pytest.fixture
def geotk(example):
    return lambda command: f"geotk {command.format(example=example)}"


@pytest.mark.parametrize("command", FILTERS)
def test_a_filter_passes_empty_input_but_keeps_a_full_output_file(geotk, command):
    assert sh(geotk(command)).out == ""
    Path("out.jsonl").write_text("precious\n")
    assert "input was empty" in sh(f"{geotk(command)} -o out.jsonl", status=1).err
    assert [path.read_text() for path in Path().iterdir()] == ["precious\n"]


@pytest.mark.parametrize("command", sorted(ALL.keys() - FILTERS.keys()))
def test_train_and_evaluate_fail_on_empty_input(geotk, command):
    assert sh(geotk(command), status=1).out == ""
    assert not Path("m.geotk").exists()


@pytest.mark.parametrize("command", ALL)
def test_bad_records_are_reported_saved_and_passed_over(geotk, command):
    bad = '{"text": "cut\n{"nothing": 1}\n[1]\n'
    Path("in.jsonl").write_text(bad + jsonl([ALL[command]]))
    done = sh(f"{geotk(command)} in.jsonl --rejects bad.jsonl", status=3)
    assert re.search(
        r"in.jsonl:1: not valid JSON.*in.jsonl:2: no.*in.jsonl:3: .*object", done.err, re.S
    )
    assert "4 in" in done.err and "3 rejected" in done.err and done.records
    assert Path("bad.jsonl").read_text() == bad
    strict = sh(f"{geotk(command)} in.jsonl --strict", status=1)
    assert strict.out == "" and strict.err.count("\n") == 1


@pytest.mark.parametrize("command", ALL)
def test_quiet_runs_need_no_home_locale_terminal_or_socket(geotk, command):
    guard = "import os, sys\nsys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and os._exit(99))"
    guarded = starting_with(guard)
    sh("python -c 'import socket; socket.getaddrinfo(\"localhost\", 9)'", status=99, **guarded)
    began = time.monotonic()
    record = ALL[command] | {"note": "Ünïcode 东京"}
    done = sh(
        f"env -u HOME LANG=C LC_ALL=C {geotk(command)} -q --stats stats.json",
        [record],
        **guarded,
    )
    stats = json.loads(Path("stats.json").read_text())
    assert (done.err, stats["read"], stats["written"]) == ("", 1, len(done.records))
    assert 0 < stats["seconds"] < time.monotonic() - began


@pytest.mark.parametrize("command", PER_RECORD)
def test_other_fields_and_the_order_are_kept(geotk, command):
    extra = {
        "big": 2**70,
        "negative": -(2**63) - 1,
        "half": "cut \ud83d",
        "deep": {"a": [1.5, None]},
    }
    records = [PER_RECORD[command] | extra | {"id": number} for number in range(5)]
    written = sh(geotk(command), records).records
    assert [{name: record[name] for name in records[0]} for record in written] == records


@pytest.mark.parametrize("command", [*PER_RECORD, "split-lang -j 2"])
def test_a_slow_producer_is_answered_without_waiting_for_more(geotk, command):
    with start(geotk(command)) as process:
        for number in range(2):
            process.stdin.write(
                jsonl([PER_RECORD.get(command, POST) | {"id": number}]).encode() + b" "
            )
            process.stdin.flush()
            assert is_readable(process.stdout)
            assert json.loads(process.stdout.readline())["id"] == number


@pytest.mark.parametrize("command", [*FILTERS, "split-lang -j 2"])
def test_a_closed_pipe_ends_silently_with_141(geotk, command):
    record = FILTERS.get(command, POST)
    padding = {"text": "a " * 100} if command == "home-city" else {"padding": "a" * 200}
    Path("in.jsonl").write_text(jsonl(record | padding | {"user": f"u{n}"} for n in range(3000)))
    done = sh(f"{geotk(command)} in.jsonl | head -1", status=141)
    assert done.err == "" and len(done.records) == 1


@pytest.mark.parametrize(
    "arguments",
    [
        "nonsense",
        "split-lang --only klingon",
        "split-lang --field text",
        "split-lang --encoding rot13",
        "split-lang --resume",
        "select-liw --top many",
        "translate --engine babelfish",
        "geoparse --near 200,0",
        "geoparse --country Narnia",
        "geoparse --recognizer regex",
        "evaluate --averaging mean",
        "train",
        "geoparse --fast --route bridge",
        "geoparse --device tpu",
        "geoparse --geocoder nominatim --scheduler tcp://127.0.0.1:9",
        "evaluate --format geojson",
        "split-lang --out-dir parts --format csv",
        "split-lang -o out.xlsx",
    ],
)
def test_wrong_usage_exits_2(arguments):
    assert sh(f"geotk {arguments}", [POST], status=2).out == ""


def test_a_repeated_fault_is_one_line_and_a_count():
    records = [{"text": number} for number in range(300)] + [{"body": "a"}, POST]
    assert sh("geotk split-lang -q", records, status=3).err.split("\n")[::2] == [
        'geotk split-lang: <stdin>:1: "text" must be a string, not 0',
        "geotk split-lang: 299 more like <stdin>:1 "
        "(<stdin>:2, <stdin>:3, <stdin>:4, <stdin>:5, <stdin>:6, …)",
    ]


def test_a_field_that_no_record_has_fails_the_run():
    done = sh("geotk split-lang --field lat=latt -o out.jsonl", [POST], status=1)
    assert 'no record has "latt"' in done.err and not list(Path().iterdir())


def test_a_missing_input_is_named_and_debug_shows_the_traceback():
    assert sh("geotk split-lang absent.jsonl", status=1).err.endswith(
        "absent.jsonl: no such file or folder\n"
    )
    done = subprocess.run(
        [BIN / "geotk", "split-lang", "--debug", "absent"], capture_output=True, text=True
    )
    assert done.returncode == 1 and "Traceback" in done.stderr


def test_jobs_that_start_together_on_an_empty_home_all_succeed(tmp_path):
    env = {"GEOTK_HOME": str(tmp_path / "new" / "home")}
    jobs = [start(f"geotk split-lang -q {EXAMPLES}/news.jsonl --redetect", **env) for _ in range(3)]
    outputs = [job.communicate() for job in jobs]
    assert [job.returncode for job in jobs] == [0, 0, 0]
    assert len(set(outputs)) == 1 and parse(outputs[0][0].decode())[0]["lang"] == "en"


def test_a_home_that_has_the_models_is_never_written_to(example):
    home = Path(os.environ["GEOTK_HOME"])
    before = sorted(home.iterdir()), home.stat().st_mtime_ns
    sh(
        f"geotk translate | geotk align | geotk geoparse | geotk predict --model {example}/blend.geotk",
        [POST],
    )
    assert (sorted(home.iterdir()), home.stat().st_mtime_ns) == before


def test_offline_names_the_missing_model_and_fast_needs_none():
    for name in ("english-ner", "multilingual"):
        (Path(os.environ["GEOTK_HOME"]) / name).unlink()
    command = "geotk geoparse --offline --lang en --text 'Rain in Oslo'"
    assert "geotk models pull english-ner" in sh(command, status=1).err
    assert texts_of(sh(f"{command} --fast").records[0]) == ["Oslo"]


@pytest.mark.parametrize(
    ("model", "file"),
    [
        ("tagger", "*/model.bin"),
        ("english-ner", "tokenizer.json"),
        ("tagger", "*/piece_ids.npy"),
        ("gazetteer", "*/places.npy"),
        ("language-id", "py3langid-moves.npy"),
    ],
)
def test_a_damaged_stored_model_is_named_with_its_remedy(models, model, file):
    folder = Path(os.environ["GEOTK_HOME"]) / model
    folder.unlink()
    shutil.copytree(models / model, folder, copy_function=os.symlink)
    (damaged,) = folder.glob(file)
    with damaged.open("rb") as whole:
        damaged.unlink()
        damaged.write_bytes(whole.read(5000))
    done = sh("geotk geoparse", [{"text": "It is raining in Oslo this morning."}], status=1)
    assert "damaged" in done.err and f"geotk models remove {model}" in done.err
    assert model not in [
        r["name"]
        for r in sh(f"geotk models remove {model} && geotk models list").records
        if r["installed"]
    ]


@pytest.mark.parametrize("command", ["geoparse", "translate", "align"])
def test_a_missing_gpu_is_reported_before_any_work(command):
    done = sh(f"geotk {command} --device cuda -o out", [POST], status=1, CUDA_VISIBLE_DEVICES="")
    assert "GPU" in done.err and "--device cpu" in done.err and not list(Path().iterdir())


def test_a_variable_sets_an_option_for_one_command_of_a_pipe():
    variables = {"GEOTK_GEOPARSE_FORMAT": "csv", "GEOTK_GEOPARSE_FAST": "1", "GEOTK_QUIET": "1"}
    done = sh("geotk split-lang | geotk geoparse", [POST], GEOTK_SPLIT_LANG_QUIET="0", **variables)
    assert done.out.startswith("id,text,") and done.err == "geotk split-lang: 1 in, 1 out\n"
    assert sh("geotk geoparse --format jsonl", [POST], **variables).records[0]["places"]


def test_models_shows_sizes_and_each_language_s_routes(argosmodel):
    def routes():
        lines = sh("geotk models").records
        assert [line["size_mb"] > 50 for line in lines if line.get("name") == "gazetteer"] == [True]
        return {line["lang"]: (line["routes"], line["add"]) for line in lines if "lang" in line}

    before = routes()
    assert before["en"] == (["english"], None)
    assert before["eo"] == (["direct"], "geotk models pull eo")
    sh(f"geotk models import {argosmodel}")
    assert routes() == before | {"eo": (["direct", "bridge"], None)}
