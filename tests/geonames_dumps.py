"""GeoNames' dump files, and a stand-in for the server that has them."""

import io
import zipfile
from contextlib import contextmanager

from servers import serving

HAMLET = "99000001\tVrellow\tVrellow\tVrellau\t47.5\t11.5\tP\tPPL\tDE\t\t02\t\t\t\t40\t\t600\tEurope/Berlin\t2020-01-01\n"
NAMES = "".join(
    f"1\t{number}\t{lang}\t{name}\t\t\t\t\t\t\n"
    for number, lang, name in [
        (99000001, "ru", "Вреллов"),
        (99000001, "link", "https://example.com"),
        (99000001, "lauc", "09180999"),
        (2867714, "", "Beerburg"),
    ]
)


def zipped(name, text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("readme.txt", "x" * 1000)
        archive.writestr(name, text)
    return buffer.getvalue()


@contextmanager
def serving_dumps():
    """The server's `files` can be changed. At first each of a few countries has the one hamlet."""
    files = {}
    for code in ("DE", "SD", "TD"):
        files[f"/{code}.zip"] = zipped(f"{code}.txt", HAMLET)
        files[f"/alternatenames/{code}.zip"] = zipped(f"{code}.txt", NAMES)

    def answer(request):
        if request.path not in files:
            return 404, b""
        start = int(request.headers.get("range", "bytes=0-")[6:-1])
        return 206 if start else 200, files[request.path][start:]

    with serving(answer) as server:
        server.files = files
        yield server
