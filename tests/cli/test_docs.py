import re
from pathlib import Path

import pytest
from commands import EXAMPLES, ROOT, sh

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if "```sh\n" in p.read_text() and p.stem != "library"],
    ids=lambda p: p.name,
)
def test_the_commands_in_sh_blocks_run(page):
    Path("examples").symlink_to(EXAMPLES)
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)
    assert sh("set -e\n" + "".join(blocks) + "echo finished").out.endswith("finished\n")


def test_the_python_blocks_run():
    Path("examples").symlink_to(EXAMPLES)
    page = (ROOT / "docs/library.md").read_text()
    Path("page.py").write_text("".join(re.findall(r"```python\n(.*?)```", page, re.S)))
    setup = "".join(re.findall(r"```sh\n(.*?)```", page, re.S))
    assert "Perth" in sh(f"set -e\n{setup}python page.py").out


def test_the_readme_shows_what_its_example_prints():
    command, shown = re.search(
        r"```sh\n(.*?)```\n```text\n(.*?)```", PAGES[0].read_text(), re.S
    ).groups()

    def words(text):
        return re.sub(r"\b0\.\d+|─+", "", text).split()  # Confidence varies with the processor.

    assert words(sh(command).out) == words(shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
