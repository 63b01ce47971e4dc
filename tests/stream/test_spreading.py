"""Work on several cores, and on a real Dask cluster, gives what one process does."""

import json
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from commands import EXAMPLES, jsonl, parse, sh, start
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


def test_a_large_input_gets_workers_unasked_and_the_same_output(posts):
    pipe = "geotk split-lang posts.jsonl | geotk home-city"
    alone, spread = sh(pipe, status=3, GEOTK_JOBS="1"), sh(pipe, status=3, GEOTK_THREADS="3")
    assert (spread.out, spread.err) == (alone.out, alone.err) and len(alone.records) > 1000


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
    with start(f"geotk split-lang --scheduler {cluster[0]}") as killed:
        killed.stdin.write(b'{"text": "a"}\n')
        killed.stdin.flush()
        assert killed.stdout.readline()
        killed.kill()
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
    with Client(cluster[0]) as client:
        left = client.run(lambda dask_worker: [n for n in dask_worker.plugins if "geotk" in n])
    assert list(left.values()) == [[], []]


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
