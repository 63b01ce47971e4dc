"""The dictionary forms that an inflected or suffixed name may have come from.

The rules overgenerate on purpose: only forms that the gazetteer holds are ever used.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import orjson

from geotk.text.spelling import name_key, script_of

ENDINGS = Path(__file__).with_name("endings.json")  # Learnt by scripts/gazetteer_table.
SHORTEST_STEM = 3

type Endings = dict[str, list[str]]  # What each ending of a key may stand for.


@dataclass(frozen=True)
class Inflection:
    """Any of `endings` may stand for any of `bases`, or for nothing; `a>b` means a stands for b."""

    endings: str = ""
    bases: str = ""
    prefixes: str = ""
    shortest_stem: int = 3


_TURKIC = Inflection(
    "a e i u ya ye yi yu da de ta te dan den tan ten in un nin nun la le yla yle nda nde ndan "
    "nden daki deki taki teki na ne ni nu ga ning"
)
_CYRILLIC_TURKIC = Inflection(
    "да де та те нда нде дан ден тан тен нан нен ға ге қа ке на не га ка ның нің дың дің тың тің "
    "нын дын тын ны ні ды ді ты ті мен пен бен дағы дегі тағы тегі"
)
# For what the learnt endings lack: prefixes, and the languages that their source has not.
BY_LANGUAGE = {
    **dict.fromkeys(["az", "tr", "uz"], _TURKIC),
    **dict.fromkeys(["kk", "ky"], _CYRILLIC_TURKIC),
    "de": Inflection("e>es e>er en>es en>er en>e", prefixes="nord süd ost west"),
    "eu": Inflection("n an en ko go eko ra era tik etik ren ri k", "a"),
    "nl": Inflection("s"),
    "yo": Inflection(prefixes="l n ni"),
}
BY_SCRIPT = {
    "ARABIC": Inflection(
        "ا>ه ه>ا",
        prefixes="و ب ل ف ك وب ول فب لل>ال ولل>ال ال وال بال >ال",
    ),
    "HEBREW": Inflection(
        prefixes="ב ל מ ו ה ש כ וב ול ומ וה שב של שמ כש כשב מה ב>ה ל>ה וב>ה ול>ה שב>ה"
    ),
    "HANGUL": Inflection(
        "은 는 이 가 을 를 의 에 에서 에는 에도 에선 에서는 에서도 에서의 으로 로 으로의 로의 "
        "와 과 와의 과의 도 만 부터 까지 보다 처럼 이나 나 행",
        shortest_stem=2,
    ),
    "ETHIOPIC": Inflection("ን ና ም", prefixes="የ በ ለ ከ ወደ", shortest_stem=2),
}
# The languages of these scripts join whole postpositions to a name, so any ending may go. What is
# left may have lost one of these last letters.
_STEM_ENDS = {
    **dict.fromkeys(["BENGALI", "GUJARATI", "GURMUKHI", "ORIYA"], ("",)),
    "DEVANAGARI": ("", "े", "ा"),
    "KANNADA": ("", "್", "ು"),
    "MALAYALAM": ("", "്", "ം"),
    "SINHALA": ("", "්"),
    "TAMIL": ("", "்", "ம்"),
    "TELUGU": ("", "్", "ం"),
}
# Whose learnt endings serve a word in these scripts if its language has none.
_USUAL_LANGUAGE = {
    "CYRILLIC": "ru",
    "GREEK": "el",
    "ARMENIAN": "hy",
    "GEORGIAN": "ka",
    "MALAYALAM": "ml",
}
# Any English word built on a place name: Texan, Londoner, Israeli, Vietnamese.
_DEMONYM_ENDINGS = Inflection(
    "n ns an ans ian ians er ers ese i is ite ites s", "a e o y as ia", shortest_stem=3
)


@lru_cache(maxsize=200_000)
def base_forms(key: str, lang: str) -> tuple[str, ...]:
    """Other keys that the key of a word may be an inflection of."""
    if not key:
        return ()
    script = script_of(key[0])
    rules = BY_SCRIPT.get(script) or BY_LANGUAGE.get(lang)
    endings = _learnt().get(lang) or _learnt().get(_USUAL_LANGUAGE.get(script, ""), {})
    cuts = range(len(key), SHORTEST_STEM - 1, -1) if endings else ()
    learnt = [key[:cut] + base for cut in cuts for base in endings.get(key[cut:], ())]
    stems = _stems(key, _STEM_ENDS[script]) if script in _STEM_ENDS else ()
    return tuple(dict.fromkeys([*(_undo(key, rules) if rules else ()), *learnt, *stems]))


def _stems(key: str, ends: tuple[str, ...]) -> list[str]:
    sizes = range(len(key) - 1, max(len(key) // 2 - 1, SHORTEST_STEM), -1)
    return [stem for size in sizes for end in ends if (stem := key[:size] + end) != key]


def without_prefixes(key: str, lang: str) -> list[str]:
    rules = BY_SCRIPT.get(script_of(key[0])) or BY_LANGUAGE.get(lang)
    return _unprefixed(key, rules) if rules else []


@cache
def _learnt() -> dict[str, Endings]:
    endings: dict[str, Endings] = orjson.loads(ENDINGS.read_bytes())
    return endings


def demonym_bases(key: str) -> tuple[str, ...]:
    return _undo(key, _DEMONYM_ENDINGS)


def _unprefixed(key: str, rules: Inflection) -> list[str]:
    return [
        base + key[len(prefix) :]
        for prefix, base in _pairs(rules.prefixes, "")
        if key.startswith(prefix) and len(key) - len(prefix) >= rules.shortest_stem
    ]


def _undo(key: str, rules: Inflection) -> tuple[str, ...]:
    shortest = rules.shortest_stem
    stems = [key, *_unprefixed(key, rules)]
    forms = stems + [
        stem[: -len(ending)] + base
        for stem in stems
        for ending, base in _pairs(rules.endings, rules.bases)
        if stem.endswith(ending) and len(stem) - len(ending) >= shortest
    ]
    return tuple(dict.fromkeys(forms))[1:]


@lru_cache
def _pairs(affixes: str, bases: str) -> list[tuple[str, str]]:
    pairs = []
    for rule in affixes.split():
        affix, exact, base = rule.partition(">")
        for choice in [base] if exact else ["", *bases.split()]:
            pairs.append((name_key(affix), name_key(choice)))
    return pairs
