"""Work on several cores, and on a real Dask cluster, gives what one process does."""

import json
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from commands import EXAMPLES, jsonl, parse, sh, start, starting_with
from distributed import Client

from geotk.stream.ordering import in_order


@pytest.fixture
def posts():
    """Several batches, with a bad record in one."""
    records = parse((EXAMPLES / "posts.jsonl").read_text())
    copies = [jsonl(r | {"user": f"{r['user']}-{copy}"} for r in records) for copy in range(14)]
    Path("posts.jsonl").write_text("".join([*copies[:9], "not json\n", *copies[9:]]))


@pytest.fixture
def cluster():
    """A scheduler's address, its two workers' processes and its own."""
    local = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    with ExitStack() as stack:

        def run(script):
            process = stack.enter_context(start(f"{script} > /dev/null 2>&1"))
            stack.callback(process.kill)
            return process

        scheduler = run(f"dask scheduler {local} --port 0 --scheduler-file scheduler.json")
        worker = f"dask worker {local} --scheduler-file scheduler.json --no-nanny --nthreads 2"
        workers = [run(worker), run(worker)]
        with Client(scheduler_file="scheduler.json", timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(Path("scheduler.json").read_text())["address"], workers, scheduler


@pytest.fixture
def forks():
    """Variables for a command whose default start method is forkserver, and its forks so far."""
    variables = starting_with(
        "import multiprocessing, os\n"
        "multiprocessing.set_start_method('forkserver')\n"
        "os.register_at_fork(before=lambda: print(file=open('forks', 'a'), flush=True))"
    )
    Path("forks").touch()
    return variables, lambda: Path("forks").read_text().count("\n")


def test_only_a_large_input_gets_workers_unasked_and_the_output_is_the_same(posts, forks):
    variables, count = forks
    command = "geotk split-lang posts.jsonl"
    alone = sh(command, status=3, GEOTK_JOBS="1", **variables)
    sh(f"geotk split-lang {EXAMPLES}/news.jsonl", GEOTK_THREADS="3", **variables)
    assert count() == 0
    spread = sh(command, status=3, GEOTK_THREADS="3", **variables)
    assert count() == 3
    assert (spread.out, spread.err) == (alone.out, alone.err) and len(alone.records) == 19_600
    users = [sh(f"geotk home-city -j {jobs}", stdin=alone.out.encode()).out for jobs in (1, 3)]
    assert users[0] == users[1] != ""


def test_a_script_with_no_main_guard_runs_once(forks):
    Path("script.py").write_text(
        """import geotk, json
print("started")
texts = ["Snow fell in Oslo on Monday."] * 3000
print(sum(map(len, geotk.Geoparser(fast=True, lang="en").parse_many(texts))))
from sklearn.model_selection import cross_val_score
users = [json.loads(line) for line in open("users.jsonl", encoding="utf-8")]
homes = [user["city"]["id"] for user in users]
print(len(cross_val_score(geotk.UserLocator(method="majority"), users, homes, cv=2, n_jobs=2, error_score="raise")))"""
    )
    sh(f"geotk home-city {EXAMPLES}/posts.jsonl -o users.jsonl")
    assert sh("python script.py", **forks[0]).out == "started\n3000\n2\n"


def test_dask_s_own_worker_processes_may_come_from_a_fork_server(forks):
    local = (
        "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --scheduler-file s.json"
    )
    variables = forks[0] | {"DASK_DISTRIBUTED__WORKER__MULTIPROCESSING_METHOD": "forkserver"}
    with ExitStack() as stack:
        for script in (f"dask scheduler {local} --port 0", f"dask worker {local} --nthreads 1"):
            process = stack.enter_context(start(f"{script} > /dev/null 2>&1", **variables))
            stack.callback(process.wait)
            stack.callback(process.terminate)
        with Client(scheduler_file="s.json", timeout=120) as client:
            command = f"geotk split-lang {EXAMPLES}/news.jsonl --redetect"
            done = sh(f"{command} --scheduler {client.scheduler.address}", **variables)
            assert list(client.run(lambda: "geotk" in __import__("sys").modules).values()) == [True]
    assert done.records == sh(command).records != []


def test_work_in_flight_is_bounded_and_order_is_kept():
    submitted = []

    class Done:
        def __init__(self, item):
            submitted.append(item)
            self.result = lambda: item

    for expected, found in enumerate(in_order(Done, iter(range(200)), 4)):
        time.sleep(0.001)
        assert found == expected and len(submitted) <= expected + 6


def test_a_cluster_gives_the_same_output_when_a_worker_is_killed(posts, cluster):
    address, workers, _ = cluster
    expected = sh("geotk split-lang posts.jsonl", status=3)
    with start(f"geotk split-lang posts.jsonl --scheduler {address}") as process:
        first = process.stdout.read(1000)  # The rest now waits on this pipe.
        workers[0].kill()
        rest, errors = process.stdout.read(), process.stderr.read()
    assert ((first + rest).decode(), errors.decode()) == (expected.out, expected.err)
    assert process.returncode == 3


def test_both_pipelines_run_on_a_cluster_and_leave_nothing_there(cluster):
    def plugins():
        with Client(cluster[0]) as client:
            names = client.run(lambda dask_worker: list(dask_worker.plugins))
        return [sum("geotk" in name for name in own) for own in names.values()]

    with start(f"geotk split-lang --scheduler {cluster[0]}") as killed:
        killed.stdin.write(b'{"text": "a"}\n')
        killed.stdin.flush()
        assert killed.stdout.readline()
        killed.kill()
    assert plugins() == [1, 1]
    script = f"""set -e
        geotk home-city {EXAMPLES}/posts.jsonl -o users.jsonl
        geotk holdout --part train users.jsonl | geotk select-liw | geotk train --model model
        geotk predict --model model users.jsonl | tee predicted.jsonl
        geotk evaluate predicted.jsonl
        geotk align {EXAMPLES}/news.jsonl | geotk geoparse | geotk evaluate"""
    assert sh(script, GEOTK_SCHEDULER=cluster[0]).out == sh(script).out
    done = sh(
        f"geotk geoparse --device cuda --scheduler {cluster[0]}", [{"text": "In Oslo"}], status=1
    )
    assert "GPU" in done.err
    assert plugins() == [0, 0]


def test_a_scheduler_that_is_not_there_is_named():
    done = sh("geotk split-lang --scheduler tcp://127.0.0.1:9 -o out", [{"text": "a"}], status=1)
    assert "no Dask scheduler answers at tcp://127.0.0.1:9" in done.err and not Path("out").exists()


def test_a_lost_scheduler_fails_the_run(cluster):
    with start(f"geotk split-lang --scheduler {cluster[0]}") as process:
        process.stdin.write(b'{"text": "a"}\n')
        process.stdin.flush()
        assert process.stdout.readline()
        cluster[2].kill()
        _, errors = process.communicate(b'{"text": "b"}\n', timeout=120)
    assert process.returncode == 1 and f"{cluster[0]} was lost" in errors.decode()
