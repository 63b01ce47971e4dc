"""What a user would write with the stock packages: models loaded once, their own batching on.

python bench/peers.py NAME [ARGUMENT...] < records.jsonl
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace

Records = Iterator[dict]


def langid(records: Records) -> Records:
    from langid.langid import LanguageIdentifier, model

    classify = LanguageIdentifier.from_modelstring(model, norm_probs=True).classify
    return (record | {"lang": classify(record["text"])[0]} for record in records)


def py3langid(records: Records) -> Records:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    classify = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True).classify
    return (record | {"lang": classify(record["text"])[0]} for record in records)


def naive_bayes(records: Records, cities_file: str) -> Records:
    """A model for each language. Its weights are dense, so the vocabulary must be capped."""
    import numpy as np
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.neighbors import BallTree

    posts = [(p["user"], p["text"], p["lang"], p["lat"], p["lon"]) for p in py3langid(records)]
    tree = BallTree(np.radians(json.loads(Path(cities_file).read_text())), metric="haversine")
    cities = tree.query(np.radians([post[3:] for post in posts]), return_distance=False)[:, 0]
    users, languages = defaultdict(list), defaultdict(list)
    for (user, text, lang, _, _), city in zip(posts, cities.tolist(), strict=True):
        users[user].append((text, lang, city))
    for rows in users.values():
        texts, langs, homes = zip(*rows, strict=True)
        lang, home = (Counter(values).most_common(1)[0][0] for values in (langs, homes))
        languages[lang].append((" ".join(texts), home))
    models = {}
    for lang, rows in languages.items():
        if len(rows) >= 50:
            texts, homes = zip(*rows, strict=True)
            words = CountVectorizer(min_df=2, max_features=50_000)
            models[lang] = words, MultinomialNB().fit(words.fit_transform(texts), homes)
            yield {"lang": lang, "users": len(rows)}


def argos(records: Records, folder: str) -> Records:
    """Its sentence splitters need a network, so it is spared them: each text is one sentence."""
    import ctranslate2
    from argostranslate.package import Package
    from argostranslate.translate import apply_packaged_translation

    package = Package(Path(folder))
    model = ctranslate2.Translator(f"{folder}/model", compute_type="auto")
    whole = SimpleNamespace(split_sentences=lambda text: [text])
    for record in records:
        (best,) = apply_packaged_translation(package, record["text"], model, whole, 1)
        yield record | {"translation": best.value}


def _aligner() -> Callable[[object, object], list]:
    from simalign import SentenceAligner

    aligner = SentenceAligner("google-bert/bert-base-multilingual-cased", matching_methods="a")
    return lambda source, target: aligner.get_word_aligns(source, target)["inter"]


def simalign(records: Records) -> Records:
    align = _aligner()
    return (record | {"links": align(record["src"], record["tgt"])} for record in records)


def transformers(records: Records, field: str = "text") -> Records:
    from transformers import pipeline

    ner = pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="first")
    ordered = sorted(records, key=lambda record: len(record[field]))
    for record, found in zip(ordered, ner([r[field] for r in ordered], batch_size=16), strict=True):
        yield record | {"places": [e["word"] for e in found if e["entity_group"] == "LOC"]}


def chain(records: Records, folder: str) -> Records:
    """Only sentences with a place are aligned, as in geotk."""
    align = _aligner()
    for record in transformers(argos(records, folder), "translation"):
        yield record | {"links": record["places"] and align(record["text"], record["translation"])}


def spacy(records: Records, pipeline: str) -> Records:
    import spacy

    nlp = spacy.load(pipeline, enable=["ner"])
    for doc, record in nlp.pipe(((record["text"], record) for record in records), as_tuples=True):
        spans = (entity for entity in doc.ents if entity.label_ in ("GPE", "LOC"))
        yield record | {"places": [{"start": s.start_char, "end": s.end_char} for s in spans]}


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    for result in globals()[name](map(json.loads, sys.stdin), *arguments):
        print(json.dumps(result))
