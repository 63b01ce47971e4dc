import os
import signal
import time
from pathlib import Path

import pytest
from commands import EXAMPLES, jsonl, parse, sh, start


@pytest.fixture(scope="module")
def big(tmp_path_factory):
    path = tmp_path_factory.mktemp("big") / "posts.jsonl"
    lines = (
        jsonl([{"id": n, "text": f"buenos días a todos {n}"}]) if n % 50_000 else "bad\n"
        for n in range(150_000)
    )
    path.write_text("".join(lines))
    return path


def interrupt(command, how=signal.SIGKILL):
    with start(command) as process:
        while not list(Path().glob(".*.resume")):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(how)
        return process.wait()


@pytest.mark.parametrize(
    ("how", "name", "jobs"),
    [
        (signal.SIGKILL, "out.jsonl", 2),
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
    assert "resuming after" in resumed and "150,000 in, 149,997 out, 3 rejected" in resumed
    sh(f"geotk split-lang {big} -o whole-{name}", status=3)
    # ISA-L does not always pack the same bytes alike.
    assert sh(f"zcat -f {name} | cksum").out == sh(f"zcat -f whole-{name} | cksum").out
    assert Path("bad").read_text() == "bad\n" * 3 and not list(Path().glob(".*"))


def test_a_resume_that_is_refused_keeps_the_saved_work(big):
    sh(f"cp {big} in.jsonl")
    interrupt("geotk split-lang in.jsonl -o out.jsonl")
    saved = {path: path.read_bytes() for path in Path().glob(".out.*")}
    again = "-o out.jsonl --resume"
    assert "settings have" in sh(f"geotk split-lang in.jsonl {again} --only es", status=1).err
    assert "not a pipe" in sh(f"geotk split-lang {again}", status=2).err
    assert "per-record" in sh(f"geotk home-city in.jsonl {again}", status=2).err
    sh("echo >> in.jsonl")
    assert "input has changed" in sh(f"geotk split-lang in.jsonl {again}", status=1).err
    assert {path: path.read_bytes() for path in Path().glob(".out.*")} == saved
    assert not Path("out.jsonl").exists()


def test_predict_resumes_with_the_same_model_alone(example):
    users = parse((example / "users.jsonl").read_text())
    Path("in.jsonl").write_text(jsonl(user | {"pad": "a" * 2000} for user in users * 40))
    sh(f"cp {example}/nb.geotk m.geotk")
    command = "geotk predict -j 1 --model m.geotk in.jsonl"
    interrupt(f"{command} -o out.jsonl")
    changed = Path("m.geotk").stat().st_mtime_ns
    os.utime("m.geotk", ns=(0, 0))
    assert "m.geotk has changed" in sh(f"{command} -o out.jsonl --resume", status=1).err
    os.utime("m.geotk", ns=(changed, changed))
    assert "resuming after" in sh(f"{command} -o out.jsonl --resume").err
    assert Path("out.jsonl").read_text() == sh(command).out


def test_answers_from_two_gazetteers_are_not_mixed():
    Path("in.jsonl").write_text(jsonl([{"text": "Snow in Oslo. " * 20, "lang": "en"}] * 20_000))
    command = "geotk geoparse --fast -j 1 in.jsonl -o out.jsonl"
    interrupt(command)
    sh(f"geotk gazetteer import {EXAMPLES}/sites.csv")
    assert "gazetteer has changed" in sh(f"{command} --resume", status=1).err
