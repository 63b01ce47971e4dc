"""Take the README's picture: the report on examples/headlines.txt.

It needs Chromium, and fonts for Arabic and Chinese.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

from browser import opened, show  # noqa: E402

with tempfile.TemporaryDirectory() as folder, opened("chromium", folder) as browser:
    geotk, page = f"{sys.executable} -m geotk", Path(folder, "map.html")
    script = f"{geotk} geoparse --lines examples/headlines.txt | {geotk} report -o {page}"
    subprocess.run(script, shell=True, check=True, cwd=ROOT)
    show(browser, page)
    browser.find_element("css selector", "figure").screenshot(str(ROOT / "docs/map.png"))
