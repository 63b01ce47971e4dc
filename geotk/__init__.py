"""Find the places a text names and where its authors live."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from geotk.errors import GeotkError
    from geotk.library.geocoder import GeocodedPlace, Geocoder
    from geotk.library.geoparser import Geoparser, Toponym
    from geotk.library.locator import UserLocator

__all__ = ["GeocodedPlace", "Geocoder", "Geoparser", "GeotkError", "Toponym", "UserLocator"]
__version__ = "0.3.0"

# Imported on first use, since every start of the command comes through here.
_MODULES = {
    "GeocodedPlace": "library.geocoder",
    "Geocoder": "library.geocoder",
    "Geoparser": "library.geoparser",
    "GeotkError": "errors",
    "Toponym": "library.geoparser",
    "UserLocator": "library.locator",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> type:
        if name not in _MODULES:
            raise AttributeError(f"module 'geotk' has no attribute {name!r}")
        return getattr(import_module(f"geotk.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
