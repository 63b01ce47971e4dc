"""Apertium's rule-based translators, through the `apertium` program."""

import re
import shutil
import subprocess
from functools import cache

from geotk.text.language_codes import language_code
from geotk.translate.local import LocalTranslator
from geotk.translate.translator import EngineSettings, Untranslatable

# Apertium's rules work across line ends, but stop at a full stop.
_SEPARATOR = "\n.\n\n"


class Apertium(LocalTranslator):
    name = "apertium"

    def __init__(self, settings: EngineSettings) -> None:
        pass

    def prepare(self, lang: str, may_fetch: bool) -> str:
        if not shutil.which("apertium"):
            raise Untranslatable("the apertium program is not installed")
        if language_code(lang) not in _pairs():
            raise Untranslatable(f"no pair from {lang} into English is installed")
        return _pairs()[language_code(lang)]

    def translate_sentences(self, sentences: list[str], lang: str) -> list[str]:
        output = _run(
            "-u", _pairs()[language_code(lang)], text="".join(s + _SEPARATOR for s in sentences)
        )
        translated = re.split(r"\n ?\.\n\n", output)[:-1]
        if len(translated) != len(sentences):
            raise Untranslatable(f"apertium gave {len(translated)} of {len(sentences)} sentences")
        return [" ".join(sentence.split()) for sentence in translated]


@cache
def _pairs() -> dict[str | None, str]:
    modes = (mode.partition("-") for mode in _run("-l").split())
    return {language_code(a): a + dash + b for a, dash, b in modes if b in ("en", "eng")}


def _run(*arguments: str, text: str = "") -> str:
    done = subprocess.run(["apertium", *arguments], input=text.encode(), capture_output=True)
    if done.returncode:
        raise Untranslatable(f"apertium failed: {done.stderr.decode(errors='replace'):.200}")
    return done.stdout.decode(errors="replace")
