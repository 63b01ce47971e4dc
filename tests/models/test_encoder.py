import numpy as np
import pytest

from geotk.models.encoder import load_encoder
from geotk.models.pretrained import ENGLISH_NER, MULTILINGUAL
from geotk.places.mention import Text
from geotk.places.recognize.english import bert_tagger
from geotk.places.recognize.english.bert_tagger import BertTagger

SENTENCES = [
    "Maria Keller left Hamburg for a job at Siemens in Buenos Aires .",
    "The Red Cross said on Monday that floods had cut off northern Bangladesh .",
    "A Norwegian trawler was towed into Aberdeen after losing power in the North Sea .",
]


@pytest.mark.stock
def test_int8_names_are_those_of_the_transformers_pipeline(host, monkeypatch):
    from transformers import pipeline

    monkeypatch.setattr(bert_tagger, "_doubted", lambda runs, *_: runs)
    stock = pipeline("ner", ENGLISH_NER.repository, aggregation_strategy="first")
    tagged = BertTagger(host).tag([Text(text, "en") for text in SENTENCES])
    for text, (sentence,) in zip(SENTENCES, tagged, strict=True):
        ours = [
            (*e.span, ("O", "LOC", "PER", "ORG", "MISC")[e.types.argmax()])
            for e in sentence.entities()
        ]
        assert ours == [(e["start"], e["end"], e["entity_group"]) for e in stock(text)]


def test_vectors_do_not_depend_on_the_batch_and_long_input_is_whole(host):
    encoder = load_encoder(host, MULTILINGUAL)
    short, longer = (encoder.vocabulary.split(text.split()).ids for text in SENTENCES[:2])
    (alone,) = encoder.encode([short])
    together, _, long, empty = encoder.encode([short, short + longer[:1], longer * 60, []])
    np.testing.assert_allclose(alone, together, atol=0.15)
    assert (len(long), len(empty)) == (60 * len(longer), 0)
