"""Microsoft Translator v3.0, with its own alignment."""

import re
from typing import Any, ClassVar

import httpx

from geotk.errors import GeotkError
from geotk.text.spans import Link, Span
from geotk.translate.services.service import BadLanguage, BadRequest, Service, quota_spent
from geotk.translate.translator import Translation

_BAD_LANGUAGE_CODES = (400019, 400023, 400035, 400036)


class Microsoft(Service):
    name = "microsoft"
    default_url = "https://api.cognitive.microsofttranslator.com"
    max_items = 1000
    max_chars = 10_000  # The limit is 50,000, but the free tier meters 33,300 a minute.
    max_text_chars = 5_000
    codes: ClassVar = {
        "zh": "zh-Hans",
        "zh-Hant": "zh-Hant",
        "yue": "yue",
        "sr-Cyrl": "sr-Cyrl",
        "sr-Latn": "sr-Latn",
        "mn": "mn-Cyrl",
        "mn-Mong": "mn-Mong",
        "ku-Latn": "kmr",
        "ku-Arab": "ku",
        "ckb": "ku",
        "pt-PT": "pt-pt",
        "prs": "prs",
        "no": "nb",
        "tl": "fil",
        "lg": "lug",
        "ny": "nya",
        "rn": "run",
        "kok": "gom",
        "hmn": "mww",
    }

    def billable(self, text: str) -> int:
        return len(_code_points(text))

    def request(self, texts: list[str], lang: str | None) -> httpx.Request:
        params = {"api-version": "3.0", "to": "en", "includeAlignment": "true"}
        if lang:
            params["from"] = lang
        headers = {
            "Content-Type": "application/json; charset=UTF-8",
            "Ocp-Apim-Subscription-Key": self.key,
        }
        if region := self.account.region:
            headers["Ocp-Apim-Subscription-Region"] = region
        body = [{"Text": text} for text in texts]
        return self.post("/translate", params=params, headers=headers, json=body)

    def parse(self, texts: list[str], reply: Any) -> list[Translation]:
        translations = []
        for text, item in zip(texts, reply, strict=True):
            first = item["translations"][0]
            projection = (first.get("alignment") or {}).get("proj") or ""
            links = _links(projection, text, first["text"])
            translations.append(Translation(first["text"], self.name, links or None))
        return translations

    def refusal(self, status: int, reply: Any) -> Exception:
        code, message = reply["error"]["code"], str(reply["error"]["message"])
        if status == 403:
            return quota_spent(message)
        if status not in (400, 413):
            return GeotkError(f"{message}; check GEOTK_MICROSOFT_KEY and GEOTK_MICROSOFT_REGION")
        return BadLanguage(message) if code in _BAD_LANGUAGE_CODES else BadRequest(message)


def _code_points(text: str) -> list[int]:
    """For each UTF-16 unit, which the service counts in, the index of its code point."""
    return [index for index, char in enumerate(text) for _ in range(1 + (char > "\uffff"))]


def _links(projection: str, text: str, translation: str) -> list[Link]:
    """Ranges have inclusive ends. One that is out of bounds is left for the aligner to redo."""
    source, target = _code_points(text), _code_points(translation)
    links = []
    for numbers in re.findall(r"(\d+):(\d+)-(\d+):(\d+)", projection):
        first, last, start, end = map(int, numbers)
        if first <= last < len(source) and start <= end < len(target):
            links.append(
                Link(Span(source[first], source[last] + 1), Span(target[start], target[end] + 1))
            )
    return links
