"""Running the installed command as a user would."""

import fcntl
import json
import os
import re
import select
import shutil
import signal
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SHARED = ROOT.parent / "shared" / "data"
BIN = Path(sys.executable).parent


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parse(text):
    return [json.loads(line) for line in text.split("\n") if line]


def is_readable(file):
    """Waits for it. select() cannot, once this process has mapped a thousand files."""
    poll = select.poll()
    poll.register(file, select.POLLIN)
    return bool(poll.poll(120_000))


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
    assert not re.search("Traceback|unexpected (?!reply)", finished.err), finished.err
    assert status is None or finished.status == status, finished.err
    return finished


def start(script, **env):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A test run in the background ignores SIGINT, and its children would too.
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = ["bash", "-c", f"exec {script}"]
    return subprocess.Popen(command, env=environment(**env), preexec_fn=interruptible, **pipes)


def starting_with(code):
    """The variable that makes every Python process of a command run this code first."""
    Path("startup").mkdir(exist_ok=True)
    Path("startup/sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(Path("startup").resolve())}


def texts_of(record):
    return [place["text"] for place in record["places"]]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"{', '.join(missing)} not installed")


class Terminal:
    """A command in a pseudo-terminal, to read from and type at."""

    def __init__(self, script, **env):
        self._leader, follower = os.openpty()
        fcntl.ioctl(follower, termios.TIOCSWINSZ, struct.pack("4H", 40, 160, 0, 0))
        self.process = subprocess.Popen(
            ["bash", "-c", script],
            env=environment(**{"TERM": "xterm", "COLUMNS": "160", "NO_COLOR": ""} | env),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **dict.fromkeys(("stdin", "stdout", "stderr"), follower),
        )
        os.close(follower)

    def type(self, keys):
        os.write(self._leader, keys.encode())

    def read(self, until=None):
        """What is shown up to a text, or to the end."""
        shown = b""
        with suppress(OSError):
            while not (until and until.encode() in shown) and is_readable(self._leader):
                shown += os.read(self._leader, 2**16)
        return shown.decode()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._leader)
