"""The options of geoparsing, which the command, the library and the spaCy component share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from geotk.errors import UsageError
from geotk.text.language_codes import language_code

Route = Literal["auto", "bridge", "direct"]


@dataclass(frozen=True, kw_only=True)
class GuidanceSettings:
    """What the user knows about the places that are meant."""

    near: tuple[float, float] | None = None
    country: str | Sequence[str] = ()
    inside: str | Sequence[str] | Sequence[float] = ()  # Countries, or west, south, east, north.
    corrections: str | Path | None = None
    areas: str | Path | None = None


@dataclass(frozen=True, kw_only=True)
class GeoparseSettings(GuidanceSettings):
    lang: str | None = None  # Of the texts that do not say.
    route: Route = "auto"
    fast: bool = False
    recognizer: str = "bert"
    demonyms: bool = False

    engine: str | Sequence[str] = ()
    hub_model: str | None = None
    beam: int = 4
    cache: bool = True

    geocoder: Literal["nominatim", "geonames"] | None = None
    geocoder_url: str | None = None
    geocoder_delay: float | None = None

    min_confidence: float = 0
    candidates: int = 0
    focus: bool = False
    phrases: bool = False
    explain: bool = False

    def __post_init__(self) -> None:
        if self.route not in get_args(Route):
            raise UsageError(f"the route is auto, bridge or direct, not {self.route!r}")
        if self.recognizer != "bert" and not self.spacy_pipeline:
            raise UsageError(
                f"--recognizer takes bert or spacy:NAME_OR_PATH, not {self.recognizer!r}"
            )
        if self.fast and (self.route == "bridge" or self.spacy_pipeline):
            raise UsageError("--fast runs one small network, so it takes no bridge or --recognizer")
        if self.lang and not language_code(self.lang):
            raise UsageError(f"--lang: {self.lang!r} is not a language code")

    @property
    def spacy_pipeline(self) -> str:
        return self.recognizer.partition("spacy:")[2]
