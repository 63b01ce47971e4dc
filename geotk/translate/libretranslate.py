"""A LibreTranslate server."""

from functools import cached_property
from typing import Any, ClassVar

import httpx

from geotk.errors import GeotkError
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.translate.service import BadLanguage, BadRequest, Service
from geotk.translate.translator import Translation


class LibreTranslate(Service):
    name = "libretranslate"
    default_url = "http://127.0.0.1:5000"
    needs_key = False
    max_items = 32
    max_chars = 10_000
    max_text_chars = 2_000
    codes: ClassVar = {"no": "nb"}

    def items_per_request(self, lang: str) -> int:
        """Asked to identify the language, the server picks one for the whole list."""
        return 1 if lang == UNDETERMINED else self.max_items

    def request(self, texts: list[str], lang: str | None) -> httpx.Request:
        if lang and self._languages and language_code(lang) not in self._languages:
            raise BadLanguage(f"the server does not translate {lang} into English")
        body = {"q": texts, "source": lang or "auto", "target": "en", "format": "text"}
        return self.post("/translate", json=body | ({"api_key": self.key} if self.key else {}))

    @cached_property
    def _languages(self) -> set[str | None]:
        """Errors are localised and all have status 400, so the server's own list must tell."""
        try:
            listed = httpx.get(f"{self.url}/languages", timeout=4).raise_for_status().json()
            return {language_code(item["code"]) for item in listed if "en" in item["targets"]}
        except httpx.HTTPError, ValueError, LookupError, TypeError:
            return set()

    def parse(self, texts: list[str], reply: Any) -> list[Translation]:
        if not isinstance(translated := reply["translatedText"], list):
            raise TypeError("translatedText is not a list")
        return [Translation(text, self.name) for text in translated]

    def refusal(self, status: int, reply: Any) -> Exception:
        message = str(reply["error"])
        if status in (400, 413) and "API key" not in message:
            return BadRequest(message)
        return GeotkError(f"{message}; check GEOTK_LIBRETRANSLATE_KEY")
