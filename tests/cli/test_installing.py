"""geotk installed outside the checkout, with the dependencies of the environment under test."""

import site
import sys
import sysconfig
from pathlib import Path

import pytest
from commands import EXAMPLES, ROOT, sh, texts_of

PIP = f"{sys.executable} -m pip -q --disable-pip-version-check"
BUILD = "--no-deps --no-build-isolation --no-index"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_both_pipelines_run_from_an_installed_copy(source, tmp_path):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    wanted = ROOT if source == "wheel" else f"git+{ROOT.as_uri()}"
    sh(f"set -e; {PIP} wheel {BUILD} -w dist {wanted}; python -m venv --without-pip env")
    sh(f"{PIP} --python env/bin/python install --no-deps --no-index dist/geotk-*.whl")
    packages = Path(sysconfig.get_path("purelib", vars={"base": tmp_path / "env"}))
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    shipped = sh(f"cd {ROOT}/geotk && find . -type f -not -name '*.py*'").out.split()
    assert len(shipped) > 3 and all((packages / "geotk" / name).is_file() for name in shipped)
    path = {"PATH": f"{tmp_path}/env/bin:/usr/bin:/bin"}
    assert sh("python -c 'import geotk; print(geotk.__file__)'", **path).out.startswith(
        str(packages)
    )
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
