"""Language tags as people and platforms write them, reduced to the codes geotk uses."""

import re
from functools import lru_cache

UNDETERMINED = "und"

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{1,8})*")
# Withdrawn codes that Twitter still sends, Argos's own, and varieties folded into their language.
SAME_AS = {
    "in": "id",
    "iw": "he",
    "ji": "yi",
    "jw": "jv",
    "fil": "tl",
    "nb": "no",
    "pb": "pt",
    "zt": "zh",
    "wuu": "zh",
    "yue": "zh",
    "arz": "ar",
    "ary": "ar",
    "zxx": UNDETERMINED,
}
TWO_LETTER_CODES = frozenset(
    re.findall(
        "..",
        "aaabaeafakamanarasavayazbabebgbhbibmbnbobrbscacechcocrcscucvcydadedvdzeeeleneoeseteufaff"
        "fifjfofrfygagdglgngugvhahehihohrhthuhyhziaidieigiiikioisitiujajvkakgkikjkkklkmknkokrksku"
        "kvkwkylalblglilnloltlulvmgmhmimkmlmnmrmsmtmynanbndnengnlnnnonrnvnyocojomorospapiplpspt"
        "qurmrnrorurwsascsdsesgshsiskslsmsnsosqsrssstsusvswtatetgthtitktltntotrtstttwtyugukuruz"
        "vevivowawoxhyiyozazhzu",
    )
)


def language_code(tag: object) -> str | None:
    """The code for a tag such as zh-CN, EN, iw or deu; None if it names no language."""
    return _code(tag) if isinstance(tag, str) and len(tag) < 40 else None


@lru_cache(maxsize=1024)
def _code(tag: str) -> str | None:
    found = _TAG.fullmatch(tag.strip().lower())
    if not found:
        return None
    code = SAME_AS.get(found[1], found[1])
    if code in TWO_LETTER_CODES or code == UNDETERMINED:
        return code
    from babel import Locale
    from babel.core import get_global

    code = get_global("language_aliases").get(code, code).partition("_")[0]
    return SAME_AS.get(code, code) if code in Locale("en").languages else None
