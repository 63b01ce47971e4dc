"""The varieties and scripts of a language that translators have separate models for.

Everything else in geotk works with the language's plain code, which `language_code` gives for each
of these.
"""

import re
from collections.abc import Iterable

from geotk.records import Record
from geotk.text.language_codes import language_code

# How each variety's tags begin. zt and pb are Argos's codes.
_TAGS = {
    "yue": re.compile(r"(zh-)?yue\b"),
    "zh-Hant": re.compile(r"(zt|zh-hant|zh-tw|zh-hk|zh-mo)\b"),
    "pt-BR": re.compile(r"(pb|pt-br)\b"),
    "pt-PT": re.compile(r"pt-pt\b"),
    "prs": re.compile(r"(prs|fa-af)\b"),
}
# The letters of a language's other script, the variety that they show, and the one without them.
_SCRIPTS = {
    "sr": (re.compile("[\u0400-\u04ff]"), "sr-Cyrl", "sr-Latn"),
    "mn": (re.compile("[\u1820-\u1878]"), "mn-Mong", "mn"),
    "ku": (re.compile("[\u0620-\u06d5]"), "ku-Arab", "ku-Latn"),
}
_WRITTEN_LIKE = {"yue": "zh-Hant"}


def tagged_variety(tag: str) -> str | None:
    """The variety that a tag names, else its language's code; None if it names no language."""
    plain = tag.strip().lower().replace("_", "-")
    return next((name for name, tags in _TAGS.items() if tags.match(plain)), language_code(tag))


def fullest_tag(record: Record, lang: str) -> str:
    """What a record says of its variety, given the language that it is taken to be in."""
    tags = (record.get("lang_variety"), record.get("lang"))
    return next((str(tag) for tag in tags if language_code(tag) == lang), lang)


def variety_of(text: str, tag: str) -> str:
    """Where varieties differ in script, the text tells more than its tag."""
    variety = tagged_variety(tag) or tag
    if variety in ("zh", "zh-Hant"):
        traditional, simplified = (len(text.encode(code, "ignore")) for code in ("big5", "gb2312"))
        if traditional != simplified:
            return "zh-Hant" if traditional > simplified else "zh"
    if variety in _SCRIPTS:
        letters, with_them, without = _SCRIPTS[variety]
        return with_them if letters.search(text) else without
    return variety


def closest(variety: str, offered: Iterable[str]) -> str | None:
    """Of a translator's own codes: the variety's, else its language's, else a sister variety's."""
    lang = language_code(variety)
    codes = {tagged_variety(code): code for code in offered if language_code(code) == lang}
    wanted = (variety, _WRITTEN_LIKE.get(variety), lang, *codes)
    return next((codes[name] for name in wanted if name in codes), None)
