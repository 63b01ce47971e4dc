"""Time `geotk gazetteer import` on generated dumps the size of GeoNames' own.

python bench/gazetteer_import.py [PLACES]
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from geotk.gazetteer.lookup import embedded_path
from geotk.library.environment import this_host

SYLLABLES = [a + b for a in "bcdfghjklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "ér")]
FEATURES = ["P\tPPL"] * 4 + ["H\tSTM", "H\tLK", "T\tMT", "S\tSCH", "S\tFRM", "A\tADM3"]
NAMES_PER_PLACE = 1.35  # As in alternateNamesV2.


def write_dumps(folder: Path, places: int) -> None:
    rng = random.Random(0)

    def name() -> str:
        return "".join(rng.choices(SYLLABLES, k=4)).title()

    with (folder / "allCountries.txt").open("w") as file:
        for number in range(1, places + 1):
            others = f"{name()},{name()} Creek" if number % 2 else ""
            point = f"{rng.uniform(-60, 70):.5f}\t{rng.uniform(-180, 180):.5f}"
            codes = f"{FEATURES[number % 10]}\tDE\t\t{number % 16 + 1:02}\t00\t\t"
            file.write(f"{number}\t{name()}\t\t{others}\t{point}\t{codes}\t0\t\t9\tUTC\t2020\n")
    with (folder / "alternateNamesV2.txt").open("w") as file:
        for number in range(int(places * NAMES_PER_PLACE)):
            file.write(f"{number}\t{int(number / NAMES_PER_PLACE) + 1}\tde\t{name()}\t\t\t\t\t\t\n")


def main(places: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "gazetteer").symlink_to(embedded_path(this_host()).parent)
        write_dumps(folder, places)
        started = time.monotonic()
        command = ["gazetteer", "import", "allCountries.txt", "alternateNamesV2.txt"]
        env = os.environ | {"GEOTK_HOME": scratch}
        subprocess.run([sys.executable, "-m", "geotk", *command], cwd=folder, env=env, check=True)
        peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        size_gb = (folder / "imported/allCountries.sqlite").stat().st_size / 1e9
        print(f"{time.monotonic() - started:.0f} s, peak {peak_mb:.0f} MB, index {size_gb:.1f} GB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 12_000_000)
