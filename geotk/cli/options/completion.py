"""What Tab offers for values that are not a fixed choice. Each Tab starts geotk, so be light."""

from collections.abc import Iterable


def _listed(choices: Iterable[str], incomplete: str) -> list[str]:
    """Completions of the last item of a list such as `en,e` or `zh=mic`."""
    done = incomplete[: max(map(incomplete.rfind, ",=")) + 1]
    return [done + choice for choice in sorted(choices) if (done + choice).startswith(incomplete)]


def languages(incomplete: str) -> list[str]:
    from geotk.text.language_codes import TWO_LETTER_CODES

    return _listed(TWO_LETTER_CODES, incomplete)


def engines(incomplete: str) -> list[str]:
    from geotk.translate.engines import ENGINES

    return _listed(ENGINES, incomplete)


def averagings(incomplete: str) -> list[str]:
    return _listed(("micro", "weighted", "macro"), incomplete)


def fetchable(incomplete: str) -> list[str]:
    from geotk.library.catalogue import BASIC
    from geotk.translate.argos_packages import LANGUAGES

    return _listed([*BASIC, *LANGUAGES], incomplete)


def installed(incomplete: str) -> list[str]:
    from geotk.library.catalogue import stored
    from geotk.library.environment import this_host

    return _listed(stored(this_host()), incomplete)
