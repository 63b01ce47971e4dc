"""What the HTTP engines share: batches within limits, concurrent requests and back-off."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import httpx

from geotk.errors import GeotkError, UsageError
from geotk.models import retrying
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.text.sentences import cap_length, without_surrogates
from geotk.text.spans import Link, Span
from geotk.translate.translator import EngineSettings, Translation, Untranslatable

_CONCURRENT_REQUESTS = 4
_ATTEMPTS = 9  # With waits doubling from a quarter of a second, this outlasts a per-minute limit.
_CONNECT_ATTEMPTS = 3
_LONGEST_WAIT_S = 90.0

type Result = Translation | Untranslatable


class Refusal(Exception):
    """A reply that is not a translation."""


@dataclass
class Busy(Refusal):
    """Worth another try after a wait: the one given, or else one that doubles each time."""

    cause: str
    wait_s: float | None = None
    tries: int = _ATTEMPTS
    fewer_may_pass: bool = False

    def __str__(self) -> str:
        return self.cause


class BadRequest(Refusal):
    """Something in this batch is too large or is otherwise refused."""


class BadLanguage(Refusal):
    """No text in this language will be translated."""


class Service(ABC):
    name: str
    default_url: str
    needs_key = True
    max_items: int
    max_chars: int
    max_text_chars: int
    codes: ClassVar[dict[str, str]] = {}  # Where the service's differ from geotk's.

    def __init__(self, settings: EngineSettings) -> None:
        self._variable = f"GEOTK_{self.name.upper()}"
        self._offline = settings.host.offline
        self.account = settings.host.account(self.name)
        self.url = (self.account.url or self.default_url).rstrip("/")
        self.key = self.account.key
        self._down: Untranslatable | None = None
        self._stopped: GeotkError | None = None
        self._refused_languages: dict[str, Untranslatable] = {}
        self._is_rationed = False
        self._one_at_a_time = threading.Lock()

    @abstractmethod
    def request(self, texts: list[str], lang: str | None) -> httpx.Request:
        """`lang` is None for a text whose language the service must identify."""

    @abstractmethod
    def parse(self, texts: list[str], reply: Any) -> list[Translation]: ...

    @abstractmethod
    def refusal(self, status: int, reply: Any) -> Exception:
        """What an error reply means. A GeotkError stops the run."""

    def server_fault(self, status: int, wait_s: float | None) -> Exception:
        """What HTTP 408, 429 or 5xx means. `wait_s` is from Retry-After."""
        return Busy(f"the service kept answering HTTP {status}", wait_s)

    def code(self, variety: str) -> str:
        return self.codes.get(variety) or language_code(variety) or variety

    def billable(self, text: str) -> int:
        return len(text)

    def prepare(self, lang: str, may_fetch: bool) -> str:
        return self.url

    def translate(self, texts: Sequence[str], lang: str) -> Iterator[dict[str, Result]]:
        self._check_setup()
        parts = {
            text: list(cap_length(text, Span(0, len(text)), self.max_text_chars)) for text in texts
        }
        sent = {text: [without_surrogates(span.of(text)) for span in parts[text]] for text in texts}
        needed = list(dict.fromkeys(part for found in sent.values() for part in found))
        done: dict[str, Result] = {}
        with ThreadPoolExecutor(_CONCURRENT_REQUESTS) as pool:
            futures = [
                pool.submit(self._batch, batch, lang) for batch in self._batches(needed, lang)
            ]
            try:
                for future in as_completed(futures):
                    done |= future.result()
                    ready = [text for text, found in sent.items() if all(p in done for p in found)]
                    yield {t: _joined(parts[t], [done[p] for p in sent.pop(t)]) for t in ready}
            except BaseException:
                self._stopped = GeotkError("interrupted")
                raise
        if self._stopped:
            raise self._stopped

    def _check_setup(self) -> None:
        if self.needs_key and not self.key:
            raise UsageError(f"the {self.name} engine needs a key in {self._variable}_KEY")
        if not (self.key.isascii() and self.key.isprintable()):
            raise UsageError(f"{self._variable}_KEY has characters that no key has")
        if not self.url.startswith(("http://", "https://")):
            raise UsageError(f"{self._variable}_URL must begin with http:// or https://")
        if self._offline and httpx.URL(self.url).host not in ("127.0.0.1", "localhost", "::1"):
            raise UsageError(f"the {self.name} engine sends text away, which --offline forbids")

    def _batches(self, texts: list[str], lang: str) -> Iterator[list[str]]:
        batch: list[str] = []
        chars = 0
        for text in texts:
            size = self.billable(text)
            if batch and (
                len(batch) == self.items_per_request(lang) or chars + size > self.max_chars
            ):
                yield batch
                batch, chars = [], 0
            batch.append(text)
            chars += size
        if batch:
            yield batch

    def items_per_request(self, lang: str) -> int:
        return self.max_items

    def _batch(self, texts: list[str], lang: str) -> dict[str, Result]:
        try:
            with self._one_at_a_time if self._is_rationed else nullcontext():
                if self._stopped:
                    return {}
                if fault := self._down or self._refused_languages.get(lang):
                    return dict.fromkeys(texts, fault)
                return dict(zip(texts, self._send(texts, lang), strict=True))
        except BadRequest as error:
            if len(texts) > 1:
                return self._in_halves(texts, lang)
            fault = Untranslatable(self._redacted(error))
        except BadLanguage as error:
            fault = self._refused_languages[lang] = Untranslatable(self._redacted(error))
        except Busy as error:
            if error.fewer_may_pass and len(texts) > 1:
                return self._in_halves(texts, lang)
            fault = self._down = Untranslatable(self._redacted(error))
        except GeotkError as error:
            self._stopped = GeotkError(f"{self.name}: {self._redacted(error)}")
            return {}
        return dict.fromkeys(texts, fault)

    def _in_halves(self, texts: list[str], lang: str) -> dict[str, Result]:
        half = len(texts) // 2
        return self._batch(texts[:half], lang) | self._batch(texts[half:], lang)

    def _send(self, texts: list[str], lang: str) -> list[Translation]:
        request = self.request(texts, None if lang == UNDETERMINED else self.code(lang))

        def judge(error: BaseException) -> bool | float:
            if not isinstance(error, Busy) or self._stopped or self._down:
                return False
            self._is_rationed |= error.fewer_may_pass
            if attempt.num >= error.tries:
                return False
            return True if error.wait_s is None else min(error.wait_s, _LONGEST_WAIT_S)

        for attempt in retrying.attempts(_ATTEMPTS, judge):
            with attempt:
                translations = self._ask(request, texts)
        return translations

    def _ask(self, request: httpx.Request, texts: list[str]) -> list[Translation]:
        try:
            response = self._client.send(request)
        except httpx.HTTPError as error:
            cause = f"{request.url.host} cannot be reached ({error})"
            raise Busy(cause, tries=_CONNECT_ATTEMPTS) from None
        if retrying.is_passing(status := response.status_code):
            asked = response.headers.get("Retry-After", "")
            raise self.server_fault(status, float(asked) if asked.isdecimal() else None)
        try:
            if not response.is_success:
                raise self.refusal(status, response.json())
            translations = self.parse(texts, response.json())
            if len(translations) != len(texts) or {type(t.text) for t in translations} != {str}:
                raise ValueError("not one translation for each text")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            kind = BadRequest if status in (200, 400, 413) else GeotkError
            raise kind(f"an unexpected reply (HTTP {status}): {error}") from None
        return translations

    @cached_property
    def _client(self) -> httpx.Client:
        return httpx.Client()

    def post(self, path: str, **parts: Any) -> httpx.Request:
        timeout = httpx.Timeout(60, connect=3)
        return self._client.build_request("POST", self.url + path, timeout=timeout, **parts)

    def _redacted(self, error: Exception) -> str:
        return (str(error).replace(self.key, "...") if self.key else str(error))[:400]


def quota_spent(message: str) -> GeotkError:
    return GeotkError(
        f"the quota is spent or access is denied ({message}). Finished translations are cached, "
        "so running again later pays only for the rest"
    )


def _joined(spans: list[Span], results: list[Result]) -> Result:
    """The translation of a text that was sent in parts."""
    text, engine, links = "", "", []
    for span, result in zip(spans, results, strict=True):
        if isinstance(result, Untranslatable) or len(results) == 1:
            return result
        text += " " * bool(text and not text[-1].isspace() and not result.text[:1].isspace())
        for source, target in result.links or ():
            links.append(Link(source.shifted(span.start), target.shifted(len(text))))
        text, engine = text + result.text, result.engine
    return Translation(text, engine, links or None)
