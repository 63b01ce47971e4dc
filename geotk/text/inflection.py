"""The dictionary forms that an inflected or suffixed name may have come from.

The rules overgenerate on purpose: only forms that the gazetteer holds are ever used.
"""

from dataclasses import dataclass
from functools import lru_cache

from geotk.text.spelling import name_key, script_of


@dataclass(frozen=True)
class Inflection:
    """Any of `endings` may stand for any of `bases`, or for nothing; `a>b` means a stands for b."""

    endings: str = ""
    bases: str = ""
    prefixes: str = ""
    shortest_stem: int = 3


_EAST_SLAVIC = Inflection(
    "а у е и ы я ю і ї є о ом ем ой ей ою ею єю ью ам ах ами ям ях ями ов ев ів ого его ому ему "
    "ым им ую юю ых их ыми ими ої ій ый ая ото ата ия ці>ка зі>га ові>ів ова>ів єві>їв єва>їв",
    "а я ь о е ы и і й ий ый ой ая яя ое ее ые ие ець ец",
    shortest_stem=2,
)
_WEST_AND_SOUTH_SLAVIC = Inflection(
    "a u e i y o om em ou ie ia iu ii oj og ome im ih ej ego ym ych ich ach ech ama ima ami owi "
    "ovi ske>sko sku>sko ci>ka ce>ka zi>ga ze>ha dze>ga cie>t cie>ta dzie>d rze>r cu>ac ca>ac "
    "ku>ek vu>ov ku>ak",
    "a e i o y ia",
)
_TURKIC = Inflection(
    "a e i u ya ye yi yu da de ta te dan den tan ten in un nin nun la le yla yle nda nde ndan "
    "nden daki deki taki teki na ne ni nu ga ning"
)
_GENITIVE_S = Inflection("s")
BY_LANGUAGE = {
    **dict.fromkeys(["bs", "cs", "hr", "pl", "sk", "sl", "sr"], _WEST_AND_SOUTH_SLAVIC),
    **dict.fromkeys(["az", "tr", "uz"], _TURKIC),
    **dict.fromkeys(["da", "is", "nb", "nl", "nn", "no", "sv"], _GENITIVE_S),
    "de": Inflection("s es n en er e em", "e er es", prefixes="nord süd ost west"),
    "et": Inflection("s st sse l lt le ga ni a i u as is us ast ist ust al il ale ile"),
    "eu": Inflection("n an en ko go eko ra era tik etik ren ri k", "a"),
    "fi": Inflection(
        "n a ssa sta lla lta lle aan een iin oon uun han seen issa ista illa ilta ille in "
        "gissa>ki gista>ki gin>ki ussa>ku usta>ku essa>i esta>i en>i",
        "i e",
    ),
    "hu": Inflection(
        "n on en ban ben ba be bol ra re rol nak nek tol hoz hez ig nal nel t ot et i"
    ),
    "lt": Inflection("os oje a ai oj o e yje uje iuje aus iaus io u ui es eje", "a as is us ius e"),
    "lv": Inflection("as ai u a es e os iem", "a s e is"),
    "ro": Inflection("ei iei ului ul lui", "a ia"),
    "yo": Inflection(prefixes="l n ni"),
}
BY_SCRIPT = {
    "CYRILLIC": _EAST_SLAVIC,
    "ARABIC": Inflection(
        "ا>ه ه>ا",
        prefixes="و ب ل ف ك وب ول فب لل>ال ولل>ال ال وال بال >ال",
    ),
    "HEBREW": Inflection(prefixes="ב ל מ ו ה ש וב ול ומ שב ב>ה ל>ה"),
    "GREEK": Inflection("σ ασ ησ ου ο ων α η", "οσ ο α η εσ ασ"),
    "HANGUL": Inflection(
        "은 는 이 가 을 를 의 에 에서 에는 에도 에선 에서는 에서도 에서의 으로 로 으로의 로의 "
        "와 과 와의 과의 도 만 부터 까지 보다 처럼 이나 나 행",
        shortest_stem=2,
    ),
    "ETHIOPIC": Inflection("ን ና ም", prefixes="የ በ ለ ከ ወደ", shortest_stem=2),
    "ARMENIAN": Inflection("ի ից ում ը ն ով"),
    "GEORGIAN": Inflection("ში ის ს დან იდან ზე მა", "ი ა ო"),
    "BENGALI": Inflection("র ের ে তে য়"),
    "DEVANAGARI": Inflection("त ात ला ाला मा को च्या मध्ये हून", "े"),
    "TAMIL": Inflection("யில் ில் வில் யின் வின் ின் க்கு த்தில்>ம்", "்"),
}
# Any English word built on a place name: Texan, Londoner, Israeli, Vietnamese.
_DEMONYM_ENDINGS = Inflection(
    "n ns an ans ian ians er ers ese i is ite ites s", "a e o y as ia", shortest_stem=3
)


@lru_cache(maxsize=200_000)
def base_forms(key: str, lang: str) -> tuple[str, ...]:
    """Other keys that the key of a word may be an inflection of."""
    rules = (BY_SCRIPT.get(script_of(key[0])) or BY_LANGUAGE.get(lang)) if key else None
    return _undo(key, rules) if rules else ()


def demonym_bases(key: str) -> tuple[str, ...]:
    return _undo(key, _DEMONYM_ENDINGS)


def _undo(key: str, rules: Inflection) -> tuple[str, ...]:
    shortest = rules.shortest_stem
    stems = [key] + [
        base + key[len(prefix) :]
        for prefix, base in _pairs(rules.prefixes, "")
        if key.startswith(prefix) and len(key) - len(prefix) >= shortest
    ]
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
