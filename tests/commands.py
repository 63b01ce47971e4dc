"""Running the installed command as a user would."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SHARED = ROOT.parent / "shared" / "data"
BIN = Path(sys.executable).parent


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parse(text):
    return [json.loads(line) for line in text.split("\n") if line]


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return parse(self.out)


def environment(**extra):
    return os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | extra


def sh(script, records=(), status=0, stdin=None, **env):
    """Run a pipeline in bash with pipefail, and require its exit status unless that is None."""
    data = jsonl(records).encode() if stdin is None else stdin
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", script],
        input=data,
        capture_output=True,
        env=environment(**env),
        timeout=900,
    )
    finished = Finished(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode())
    assert "Traceback" not in finished.err and "unexpected " not in finished.err.replace(
        "unexpected reply", ""
    )
    assert status is None or finished.status == status, finished.err
    return finished


def start(script, **env):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A test run in the background ignores SIGINT, and its children would too.
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = ["bash", "-c", f"exec {script}"]
    return subprocess.Popen(command, env=environment(**env), preexec_fn=interruptible, **pipes)


def texts_of(record):
    return [place["text"] for place in record["places"]]
