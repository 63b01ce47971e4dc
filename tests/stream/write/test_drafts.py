import gzip
import os
import time
from pathlib import Path

import pytest
from commands import EXAMPLES, jsonl, parse, sh, start

POST = {"text": "good morning to all of you", "lang": "en", "lang_confidence": None}


def test_a_full_disk_fails_and_keeps_the_old_files(example):
    big = EXAMPLES / "posts.jsonl"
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


@pytest.mark.parametrize("size", [10, 3000])
def test_a_full_temporary_folder_is_named(size):
    done = sh(
        "ulimit -f 1; geotk split-lang --format csv", [POST | {"id": "a" * 200}] * size, status=1
    )
    assert done.err.count("\n") == 1 and "set TMPDIR" in done.err


@pytest.mark.parametrize("given", ["f.jsonl", "< f.jsonl"])
def test_an_input_is_not_replaced_at_the_cost_of_its_rejected_records(given):
    Path("f.jsonl").write_text(before := jsonl([POST]) + "{cut\n")
    assert "--rejects FILE" in sh(f"geotk split-lang {given} -o f.jsonl", status=1).err
    assert [path.read_text() for path in Path().iterdir()] == [before]
    sh(f"geotk split-lang {given} -o f.jsonl --rejects bad", status=3)
    assert (parse(Path("f.jsonl").read_text()), Path("bad").read_text()) == ([POST], "{cut\n")


@pytest.mark.parametrize(
    "command",
    ["home-city -o out.jsonl", "split-lang --only es -o out.jsonl", "home-city -o out.csv"],
)
def test_a_run_that_drops_every_record_keeps_a_full_file(command):
    target = Path(command.split()[-1])
    target.write_text("precious")
    done = sh(f"geotk {command}", [POST | {"user": "ann"}], status=1)
    assert "nothing was left to write" in done.err and target.read_text() == "precious"


def test_a_file_that_an_option_reads_is_not_overwritten(example):
    sh(f"cp {example}/nb.geotk m.geotk; geotk predict --model m.geotk -o m.geotk", status=2)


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
    sh("geotk split-lang -o out.jsonl.gz && geotk split-lang -o out.jsonl.gz")
    assert (
        Path("out.jsonl.gz").stat().st_size
        and gzip.decompress(Path("out.jsonl.gz").read_bytes()) == b""
    )


def test_a_lang_value_cannot_leave_the_out_dir():
    posts = [POST | {"lang": lang} for lang in ("../../evil", "/tmp/evil", "zh-CN", "en-../x")]
    sh("geotk split-lang --out-dir by/lang", posts)
    assert sorted(map(str, Path().rglob("*.*"))) == ["by/lang/en.jsonl", "by/lang/zh.jsonl"]
    assert parse(Path("by/lang/en.jsonl").read_text())[0]["source_lang"] == "../../evil"


@pytest.mark.parametrize("folder", ["in/parts", "in"])
def test_an_out_dir_holds_this_run_s_files_and_the_user_s_own(folder):
    Path(folder).mkdir(parents=True)
    Path(folder, "it.jsonl").write_text("")
    command = f"geotk split-lang in --out-dir {folder}"
    for second in ("es", "de"):
        Path("in/posts.jsonl").write_text(jsonl([POST, POST | {"lang": second}]))
        assert "2 in, 2 out" in sh(command).err
    Path("in/posts.jsonl").write_text("")
    assert "left as it is" in sh(command, status=1).err
    names = {path.stem for path in Path(folder).iterdir()} - {"posts"}
    assert names == {"de", "en", "it"} and parse(Path(folder, "en.jsonl").read_text()) == [POST]
