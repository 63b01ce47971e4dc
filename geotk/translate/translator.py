"""What every translation engine offers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from geotk.models.host import Host
from geotk.text.spans import Link


class Untranslatable(Exception):
    """This engine cannot translate this language, or this text; another engine may."""


@dataclass(frozen=True)
class Translation:
    text: str
    engine: str
    links: Sequence[Link] | None = None


@dataclass(frozen=True)
class EngineSettings:
    host: Host
    beam: int = 4  # As in Argos Translate.
    hub_model: str | None = None
    may_fetch: bool = True


class Translator(Protocol):
    """`lang` is a language's code, or one of its varieties, such as zh-Hant."""

    name: str

    def prepare(self, lang: str, may_fetch: bool) -> str:
        """Get ready for a language and name all that its results depend on, for the cache.

        Raises Untranslatable if the engine has no way to translate it.
        """

    def billable(self, text: str) -> int:
        """The characters that a service would charge for."""

    def translate(
        self, texts: Sequence[str], lang: str
    ) -> Iterator[dict[str, Translation | Untranslatable]]:
        """Results by source text, a part at a time, so that finished work can be kept."""
