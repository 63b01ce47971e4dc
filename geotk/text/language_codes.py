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
    "mww": "hmn",
    "pb": "pt",
    "zt": "zh",
    "wuu": "zh",
    "yue": "zh",
    "arz": "ar",
    "ary": "ar",
    "zxx": UNDETERMINED,
}
TWO_LETTER_CODES = frozenset(
    """
    aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da
    de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz
    ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln
    lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi
    pl ps pt qu rm rn ro ru rw sa sc sd se sg sh si sk sl sm sn so sq sr ss st su sv sw ta te tg th
    ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
    """.split()  # noqa: SIM905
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
