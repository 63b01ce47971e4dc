"""Google Cloud Translation v2. It gives no alignment, so each word travels in a numbered tag."""

import html
import re
from html.parser import HTMLParser
from typing import Any, ClassVar

import httpx

from geotk.errors import GeotkError
from geotk.text.spans import Link, Span
from geotk.text.words import split_words
from geotk.translate.services.service import BadLanguage, BadRequest, Busy, Service, quota_spent
from geotk.translate.translator import Translation


class Google(Service):
    name = "google"
    default_url = "https://translation.googleapis.com"
    max_items = 128
    max_chars = 25_000  # Markup included; within the 100 KB limit at up to 4 bytes a character.
    max_text_chars = 1_500
    codes: ClassVar = {"zh": "zh-CN", "zh-Hant": "zh-TW", "yue": "zh-TW", "ku-Arab": "ckb"}

    def billable(self, text: str) -> int:
        return len(_tagged(text))

    def request(self, texts: list[str], lang: str | None) -> httpx.Request:
        body = {"q": list(map(_tagged, texts)), "target": "en", "format": "html"}
        return self.post(
            "/language/translate/v2",
            json=body | ({"source": lang} if lang else {}),
            headers={"X-goog-api-key": self.key},
        )

    def parse(self, texts: list[str], reply: Any) -> list[Translation]:
        translations = []
        for text, item in zip(texts, reply["data"]["translations"], strict=True):
            reader = _TagReader(_tokens(text))
            reader.feed(item["translatedText"])
            reader.close()
            translations.append(
                Translation(reader.text.rstrip(" "), self.name, reader.links or None)
            )
        return translations

    def refusal(self, status: int, reply: Any) -> Exception:
        message = str(reply["error"]["message"])
        reasons = " ".join(
            [message, *(e.get("reason", "") for e in reply["error"].get("errors", []))]
        )
        if re.search("rate ?limit", reasons, re.IGNORECASE):
            return Busy(message)
        if status == 403:
            return quota_spent(message)
        if status not in (400, 413) or "key" in reasons.lower():
            return GeotkError(f"{message}; check GEOTK_GOOGLE_KEY")
        return (
            BadLanguage(message)
            if re.search("language|Invalid Value", message)
            else BadRequest(message)
        )


def _tokens(text: str) -> list[Span]:
    """Words, with unspaced runs left whole: a tag around each character would ruin the sense."""
    tokens: list[Span] = []
    for word in split_words(text, Span(0, len(text))):
        if word.form[0].isalnum():
            joined = tokens and tokens[-1].end == word.start
            tokens.append(Span(tokens.pop().start if joined else word.start, word.end))
    return tokens


def _tagged(text: str) -> str:
    parts, position = [], 0
    for number, token in enumerate(_tokens(text)):
        parts.append(html.escape(text[position : token.start]))
        parts.append(f'<span id="{number}">{html.escape(token.of(text))}</span>')
        position = token.end
    return "".join([*parts, html.escape(text[position:])]).replace("\n", "<br>")


class _TagReader(HTMLParser):
    """Reads the translation's plain text, and a link for each tag that came back."""

    def __init__(self, tokens: list[Span]) -> None:
        super().__init__()
        self.text = ""
        self.links: list[Link] = []
        self._tokens = {str(number): token for number, token in enumerate(tokens)}
        self._open: list[tuple[str | None, int]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br":
            self.text += "\n"
        elif tag == "span":
            self._open.append((dict(attrs).get("id"), len(self.text)))

    def handle_endtag(self, tag: str) -> None:
        if tag == "span" and self._open:
            number, start = self._open.pop()
            target = Span(start, len(self.text)).trimmed(self.text)
            if number in self._tokens and target.start < target.end:
                self.links.append(Link(self._tokens[number], target))

    def handle_data(self, data: str) -> None:
        """The service adds spaces around tags."""
        data = re.sub(" +", " ", data)
        self.text += data.lstrip(" ") if self.text[-1:] in ("", " ", "\n") else data
