import json
import os
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from argos_package import pack
from commands import sh, texts_of
from marian_model import build_marian
from sentencepiece import SentencePieceProcessor
from servers import serving

from geotk.library.environment import this_host
from geotk.models.convert.translation import convert_translator
from geotk.storage.cache import Cache
from geotk.translate import argos, argos_packages
from geotk.translate.argos import Argos
from geotk.translate.decoding import Decoder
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
    doubtful = f"{TEXTS[0].removesuffix('.')} near Quorvendahl."
    records = sh(
        "geotk geoparse", [{"text": t, "lang": "eo"} for t in (TEXTS[0], doubtful)]
    ).records
    assert [record["places"][0]["via"] for record in records] == ["direct", "both"]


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
        assert {request.headers["user-agent"] for request in server.requests} == {"ArgosTranslate"}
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
    folder = argos_packages.install(this_host(), argosmodel).folder
    pieces = SentencePieceProcessor(model_file=str(folder / "sentencepiece.model"))
    sources = pieces.encode(
        ["geschlossen", "Mira", "casa", "hola amigo", "ja", "Sevilla"], out_type=str
    )
    decoder = Decoder(this_host(), folder / "model", "default", beam=4, length_penalty=0.2)
    assert any(map(decoder._looped, sources, decoder._run(sources), strict=False))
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


@pytest.mark.parametrize("positions", [64, 512])
def test_marian_is_never_run_past_its_positions(t5_small, positions):
    """The model would go on for ever, and each ligature is many tokens."""
    build_marian(t5_small, Path("marian"), stops=False, positions=positions)
    records = [{"text": text, "lang": "es"} for text in ("ﷺ " * 150, "la casa " * 55)]
    found = sh("geotk translate --beam 1 --hub-model marian", records).records
    assert all("house" in record["translation"] for record in found)


def test_a_sentence_past_the_model_s_positions_is_translated_whole(argosmodel):
    folder = argos_packages.install(this_host(), argosmodel).folder
    pieces = SentencePieceProcessor(model_file=str(folder / "sentencepiece.model"))
    decoder = Decoder(this_host(), folder / "model", "default", beam=1, positions=32)
    sentence = "We live in Berlin, our parents live in Hamburg, and my brother works in Dresden."
    (output,) = decoder.decode(
        [pieces.encode(sentence, out_type=str)], pieces.encode(TASK, out_type=str)
    )
    assert all(city in pieces.decode(output) for city in ("Berlin", "Hamburg", "Dresden"))


@pytest.fixture
def tiny_package(t5_small, tmp_path):
    """Makes an .argosmodel with a code, whose model answers with that code. It is in float32."""

    def make(code):
        source = build_marian(t5_small, tmp_path / f"source-{code}", word=code)
        convert_translator(source, tmp_path / code / "model", quantization="float32")
        return pack(tmp_path / code, source / "source.spm", code)

    return make


def test_a_package_runs_in_the_type_that_it_was_saved_in(tiny_package):
    package = argos_packages.install(this_host(), tiny_package("es"))
    _, decoder = argos._load(this_host(), package, 4)
    assert decoder._model.compute_type == "float32"


def test_output_cached_under_int8_is_not_served(tiny_package):
    folder = argos_packages.install(this_host(), tiny_package("es")).folder
    model = (folder / "model/model.bin").stat()
    older_scope = f"argos es {folder} {model.st_size} {model.st_mtime_ns} beam 4"
    Cache(this_host().home, "translations").put(older_scope, {"la casa": ["mainstre mainstre", []]})
    assert (
        sh("geotk translate", [{"text": "la casa", "lang": "es"}]).records[0]["translation"] == "es"
    )


def test_each_variety_gets_its_own_package_or_else_its_language_s(tiny_package):
    packages = {
        f"/{code}": tiny_package(code).read_bytes() for code in ("zh", "zt", "pt", "pb", "nb")
    }

    def answer(request):
        index = [{"from_code": p[1:], "to_code": "en", "links": [server.url + p]} for p in packages]
        return 200, packages.get(request.path, index)

    def translate(options=""):
        texts = [("zh", "我们"), ("zh", "我們"), ("pt", "casa"), ("pt-BR", "casa"), ("no", "hus")]
        records = [{"lang": lang, "text": text} for lang, text in texts]
        done = sh(f"geotk translate {options}", records, ARGOS_PACKAGE_INDEX=server.url)
        return [record["translation"] for record in done.records]

    with serving(answer) as server:
        sh("geotk models pull zh pt no", ARGOS_PACKAGE_INDEX=server.url)
        assert translate("--offline") == ["zh", "zh", "pt", "pt", "nb"]
        assert translate() == ["zh", "zt", "pt", "pb", "nb"]


def test_a_download_that_fails_or_breaks_off_is_tried_again(tiny_package):
    whole = tiny_package("es").read_bytes()
    with serving(lambda _: (200, whole)) as server:
        index = [{"from_code": "es", "to_code": "en", "links": [f"{server.url}/es"]}]
        cut = (200, whole[:100], {"Content-Length": len(whole)})
        server.faults = [(503, b""), (200, index), (502, b""), cut]
        sh("geotk models pull es", ARGOS_PACKAGE_INDEX=server.url)
    assert argos_packages.installed(this_host(), "es") and len(server.requests) == 5
