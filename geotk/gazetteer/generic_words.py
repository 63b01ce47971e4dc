"""Words such as river, county and 省, which tell a place's kind rather than which one it is."""

import re
from collections.abc import Iterator
from functools import cache

from geotk.gazetteer.place import Kind
from geotk.text.inflection import base_forms
from geotk.text.spelling import is_unspaced, name_key, script_of

_WORDS = {
    Kind.COUNTRY: (
        "country republic kingdom республика респ республіка جمهورية دولة کشور 共和国 王国 ประเทศ "
        "ប្រទេស နိုင်ငံ ႏိုင္ငံ"
    ),
    Kind.PROVINCE: (
        "state province prefecture governorate oblast krai region territory estado provincia "
        "provincie región région regione département departamento bundesland provinsi "
        "ili eyaleti eyaletinde eyaletinin województwo län sheng tỉnh область край обл obl prov "
        "gov dept штат "
        "провинция محافظة ولاية منطقة إقليم استان ایالت 省 州 県 府 都 道 自治区 도 주 "
        "จังหวัด จ. รัฐ แคว้น राज्य ខេត្ត រដ្ឋ ပြည်နယ် ျပည္နယ္"
    ),
    Kind.COUNTY: (
        "county counties co parish district borough municipality condado distrito município "
        "landkreis kreis gemeente kommune kommun kabupaten kecamatan kab kec raion r-n dist "
        "locality subdistrict kelurahan woreda payam lga р-н ilçesi ilçesinde rayon "
        "район округ قضاء مديرية شهرستان 县 郡 区 군 구 อำเภอ อ. เขต ज़िला जिला"
    ),
    Kind.CITY: (
        "city town village township twp downtown ciudad cidade ville città stadt kota desa şehri "
        "şehrinde kenti kentinde köyü shi tp город г село с місто м смт пос посёлок деревня д "
        "مدينة بلدة قرية شهر 市 镇 町 村 城 "
        "시 특별시 광역시 읍 เมือง กรุง नगर ក្រុង ទីក្រុង រាជធានី မြို့ ၿမိဳ႕"
    ),
    Kind.RIVER: (
        "river rio río rivière fleuve fiume fluss sungai nehri sông река р نهر رود 河 江 川 강 "
        "แม่น้ำ नदी"
    ),
    Kind.LAKE: "lake lago lac danau gölü озеро بحيرة دریاچه 湖 호 ทะเลสาบ",
    Kind.SEA: (
        "sea ocean mar mer mare océano oceano océan meer laut samudra denizi okyanusu море океан "
        "بحر البحر المحيط دریای اقیانوس 海 洋 해 ทะเล มหาสมุทร"
    ),
    Kind.ISLAND: (
        "island islands isle isla islas ilha île isola insel pulau adası остров острова جزيرة "
        "جزر جزیره 岛 群岛 諸島 섬 เกาะ កោះ ကျွန်း ကၽြန္း"
    ),
    Kind.MOUNTAIN: (
        "mount mt mountain mountains monte mont gunung dağı dağları гора горы جبل جبال کوه 山 "
        "山脉 산 산맥 เทือกเขา"
    ),
    Kind.REGION: "peninsula desert area metro península полуостров 半岛 地区 沙漠 반도 지역 ทวีป",
}
# A part of a place is resolved to the whole when the gazetteer has no entry for the part.
_PARTS = (
    "north south east west northern southern eastern western central northeast northwest "
    "southeast southwest northeastern northwestern southeastern southwestern upper lower greater "
    "upstate mainland the norte sur sul este oeste nord sud noord zuid oost utara selatan timur "
    "barat daya tengah pusat tenggara kuzey güney doğu batı северный южный восточный западный "
    "شمال جنوب شرق غرب وسط 北部 南部 东部 西部 中部 북부 남부 동부 서부"
)
_LINKS = frozenset({"of", "de", "del", "do", "da", "di", "du", "des", "van", "von"})
_AFTER_FULL_STOP = re.compile(r"(?<=\w\.)(?=\w{3})")  # As in г.Тверь.
_WORD_FIRST_SCRIPTS = ("THAI", "KHMER")
_NAME_FIRST_LANGUAGES = frozenset({"en", "tr", "az", "hu", "hi", "ko"})


@cache
def _kinds() -> dict[str, Kind | None]:
    kinds = {name_key(word): kind for kind, words in _WORDS.items() for word in words.split()}
    return dict.fromkeys(map(name_key, _PARTS.split())) | kinds


@cache
def _attached() -> re.Pattern[str]:
    """Generic words in scripts that write them without a space: before the name or after it."""
    words = {word for group in (*_WORDS.values(), _PARTS) for word in group.split()}
    words |= {"縣", "區", "鎮", "島", "群島", "半島", "山脈", "地區", "共和國", "王國", "東部"}
    unspaced = sorted(filter(is_unspaced, words), key=len, reverse=True)
    before = "|".join(
        re.escape(word) for word in unspaced if script_of(word[0]) in _WORD_FIRST_SCRIPTS
    )
    after = "|".join(word for word in unspaced if script_of(word[0]) not in _WORD_FIRST_SCRIPTS)
    return re.compile(rf"(?P<before>{before})?(?P<name>.{{2,}}?)(?P<after>{after})?", re.S)


def is_generic(word: str) -> bool:
    return name_key(word) in _kinds()


def is_direction(name: str) -> bool:
    """Whether a name is only words such as north and central."""
    return all(_kinds().get(name_key(word), "") is None for word in re.split(r"[\s-]+", name))


def kind_of_word(word: str) -> Kind | None:
    return _kinds().get(name_key(word))


def without_generic(name: str, lang: str | None = None) -> Iterator[tuple[str, Kind | None]]:
    """The name less a generic word at either end, with the kind that the word suggests.

    With a language, even an unknown one, the word may be inflected.
    """
    kinds = _kinds()
    words = _AFTER_FULL_STOP.sub(" ", name).split()
    if len(words) > 1:
        linked = len(words) > 2 and words[1].lower() in _LINKS
        for word, rest in ((words[-1], words[:-1]), (words[0], words[1 + linked :])):
            key = name_key(word)
            forms = (key,) if lang is None else (key, *base_forms(key, lang))
            generic = next((form for form in forms if form in kinds), None)
            if generic:
                yield " ".join(rest), kinds[generic]
    if not name.isascii() and (found := _attached().fullmatch(name)):
        for side in ("before", "after"):
            if found[side]:
                yield found["name"], kind_of_word(found[side])


def kind_beside(before: str, after: str, lang: str) -> Kind | None:
    """The kind that the words around a name give it: "the state of", "река", "county", "省"."""
    if after and is_unspaced(after):
        return kind_of_word(after[:2]) or (None if after[0] in "도시주" else kind_of_word(after[0]))
    leading = re.search(r"(\w+) (?:(\w+) )?$", before)
    following = re.match(r" (\w+)", after)
    words = [following[1]] if following and lang in _NAME_FIRST_LANGUAGES else []
    if leading and (leading[2] or "").lower() in _LINKS:
        words.append(leading[1])
    elif leading and lang not in _NAME_FIRST_LANGUAGES:
        words.append(leading[2] or leading[1])
    keys = (name_key(word) for word in words if len(word) > 2)
    kinds = (_kinds().get(form) for key in keys for form in (key, *base_forms(key, lang)))
    return next((kind for kind in kinds if kind and kind is not Kind.REGION), None)
