"""How fast each input format is read: `split-lang` on records whose language is given.

Run in a scratch folder: python speed_input.py
"""

import csv
import json
from html import escape
from itertools import batched
from pathlib import Path

from running import BENCH, header, row
from timing import timed

COPIES = 100
PAGES = 200
POSTS_IN_A_PAGE = 40


def write_samples() -> dict[str, tuple[str, int]]:
    """For each format, the pipe that reads its sample, and the records in that."""
    lines = (BENCH.parent / "examples" / "posts.jsonl").read_bytes().splitlines()
    posts = [json.loads(line) | {"lang": "en"} for line in lines] * COPIES
    Path("posts.jsonl").write_text("".join(json.dumps(post) + "\n" for post in posts))
    Path("posts.json").write_text(json.dumps(posts))
    with Path("posts.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, sorted(set().union(*posts)))
        table.writeheader()
        table.writerows(posts)
    texts = [escape(post["text"]) for post in posts[: PAGES * POSTS_IN_A_PAGE]]
    items = "".join(f"<item><description>{text}</description></item>" for text in texts)
    Path("posts.rss").write_text(f'<rss version="2.0"><channel>{items}</channel></rss>')
    Path("pages").mkdir(exist_ok=True)
    for number, page in enumerate(batched(texts, POSTS_IN_A_PAGE, strict=True)):
        article = "".join(f"<p>{text}</p>" for text in page)
        Path(f"pages/{number}.html").write_text(f"<html><body><article>{article}</article>")
    return {
        "JSON lines, in a pipe": ("cat posts.jsonl | geotk split-lang", len(posts)),
        "JSON array": ("geotk split-lang posts.json", len(posts)),
        "CSV": ("geotk split-lang posts.csv", len(posts)),
        "RSS, with language identification": ("geotk split-lang posts.rss", len(texts)),
        "HTML pages, likewise": ("geotk split-lang pages", PAGES),
    }


if __name__ == "__main__":
    header("Input", "Records", "Seconds", "Records a second")
    for name, (pipe, count) in write_samples().items():
        seconds = timed(pipe).seconds
        row(name, f"{count:,}", f"{seconds:.1f}", f"{count / seconds:,.0f}")
