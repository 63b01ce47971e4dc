"""Engines tried in order, behind the cache."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from geotk.models.language_id import languages_of
from geotk.records import Outcome, Record, Unfinished
from geotk.storage.cache import Cache
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.text.spans import as_rows, from_rows
from geotk.text.varieties import fullest_tag, variety_of
from geotk.translate import engines
from geotk.translate.local import LocalTranslator, has_words
from geotk.translate.translator import EngineSettings, Translation, Translator, Untranslatable

COPY = "copy"
_OWN_FIELDS = ("translation_error", "alignment", "aligner")


@dataclass
class Chain:
    plan: engines.Plan
    settings: EngineSettings
    use_cache: bool = True
    _engines: dict[str, Translator] = field(default_factory=dict)
    _scopes: dict[tuple[str, str], str | Untranslatable] = field(default_factory=dict)

    @classmethod
    def of(
        cls, choices: str | Sequence[str], default: list[str], settings: EngineSettings, cache: bool
    ) -> Self:
        """From the values of --engine. Naming a hub model chooses the hub engine."""
        listed = [choices] if isinstance(choices, str) else choices
        plan = engines.parse_plan(listed, ["hub"] if settings.hub_model else default)
        return cls(plan, settings, cache)

    def __getstate__(self) -> dict[str, object]:
        """Another process opens its own engines."""
        return vars(self) | {"_engines": {}, "_scopes": {}}

    @property
    def _cache(self) -> Cache:
        return Cache(self.settings.host.home, "translations")

    def _texts(self, records: list[Record]) -> list[tuple[str, str]]:
        langs = languages_of(self.settings.host, records)
        return [(r["text"], fullest_tag(r, lang)) for r, lang in zip(records, langs, strict=True)]

    def _engines_for(self, variety: str) -> list[str]:
        return self.plan.get(language_code(variety), self.plan[None])

    def annotate(self, records: list[Record]) -> list[Outcome]:
        """The `translate` command's work on a batch."""
        outcomes: list[Outcome] = []
        for record, result in zip(records, self.translate(self._texts(records)), strict=True):
            if isinstance(result, str) and isinstance(record.get("translation"), str):
                outcomes.append(record)  # One that it came with is better than none.
                continue
            for name in _OWN_FIELDS:
                record.pop(name, None)
            if isinstance(result, str):
                record |= {"translation": None, "translator": None, "translation_error": result}
                outcomes.append(Unfinished(record, result))
            else:
                record |= {"translation": result.text, "translator": result.engine}
                outcomes.append(
                    record | ({"alignment": as_rows(result.links)} if result.links else {})
                )
        return outcomes

    def translate(self, texts: Sequence[tuple[str, str]]) -> list[Translation | str]:
        """For each text and its language tag, the translation or the reason there is none."""
        texts = _with_varieties(texts)
        done = {lang: self._translate(group, lang) for lang, group in _foreign(texts).items()}
        return [done.get(lang, {}).get(text, Translation(text, COPY)) for text, lang in texts]

    def _translate(self, texts: list[str], lang: str) -> dict[str, Translation | str]:
        results: dict[str, Translation | str] = {}
        faults: dict[str, list[str]] = defaultdict(list)
        for name in self._engines_for(lang):
            if not (texts := [text for text in texts if text not in results]):
                break
            for text, result in self._by_engine(name, texts, lang).items():
                if isinstance(result, Translation):
                    results[text] = result
                else:
                    faults[text].append(f"{name}: {result}")
        return {text: "; ".join(reasons) for text, reasons in faults.items()} | results

    def _by_engine(
        self, name: str, texts: list[str], lang: str
    ) -> dict[str, Translation | Untranslatable]:
        scope = self._scope(name, lang)
        if isinstance(scope, Untranslatable):
            return dict.fromkeys(texts, scope)
        results: dict[str, Translation | Untranslatable] = {
            text: Translation(english, name, from_rows(rows) or None)
            for text, (english, rows) in self._cache.get(
                scope, texts if self.use_cache else ()
            ).items()
        }
        try:
            needed = [text for text in texts if text not in results]
            for part in self._engines[name].translate(needed, lang) if needed else ():
                results |= part
                if self.use_cache:
                    good = {t: r for t, r in part.items() if isinstance(r, Translation)}
                    self._cache.put(
                        scope, {t: (r.text, as_rows(r.links or ())) for t, r in good.items()}
                    )
        except Untranslatable as error:
            return dict.fromkeys(texts, error) | results
        return results

    def _engine(self, name: str) -> Translator:
        if name not in self._engines:
            self._engines[name] = engines.create(name, self.settings)
        return self._engines[name]

    def _scope(self, name: str, lang: str) -> str | Untranslatable:
        """Asked once for each language, so that an unreachable source is waited for once."""
        if (name, lang) not in self._scopes:
            engine = self._engine(name)
            # With a model for the language already here, no connection is opened to find a better.
            rivals = map(self._engine, self._engines_for(lang))
            is_served = any(isinstance(r, LocalTranslator) and r.has_model(lang) for r in rivals)
            may_fetch = self.settings.may_fetch and not is_served
            try:
                if lang == UNDETERMINED and isinstance(engine, LocalTranslator):
                    raise Untranslatable("the text's language is undetermined")
                self._scopes[name, lang] = f"{name} {lang} {engine.prepare(lang, may_fetch)}"
            except Untranslatable as error:
                self._scopes[name, lang] = error
        return self._scopes[name, lang]

    def estimate(self, batches: Iterable[list[Record]]) -> list[Record]:
        """What each engine would be sent, less repeats and what is cached. Nothing is sent."""
        counts: dict[str | None, Counter[str]] = defaultdict(Counter)
        seen: set[int] = set()
        for records in batches:
            for lang, group in _foreign(_with_varieties(self._texts(records))).items():
                group = [text for text in group if hash((text, lang)) not in seen]
                seen.update(hash((text, lang)) for text in group)
                plan = self._engines_for(lang)
                name = next((n for n in plan if isinstance(self._scope(n, lang), str)), None)
                if name and self.use_cache:
                    cached = self._cache.get(str(self._scope(name, lang)), group)
                    counts[name]["cached"] += len(cached)
                    group = [text for text in group if text not in cached]
                counts[name]["texts"] += len(group)
                if name:
                    counts[name]["billable_characters"] += sum(
                        map(self._engines[name].billable, group)
                    )
        fields = ("texts", "cached", "billable_characters")
        return [{"engine": name} | {f: found[f] for f in fields} for name, found in counts.items()]

    def serves(self, text: str, tag: str) -> bool:
        """Whether any engine is ready for the text's language."""
        lang = variety_of(text, tag)
        scopes = (self._scope(name, lang) for name in self._engines_for(lang))
        return any(isinstance(scope, str) for scope in scopes)


def _with_varieties(texts: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(text, variety_of(text, tag)) for text, tag in texts]


def _foreign(texts: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    """The distinct texts that have something to translate, by language."""
    groups: dict[str, list[str]] = defaultdict(list)
    for text, lang in dict.fromkeys(texts):
        if lang != "en" and has_words(text):
            groups[lang].append(text)
    return groups
