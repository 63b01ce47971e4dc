"""The table of engines, and the user's choice among them."""

from collections.abc import Sequence
from pkgutil import resolve_name

from geotk.errors import UsageError
from geotk.text.language_codes import language_code
from geotk.translate.translator import EngineSettings, Translator

# Each engine's class, which is imported only when it is used.
ENGINES = {
    "argos": "argos:Argos",
    "hub": "hub:Hub",
    "google": "services.google:Google",
    "microsoft": "services.microsoft:Microsoft",
    "libretranslate": "services.libretranslate:LibreTranslate",
    "apertium": "apertium:Apertium",
}
LOCAL = ("argos", "hub", "apertium")

type Plan = dict[str | None, list[str]]


def create(name: str, settings: EngineSettings) -> Translator:
    engine: Translator = resolve_name(f"geotk.translate.{ENGINES[name]}")(settings)
    return engine


def parse_plan(choices: Sequence[str], default: Sequence[str]) -> Plan:
    """Engines in the order to try them, by language; None stands for every other language.

    A choice is a list such as `argos,hub`, in which `zh=` starts the list for a language.
    """
    plan: Plan = {}
    for choice in choices:
        lang = None
        for item in choice.split(","):
            tag, equals, name = item.strip().rpartition("=")
            if equals and (lang := language_code(tag)) is None:
                raise UsageError(f"--engine {choice}: {tag!r} is not a language code")
            if name not in ENGINES:
                raise UsageError(f"--engine {choice}: {name!r} is not one of {', '.join(ENGINES)}")
            plan.setdefault(lang, []).append(name)
    plan.setdefault(None, list(default))
    return plan
