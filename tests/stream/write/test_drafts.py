import csv
import gzip
import os
import signal
import time
from pathlib import Path

import pytest
from commands import jsonl, parse, sh, start

POST = {"text": "good morning to all of you", "lang": "en", "lang_confidence": None}


@pytest.fixture(scope="module")
def big(tmp_path_factory):
    path = tmp_path_factory.mktemp("big") / "posts.jsonl"
    lines = (
        jsonl([{"id": n, "text": f"buenos días a todos {n}"}]) if n % 50_000 else "bad\n"
        for n in range(300_000)
    )
    path.write_text("".join(lines))
    return path


def interrupt(command, how):
    with start(command) as process:
        while not list(Path().glob(".*.resume")):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(how)
        return process.wait()


@pytest.mark.parametrize(
    ("how", "name", "jobs"),
    [
        (signal.SIGKILL, "out.jsonl", 1),
        (signal.SIGTERM, "out.jsonl.gz", 2),
        (signal.SIGINT, "out.jsonl", 1),
    ],
)
def test_an_interrupted_run_keeps_the_old_file_and_resumes_to_the_same_bytes(big, how, name, jobs):
    Path(name).write_text("old")
    command = f"geotk split-lang {big} -j {jobs} --rejects bad -o {name}"
    assert interrupt(command, how) in (-how, 128 + how)
    assert Path(name).read_text() == "old" and not Path("bad").exists()
    resumed = sh(f"{command} --resume", status=3).err
    assert "resuming after" in resumed and "300,000 in, 299,994 out, 6 rejected" in resumed
    sh(f"geotk split-lang {big} -o whole-{name}", status=3)
    assert Path(name).read_bytes() == Path(f"whole-{name}").read_bytes()
    assert Path("bad").read_text() == "bad\n" * 6 and not list(Path().glob(".*"))


def test_resume_refuses_changed_settings_or_input(big):
    sh(f"cp {big} in.jsonl")
    interrupt("geotk split-lang in.jsonl -o out.jsonl", signal.SIGKILL)
    assert (
        "settings have changed"
        in sh("geotk split-lang in.jsonl -o out.jsonl --resume --only es", status=1).err
    )
    sh("echo >> in.jsonl")
    assert (
        "input has changed" in sh("geotk split-lang in.jsonl -o out.jsonl --resume", status=1).err
    )
    assert not Path("out.jsonl").exists()


def test_a_full_disk_fails_and_keeps_the_old_files(big, example):
    Path("out.jsonl").write_text("old")
    assert (
        "out.jsonl: File too large"
        in sh(f"ulimit -f 100; geotk split-lang {big} -o out.jsonl", status=1).err
    )
    assert "No space left" in sh("geotk split-lang > /dev/full", [POST], status=1).err
    sh(
        f"cp {example}/nb.geotk m.geotk; ulimit -f 1; geotk train --model m.geotk {example}/train.jsonl",
        status=1,
    )
    assert Path("out.jsonl").read_text() == "old"
    assert Path("m.geotk").read_bytes() == (example / "nb.geotk").read_bytes()


def test_output_onto_an_input_a_symlink_a_pipe_and_stdout():
    Path("data.jsonl").write_text(jsonl([{"text": POST["text"], "lang": "EN"}]))
    Path("data.jsonl").chmod(0o600)
    Path("link.jsonl").symlink_to("data.jsonl")
    sh("geotk split-lang data.jsonl -o link.jsonl")
    assert Path("link.jsonl").is_symlink() and parse(Path("data.jsonl").read_text()) == [POST]
    assert Path("data.jsonl").stat().st_mode & 0o777 == 0o600
    os.mkfifo("fifo")
    assert sh("geotk split-lang data.jsonl -o fifo & cat fifo").records == [POST]
    sh("echo '{}' > log; geotk split-lang data.jsonl -o /dev/stdout >> log")
    assert parse(Path("log").read_text()) == [{}, POST]
    assert (
        "would be overwritten"
        in sh("geotk split-lang data.jsonl --rejects link.jsonl", status=2).err
    )


def test_two_runs_cannot_write_one_file():
    with start("geotk split-lang -o out.jsonl") as first:
        while not Path(".out.jsonl.part").exists():
            time.sleep(0.01)
        assert "another run" in sh("geotk split-lang -o out.jsonl", [POST], status=1).err
        first.communicate(jsonl([POST, POST]).encode())
    assert parse(Path("out.jsonl").read_text()) == [POST, POST]


def test_an_empty_compressed_output_is_a_sound_file():
    sh("geotk split-lang -o out.jsonl.gz")
    assert (
        Path("out.jsonl.gz").stat().st_size
        and gzip.decompress(Path("out.jsonl.gz").read_bytes()) == b""
    )


def test_a_lang_value_cannot_leave_the_out_dir():
    posts = [POST | {"lang": lang} for lang in ("../../evil", "/tmp/evil", "zh-CN", "en-../x")]
    sh("geotk split-lang --out-dir by/lang", posts)
    assert sorted(map(str, Path().rglob("*.*"))) == ["by/lang/en.jsonl", "by/lang/zh.jsonl"]
    assert parse(Path("by/lang/en.jsonl").read_text())[0]["source_lang"] == "../../evil"


def test_text_in_csv_cannot_become_a_formula():
    ids = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"]
    done = sh(
        "geotk geoparse --format csv",
        [{"id": i, "text": "Snow in Chicago.", "lang": "en"} for i in ids],
    )
    rows = list(csv.DictReader(done.out.splitlines()))
    assert [row["id"] for row in rows] == [f"'{i}" for i in ids]
    assert rows[0]["lon"].startswith("-87.")
