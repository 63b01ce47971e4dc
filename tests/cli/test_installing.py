"""geotk installed outside the checkout by the README's own line, and the Makefile's first step."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from commands import EXAMPLES, ROOT, sh, texts_of

LEFT_OUT = re.findall(r"^\w+", (ROOT / "excludes.txt").read_text(), re.M)


def install_line(source):
    """The README's line, with its last word, which says what to install, replaced."""
    (line,) = re.findall(r"^.*uv tool install .*", (ROOT / "README.md").read_text(), re.M)
    return f"{line.partition('#')[0].rsplit(maxsplit=1)[0]} {shlex.quote(source)}"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_both_pipelines_run_from_a_light_install(source, tmp_path):
    if source == "wheel":
        sh(f"uv build -q --wheel --out-dir dist {ROOT}")
        (wanted,) = map(str, Path("dist").glob("*.whl"))
    elif (ROOT / ".git").exists():
        wanted = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    sh(install_line(wanted), UV_TOOL_DIR=f"{tmp_path}/tools", UV_TOOL_BIN_DIR=f"{tmp_path}/bin")
    (packages,) = Path("tools/geotk/lib").glob("*/site-packages")
    assert len(LEFT_OUT) == 4 and not [name for name in LEFT_OUT if (packages / name).exists()]
    assert int(sh("du -s --block-size=MB tools").out.partition("MB")[0]) < 800
    shipped = sh(f"cd {ROOT}/geotk && find . -type f -not -name '*.py*'").out.split()
    assert len(shipped) > 3 and all((packages / "geotk" / name).is_file() for name in shipped)

    path = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "PYTHONPATH": ""}
    (record,) = sh("geotk geoparse --text 'Рейсы из Казани отменили.' | tee places", **path).records
    assert texts_of(record) == ["Казани"]
    sh(
        f"""set -e
        geotk split-lang {EXAMPLES}/posts.jsonl | geotk home-city > users
        geotk holdout --part train users | geotk train --model model
        geotk holdout --part test users | geotk predict --model model > predicted
        geotk report places predicted -o report.html""",
        **path,
    )
    assert sh("geotk evaluate predicted", **path).records[0]["acc"] > 0.7
    assert "Казани" in Path("report.html").read_text()
    refused = sh("geotk align --method match", [{"src": ["a"], "tgt": ["a"]}], status=1, **path)
    assert f"uv pip install --python {tmp_path}/tools/geotk/bin/python" in refused.err


def test_make_says_what_to_install_where_the_python_is_missing(tmp_path):
    done = sh(f"make -s -C {ROOT} demo VENV={tmp_path}/env PYTHON=python-absent", status=2)
    assert f"needs Python {sys.version_info.major}.{sys.version_info.minor}" in done.err
    assert not list(tmp_path.iterdir())
