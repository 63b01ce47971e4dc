import json
import os
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from commands import sh, texts_of
from marian_model import build_marian
from servers import serving

from geotk.library.environment import this_host
from geotk.translate import argos_packages
from geotk.translate.argos import Argos
from geotk.translate.decoding import Decoder, _looped
from geotk.translate.translator import EngineSettings

TASK = "translate English to German: "
TEXTS = [
    f"{TASK}My brother lives in Berlin and works in Hamburg.",
    f"{TASK}The weather is very cold today.",
    f"{TASK}We would like to thank everyone who helped us to finish the bridge before the winter.",
]


@pytest.mark.stock
def test_output_is_that_of_stock_argos(argosmodel, monkeypatch, tmp_path):
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    import ctranslate2
    from argostranslate.package import Package
    from argostranslate.translate import apply_packaged_translation

    folder = argos_packages.install(this_host(), argosmodel).folder
    model = ctranslate2.Translator(str(folder / "model"), compute_type="default")
    whole = SimpleNamespace(
        split_sentences=lambda text: [text]
    )  # Stock's splitters need a network.
    stock = [
        apply_packaged_translation(Package(folder), text, model, whole, 1)[0].value
        for text in TEXTS
    ]
    engine = Argos(EngineSettings(this_host()))
    engine.prepare("eo", may_fetch=False)
    assert engine.translate_sentences(TEXTS, "eo") == stock


def test_an_imported_package_runs_the_whole_bridge_on_a_long_text(argosmodel):
    text = " ".join([*(f"{TASK}We waited for {n} days." for n in range(2, 62)), TEXTS[0]])
    sh(f"geotk models import {argosmodel}")
    (record,) = sh(
        "geotk translate | geotk align | geotk geoparse --route bridge",
        [{"text": text, "lang": "eo"}],
    ).records
    assert record["translation"].count("Tage") == 60 and texts_of(record)[-2:] == [
        "Berlin",
        "Hamburg",
    ]
    assert record["places"][-1]["end"] == len(text) - 1
    alone = sh("geotk geoparse", [{"text": TEXTS[0], "lang": "eo"}]).records[0]
    assert [place["via"] for place in alone["places"]] == ["both", "both"]


def test_a_package_is_fetched_from_the_index_once_and_can_be_removed(argosmodel):
    def answer(request):
        links = ["ipfs://skipped", f"{server.url}/missing", f"{server.url}/eo.argosmodel"]
        replies = {
            "/index.json": [{"from_code": "eo", "to_code": "en", "links": links}],
            "/eo.argosmodel": argosmodel.read_bytes(),
        }
        return (200, replies[request.path]) if request.path in replies else (404, {})

    record = [{"text": TEXTS[1], "lang": "eo"}]
    with serving(answer) as server:
        index = {"ARGOS_PACKAGE_INDEX": f"{server.url}/"}
        sh("geotk geoparse", record, **index)
        sh("geotk translate --offline", record, status=3, **index)
        assert not server.requests
        for _ in range(2):
            assert "Wetter" in sh("geotk translate", record, **index).records[0]["translation"]
        assert len(server.requests) == 3
        assert "argos-eo" not in sh("geotk models remove eo && geotk models list").out
        assert "argos-eo" in sh("geotk models pull eo && geotk models list", **index).out
        assert "no package from fi" in sh("geotk models pull fi", status=1, **index).err
    Path(os.environ["GEOTK_HOME"], "argos-eo/model/model.bin").write_bytes(b"cut")
    assert "geotk models remove argos-eo" in sh("geotk translate --no-cache", record, status=1).err


def test_unreachable_sources_are_reported_on_each_record():
    records = [{"text": "Hyvää huomenta", "lang": "fi"}, {"text": "ok", "lang": "und"}]
    first, second = sh(
        "geotk translate", records, status=3, HF_ENDPOINT="http://127.0.0.1:9"
    ).records
    assert first["translation"] is None and "index cannot be read" in first["translation_error"]
    assert (
        "cannot be reached" in first["translation_error"]
        and "undetermined" in second["translation_error"]
    )


@pytest.mark.parametrize(
    ("metadata", "extra", "cause"),
    [
        ({"from_code": "eo", "to_code": "en"}, "../../escaped", "outside its folder"),
        ({"from_code": "../escaped", "to_code": "en"}, "p/x", "not a language code"),
        ({"from_code": "en", "to_code": "eo"}, "p/x", "not into English"),
        ([], "p/x", "metadata.json"),
    ],
)
def test_a_stranger_s_package_installs_nothing(metadata, extra, cause):
    with zipfile.ZipFile("bad.argosmodel", "w") as archive:
        archive.writestr("p/metadata.json", json.dumps(metadata))
        for name in ("p/model/model.bin", "p/sentencepiece.model", extra):
            archive.writestr(name, "x")
    home = Path(os.environ["GEOTK_HOME"])
    before = sorted(home.parent.rglob("*"))
    assert cause in sh("geotk models import bad.argosmodel", status=1).err
    assert sorted(home.parent.rglob("*")) == before


def test_a_looping_output_is_retried(argosmodel):
    from sentencepiece import SentencePieceProcessor

    folder = argos_packages.install(this_host(), argosmodel).folder
    pieces = SentencePieceProcessor(model_file=str(folder / "sentencepiece.model"))
    sources = pieces.encode(
        ["geschlossen", "Mira", "casa", "hola amigo", "ja", "Sevilla"], out_type=str
    )
    decoder = Decoder(this_host(), folder / "model", 4, 0.2)
    assert any(map(_looped, sources, decoder._run(sources), strict=False))
    for output in decoder.decode(sources):
        words = pieces.decode(output).split()
        assert len(words) == len(set(words))


def test_a_fetched_hub_model_needs_no_connection_afterwards():
    command, record = (
        "geotk translate --no-cache --hub-model google-t5/t5-small",
        [{"text": "Haus", "lang": "de"}],
    )
    first = sh(f"{command} -q", record)
    with serving(lambda _: (404, {})) as server:
        elsewhere = {"ARGOS_PACKAGE_INDEX": server.url, "HF_ENDPOINT": server.url}
        assert sh(f"{command} --engine argos,hub", record, **elsewhere).records == first.records
    assert first.err == "" and not server.requests


def test_a_country_s_name_alone_is_translated_exactly(t5_small):
    done = sh(f"geotk translate --hub-model {t5_small}", [{"text": "Hongrie", "lang": "fr"}])
    assert done.records[0]["translation"] == "Hungary"


def test_a_marian_folder_is_converted_and_run(t5_small):
    build_marian(t5_small, Path("marian"))
    (record,) = sh(
        "geotk translate --hub-model marian", [{"text": "la casa", "lang": "es"}]
    ).records
    assert (record["translation"], record["translator"]) == ("house", "hub")
