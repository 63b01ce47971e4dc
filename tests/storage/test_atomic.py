from pathlib import Path

import pytest
from commands import sh

from geotk.errors import GeotkError
from geotk.storage.atomic import replacing


def test_what_a_killed_job_left_is_removed_but_not_a_living_job_s_work():
    Path("job.py").write_text(
        "import os, pathlib\nfrom geotk.storage.atomic import replacing\n"
        "with replacing(pathlib.Path('killed')) as draft:\n    draft.touch(); os._exit(0)"
    )
    sh("python job.py; rm job.py")
    assert len(list(Path().iterdir())) == 1
    with replacing(Path("outer")) as outer:
        outer.write_text("outer")
        with replacing(Path("inner")) as inner:
            inner.write_text("inner")
        with pytest.raises(GeotkError, match="another run"), replacing(Path("outer")):
            pass
    assert sorted(path.read_text() for path in Path().iterdir()) == ["inner", "outer"]


@pytest.mark.parametrize(("private", "mode"), [(False, 0o664), (True, 0o600)])
def test_permissions_are_kept_unless_the_file_is_private(private, mode):
    Path("file").touch()
    Path("file").chmod(0o664)
    with replacing(Path("file"), private) as draft:
        draft.write_text("new")
    assert Path("file").stat().st_mode & 0o777 == mode
