"""Running pipelines through the installed command, and printing Markdown tables."""

import gzip
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    "GEOTK_QUIET": "1",
}


def run(script: str, records: Iterable[dict] = ()) -> list[dict]:
    data = "".join(json.dumps(record) + "\n" for record in records).encode()
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", script],
        input=data,
        stdout=subprocess.PIPE,
        env=ENVIRONMENT,
        check=True,
    )
    return [json.loads(line) for line in done.stdout.split(b"\n") if line]


def generated_posts(size: int) -> Path:
    """A file of this many posts in the working folder, made if it is not there."""
    path = Path(f"posts-{size}.jsonl")
    if not path.exists():
        run(f"python '{BENCH}/generated_posts.py' {size} > {path}.part && mv {path}.part {path}")
    return path


def read(path: Path) -> list[dict]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def row(*cells: object) -> None:
    shown = (
        f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else cell for cell in cells
    )
    print("|", " | ".join(map(str, shown)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")


def main(sections: dict[str, Callable[[Path], None]]) -> None:
    """Arguments: the folder of corpora, then the sections to run; by default all."""
    data, *chosen = sys.argv[1:]
    if not Path(data).is_dir():
        sys.exit(f"{data} is not there; name the folder of corpora with SHARED=...")
    for wanted in chosen or sections:
        if not (names := [name for name in sections if wanted in (name, name.partition(".")[0])]):
            sys.exit(f"{wanted} is none of {', '.join(sections)}")
        for name in names:
            sections[name](Path(data).resolve())
