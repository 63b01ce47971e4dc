"""A LibreTranslate server."""

import html
import re
from functools import cached_property
from typing import Any

import httpx

from geotk.errors import GeotkError
from geotk.text.addresses import EMAIL, HANDLE, URL
from geotk.text.language_codes import UNDETERMINED
from geotk.text.varieties import closest
from geotk.translate.argos_packages import PUBLIC_CODES
from geotk.translate.services.service import BadLanguage, BadRequest, Busy, Service
from geotk.translate.translator import Translation

_WORD = re.compile(rf"{URL}|{EMAIL}|{HANDLE}|#\w+|&\w+;|(?P<word>[^\W\d_]+)")
_METERING_S = 60.0


class LibreTranslate(Service):
    name = "libretranslate"
    default_url = "http://127.0.0.1:5000"
    needs_key = False
    max_items = 32
    max_chars = 10_000
    max_text_chars = 2_000

    def items_per_request(self, lang: str) -> int:
        """Asked to identify the language, the server picks one for the whole list."""
        return 1 if lang == UNDETERMINED else self.max_items

    def code(self, variety: str) -> str:
        if self._languages is None:  # The server's models are Argos's, and it takes their codes.
            return closest(variety, PUBLIC_CODES) or super().code(variety)
        if code := closest(variety, self._languages):
            return code
        raise BadLanguage(f"the server does not translate {variety} into English")

    @cached_property
    def _languages(self) -> list[str] | None:
        """Errors are localised and all have status 400, so the server's own list must tell."""
        try:
            listed = httpx.get(f"{self.url}/languages", timeout=4).raise_for_status().json()
            return [item["code"] for item in listed if "en" in item["targets"]]
        except httpx.HTTPError, ValueError, LookupError, TypeError:
            return None

    def request(self, texts: list[str], lang: str | None) -> httpx.Request:
        sent = [_escaped(_in_mixed_case(text)) for text in texts]
        body = {"q": sent, "source": lang or "auto", "target": "en", "format": "text"}
        return self.post("/translate", json=body | ({"api_key": self.key} if self.key else {}))

    def parse(self, texts: list[str], reply: Any) -> list[Translation]:
        if not isinstance(translated := reply["translatedText"], list):
            raise TypeError("translatedText is not a list")
        return [Translation(text, self.name) for text in translated]

    def server_fault(self, status: int, wait_s: float | None) -> Exception:
        if status == 500:  # One text that the model fails on is enough, on a server that is well.
            return BadRequest("the server failed on this text (HTTP 500)")
        if status == 429:
            # Repeated 429s earn a ban. Each text counts as a request, so fewer may get through.
            wait_s = _METERING_S if wait_s is None else wait_s
            return Busy("the server kept answering HTTP 429", wait_s, tries=2, fewer_may_pass=True)
        return super().server_fault(status, wait_s)

    def refusal(self, status: int, reply: Any) -> Exception:
        message = str(reply["error"])
        if status in (400, 413) and "API key" not in message:
            return BadRequest(message)
        return GeotkError(f"{message}; check GEOTK_LIBRETRANSLATE_KEY")


def _in_mixed_case(text: str) -> str:
    """The server gives the case of an all-lower or all-upper text to its output, hiding names."""
    if text.isupper():
        text = _WORD.sub(lambda found: found[0].lower() if found["word"] else found[0], text)
    elif not text.islower():
        return text
    for found in _WORD.finditer(text):
        if found["word"] and found[0].islower():
            return text[: found.start()] + found[0].capitalize() + text[found.end() :]
    return text


def _escaped(text: str) -> str:
    """The server unescapes its output as HTML, which would turn a URL's &copy=1 into ©=1."""
    return text if html.unescape(text) == text else text.replace("&", "&amp;")
