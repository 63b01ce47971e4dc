"""From generated posts to predictions, at the paper's size and a tenth of it: `make bench-scale`.

python bench/scale.py FOLDER [POSTS...]

FOLDER needs about 12 GB for 23 million posts, and keeps them for the next run.
"""

import os
import sys
from pathlib import Path

from running import generated_posts, header, row, run
from timing import timed

PAPER_POSTS = 23_000_000
TRAINING, TEST = (f"geotk holdout --part {part} users.jsonl" for part in ("train", "test"))
STEPS = {
    "`split-lang` to `home-city`": "geotk split-lang {posts} | geotk home-city -o users.jsonl",
    "`train --method nb`": f"{TRAINING} | geotk train --force --method nb --model nb.geotk",
    "`predict`, nb": f"{TEST} | geotk predict --model nb.geotk -o nb.jsonl",
    "`train`, blend": f"{TRAINING} | geotk train --force --model blend.geotk",
    "`predict`, blend": f"{TEST} | geotk predict --model blend.geotk -o blend.jsonl",
    "`select-liw`": f"{TRAINING} | geotk select-liw",
}


def measure(size: int) -> None:
    posts = generated_posts(size)
    header(f"{size:,} posts", "Seconds", "Largest stage, MB")
    for name, pipe in STEPS.items():
        timing = timed(pipe.format(posts=posts))
        row(name, round(timing.seconds), round(max(timing.stage_peaks_mb)))
    for method in ("nb", "blend"):
        (line,) = run(f"geotk evaluate --averaging micro {method}.jsonl")
        megabytes = Path(f"{method}.geotk").stat().st_size / 1e6
        print(f"{method}: {line['n']:,} test users, accuracy {line['acc']:.3f}, {megabytes:.0f} MB")


if __name__ == "__main__":
    folder, *sizes = sys.argv[1:]
    Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    for size in map(int, sizes or (PAPER_POSTS // 10, PAPER_POSTS)):
        measure(size)
