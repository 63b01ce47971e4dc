import re
from pathlib import Path

import pytest
from commands import EXAMPLES, ROOT, sh

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```sh\n" in p.read_text()], ids=lambda p: p.name
)
def test_the_commands_in_sh_blocks_run(page):
    Path("examples").symlink_to(EXAMPLES)
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)
    assert sh("set -e\n" + "".join(blocks)).out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
