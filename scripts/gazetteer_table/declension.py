"""How place names are declined, learnt from simplemma's dictionaries.

Endings that many names share become rules. A form that no rule explains, such as Niemczech for
Niemcy, becomes a name of its place.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import takewhile

from entries import Entry
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from geotk.gazetteer.names import Name
from geotk.gazetteer.place import Form
from geotk.text.inflection import SHORTEST_STEM, Endings
from geotk.text.spelling import name_key

# simplemma's dictionaries of languages that decline names, and the languages that each serves.
DICTIONARIES = {
    **{code: [code] for code in ("bg", "cs", "da", "de", "el", "et", "fi", "ga", "hu", "hy")},
    **{code: [code] for code in ("is", "ka", "lt", "lv", "mk", "ml", "pl", "ro", "ru", "sk")},
    **{code: [code] for code in ("sl", "sq", "sv", "tr", "uk")},
    "hbs": ["bs", "hr", "sh", "sr"],
    "nb": ["nn", "no"],
}
_LATIN, _CYRILLIC = "abcčćdđefghijklmnoprsštuvzž", "абцчћдђефгхијклмнопрсштувзж"
_SERBIAN = str.maketrans(_LATIN + _LATIN.upper(), _CYRILLIC + _CYRILLIC.upper())
_PROMINENCE = 4.5
# How many of a language's words of names must follow a rule. One with no ending fits every word.
_RULE_WORDS, _RULE_SHARE, _NO_ENDING_SHARE = 2, 0.001, 0.03

type Paradigms = dict[str, str]  # Each lemma's other forms, a line each.


def paradigms(dictionary: str) -> Paradigms:
    forms = defaultdict(list)
    for form, lemma in (
        DefaultDictionaryFactory(cache_max_size=0).get_dictionary(dictionary).items()
    ):
        if form != lemma:
            forms[lemma].append(form)
    return {lemma: "\n".join(others) for lemma, others in forms.items()}


def _in_all_scripts(dictionary: str, words: Paradigms) -> Paradigms:
    """Serbian is also written in Cyrillic, letter for letter."""

    def cyrillic(text: str) -> str:
        return text.replace("lj", "љ").replace("nj", "њ").replace("dž", "џ").translate(_SERBIAN)

    if dictionary != "hbs":
        return words
    return {cyrillic(lemma): cyrillic(forms) for lemma, forms in words.items()} | words


def _change(form: str, base: str) -> tuple[str, str] | None:
    stem = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(form, base, strict=False))))
    return (form[stem:], base[stem:]) if stem >= SHORTEST_STEM and form != base else None


def learn(entries: list[Entry], read: Callable[[str], Paradigms]) -> dict[str, Endings]:
    """Returns each language's rules, and adds the irregular forms to the entries' names."""
    named = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        if entry.place.prominence >= _PROMINENCE:
            for text, form, lang in [Name(entry.place.name, Form.MAIN), *entry.names]:
                if form <= Form.OTHER and (lang or form is Form.MAIN):
                    named[lang][text].append(entry)
    rules = {}
    for dictionary, languages in DICTIONARIES.items():
        own = {text: places for lang in languages for text, places in named[lang].items()}
        whole = named[""] | own
        # Adjectives have no capital in a dictionary, and a name may have any of their genders.
        openers = {words[0].lower() for text in own if len(words := re.split("[ -]", text)) > 1}
        pairs = []
        for lemma, lines in _in_all_scripts(dictionary, read(dictionary)).items():
            forms = lines.split("\n")
            is_name = lemma in whole or (lemma.capitalize() in own and lemma.islower())
            for base in sorted(openers.intersection(forms) if lemma.islower() else ()):
                pairs += [(form, base) for form in forms]
            if is_name or lemma in openers:
                pairs += [(form, lemma) for form in forms]
        changes = {(base, _change(name_key(form), name_key(base))) for form, base in pairs}
        counts = Counter(change for _, change in changes if change)
        words = len({base for base, _ in changes})
        common = {
            change
            for change, count in counts.items()
            if count >= max(_RULE_WORDS, words * (_RULE_SHARE if change[0] else _NO_ENDING_SHARE))
        }
        for form, base in pairs:
            if base in whole and _change(name_key(form), name_key(base)) not in common:
                for entry in dict.fromkeys(whole[base]):
                    entry.names += [Name(form, Form.OTHER, lang) for lang in languages]
        endings = defaultdict(list)
        for ending, base in sorted(common, key=lambda change: (-counts[change], change)):
            endings[ending].append(base)
        rules |= {lang: dict(endings) for lang in languages}
    return rules
