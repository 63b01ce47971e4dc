"""Google, Microsoft and LibreTranslate as their documentation describes them, with a tiny lexicon."""

import html
import re

KEY = "secret-key-123"
POISON = "veneno"  # A word on which LibreTranslate's model fails.
LEXICON = {"vivo": "I live", "en": "in", "Sevilla": "Seville", "y": "and", "trabajo": "work"}
LEXICON |= {"Alemania": "Germany", "casa": "house", "Vivo": "I live", "Llegamos": "We arrive"}
GOOGLE_REPLIES = {
    "أنا أعيش في إسرائيل": (
        '<span id="0" style="text-align:left">I</span>  <span id="1">live</span> '
        '<span id="2">in</span> <span id="3"> Israel </span><span id=""></span><span id="9"></span>'
    )
}
MICROSOFT_REPLIES = {
    "美国在加勒比海和太平洋还拥有多处领土和岛屿地区": (
        "The United States also has a number of territories and insular areas in the Caribbean "
        "and the Pacific.",
        "0:1-4:9 0:1-11:16 11:11-18:21 12:13-23:25 14:15-27:37 16:17-39:49 18:18-51:53 "
        "19:20-55:61 21:22-63:67 2:2-69:70 3:6-76:84 7:7-86:88 8:10-94:100",
    ),
    "Поставщики: компании Италии, Франции и Испании.": (
        "Suppliers: companies from Italy, France and Spain.",
        "0:10-0:9 12:27-11:31 29:46-33:49",
    ),
}


def word_for_word(text):
    return re.sub(r"(?<![\w@#/])\w+", lambda word: LEXICON.get(word[0], word[0]), text)


def google_error(status, message, reason):
    return status, {"error": {"code": status, "message": message, "errors": [{"reason": reason}]}}


def google(request):
    if request.headers.get("x-goog-api-key") != KEY:
        return google_error(
            400, f"API key not valid: {request.headers.get('x-goog-api-key')}", "badRequest"
        )
    if len(request.body["q"]) > 128 or request.size > 100_000:
        return google_error(400, "Too many text segments", "invalid")
    if request.body.get("source") == "yo":
        return google_error(400, "Invalid Value", "invalid")
    assert request.body["format"] == "html"
    replies = []
    for marked in request.body["q"]:
        plain = html.unescape(re.sub("<[^>]*>", "", marked))
        inner = re.sub(r"(?<=\">)[^<]+", lambda text: word_for_word(text[0]), marked)
        replies.append({"translatedText": GOOGLE_REPLIES.get(plain, inner)})
    return 200, {"data": {"translations": replies}}


def microsoft_error(code, message):
    return code // 1000, {"error": {"code": code, "message": message}}


def _units(text):
    return len(text.encode("utf-16-le")) // 2


def _aligned(text):
    english, ranges, position = "", [], 0
    for word in re.finditer(r"(?<![\w@#/])\w+", text):
        english += text[position : word.start()]
        start, english = _units(english), english + word_for_word(word[0])
        source = f"{_units(text[: word.start()])}:{_units(text[: word.end()]) - 1}"
        ranges.append(f"{source}-{start}:{_units(english) - 1}")
        position = word.end()
    return english + text[position:], " ".join(ranges)


def microsoft(request):
    if request.headers.get("ocp-apim-subscription-key") != KEY:
        return microsoft_error(401000, "The request is not authorized")
    if len(request.body) > 1000 or sum(len(item["Text"]) for item in request.body) > 50_000:
        return microsoft_error(400077, "The maximum request size has been exceeded.")
    if request.query.get("from") == "yo":
        return microsoft_error(400035, "The source language is not valid.")
    assert request.query["api-version"] == "3.0" and request.query["includeAlignment"] == "true"
    pairs = [MICROSOFT_REPLIES.get(item["Text"]) or _aligned(item["Text"]) for item in request.body]
    return 200, [
        {"translations": [{"text": t, "to": "en", "alignment": {"proj": p}}]} for t, p in pairs
    ]


def _libre_translation(text):
    english = word_for_word(text.replace("Casa", "casa"))
    if text.islower() or text.isupper():
        english = english.lower() if text.islower() else english.upper()
    return html.unescape(english)


def libretranslate(request):
    codes = ("es", "de", "nb", "pt", "pt-BR", "zh-Hans", "zh-Hant")
    if request.path == "/languages":
        return 200, [{"code": code, "targets": ["en"]} for code in codes]
    if request.body.get("api_key") != KEY:
        return 403, {"error": "Invalid API key"}
    if len(request.body["q"]) > 10 or request.body["source"] not in (*codes, "auto"):
        return 400, {"error": "Solicitud no válida: excede el límite de texto"}
    if any(POISON in text for text in request.body["q"]):
        return 500, {"error": "Cannot translate text"}
    return 200, {"translatedText": list(map(_libre_translation, request.body["q"]))}


SERVICES = {"google": google, "microsoft": microsoft, "libretranslate": libretranslate}
