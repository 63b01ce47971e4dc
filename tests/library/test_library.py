import pickle
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import spacy
from commands import EXAMPLES, parse, sh
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from spacy.tokens import Doc

import geotk

SMALL = {"min_users": 20, "min_city_words": 5}


@pytest.fixture
def users(example):
    found = parse((example / "users.jsonl").read_text())
    return found[::2] + found[1::2]  # They come city by city, and plain folds need a mix.


def test_the_geoparser_gives_what_the_command_does():
    records = parse((EXAMPLES / "news.jsonl").read_text())
    parser, expected = geotk.Geoparser(), sh("geotk geoparse", records).records
    assert list(parser.annotate(records)) == expected and "places" not in records[0]
    (places,) = pickle.loads(pickle.dumps(parser)).parse_many([records[0]["text"]])
    assert [place.text for place in places] == ["Perth", "Dundee", "Scotland"]
    assert asdict(places[0]).items() >= expected[0]["places"][0].items()


def test_the_geoparser_takes_settings_and_raises_its_own_errors():
    (paris,) = geotk.Geoparser(fast=True, lang="en", near=(33.6, -95.5)).parse("A fair in Paris")
    assert (paris.country, paris.kind) == ("US", "city")
    with pytest.raises(geotk.GeotkError, match="must be a string"):
        geotk.Geoparser().parse(7)
    with pytest.raises(geotk.GeotkError, match="models pull fi"):
        geotk.Geoparser(route="bridge").parse("Asun Turussa", "fi")
    with pytest.raises(geotk.GeotkError, match="route"):
        geotk.Geoparser(route="scenic")


@pytest.mark.parametrize("form", ["records", "lists", "texts", "no labels"])
def test_the_locator_works_in_cross_val_score(users, form):
    labels = [user["city"]["name" if form == "texts" else "id"] for user in users]
    shapes = {
        "lists": [u["texts"] for u in users],
        "texts": np.array([" ".join(u["texts"]) for u in users]),
    }
    locator = geotk.UserLocator("nb" if form == "lists" else "blend", **SMALL)
    y = None if form == "no labels" else labels
    assert (
        cross_val_score(locator, shapes.get(form, users), y, cv=2, error_score="raise").mean() > 0.5
    )


def test_the_locator_keeps_scikit_learn_s_contract(users):
    labels, before = [user["city"]["name"] for user in users], repr(users)
    search = GridSearchCV(geotk.UserLocator(**SMALL), {"method": ["majority", "nb"]}, cv=2)
    best = search.fit(users, labels).best_estimator_
    shares = best.predict_proba(users)
    assert (
        best.method == "nb"
        and repr(users) == before
        and best.classes_.tolist() == sorted(set(labels))
    )
    assert shares.sum(axis=1) == pytest.approx(1)
    assert best.classes_[shares.argmax(axis=1)].tolist() == best.predict(users).tolist()
    with pytest.raises(NotFittedError):
        clone(best).predict(users)
    with pytest.raises(geotk.GeotkError, match="no place's name"):
        clone(best).fit(["a", "b"], ["qqxz", "zzxq"])


def test_the_locator_and_the_commands_share_model_files(example, users):
    training = parse((example / "train.jsonl").read_text())
    geotk.UserLocator(**SMALL).fit(training).save("model")
    loaded = pickle.loads(pickle.dumps(geotk.UserLocator.load("model")))
    for model in ("model", example / "blend.geotk"):
        found = sh(f"geotk predict --model {model}", users).records
        assert loaded.locate(users) == [pytest.approx(r["predicted"], abs=0.002) for r in found]


def test_the_spacy_component_marks_places_and_survives_saving():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Lima"}])
    nlp.add_pipe("geotk")
    nlp.to_disk("pipeline")
    doc, empty = spacy.load("pipeline").pipe(["😂 From Lima to New York.", ""])
    doc = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [(span.text, span._.place["country"]) for span in doc.spans["places"]] == [
        ("Lima", "PE"),
        ("New York", "US"),
    ]
    assert [(entity.text, entity.label_) for entity in doc.ents] == [
        ("Lima", "ORG"),
        ("New York", "GPE"),
    ]
    assert (doc._.places[0]["start"], empty._.places) == (7, [])


def test_spacy_finds_the_component_without_an_import_and_users_can_check_types():
    script = "import spacy; nlp = spacy.blank('xx'); nlp.add_pipe('geotk'); print(nlp('Рейсы из Казани отменили.').ents)"
    assert sh(f'python -c "{script}"').out == "(Казани,)\n"
    heavy = sh("python -c 'import geotk, sys; print(\"numpy\" in sys.modules)'").out
    assert heavy == "False\n" and (Path(geotk.__file__).parent / "py.typed").exists()
