"""A real Argos package, labelled Esperanto to English. T5 does what the text tells it to."""

import json
import shutil
import zipfile
from pathlib import Path


def t5_small():
    from huggingface_hub import snapshot_download

    files = ["config.json", "model.safetensors", "spiece.model", "tokenizer*.json"]
    return snapshot_download("google-t5/t5-small", allow_patterns=files)


def build_package(t5_small, parent):
    from geotk.models.convert.translation import convert_translator

    folder = parent / "translate-eo_en-1_0"
    convert_translator(Path(t5_small), folder / "model")
    config = folder / "model" / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"add_source_eos": True}))
    return pack(folder, f"{t5_small}/spiece.model", "eo")


def pack(folder, pieces, code):
    """An .argosmodel of a folder that has a model."""
    shutil.copyfile(pieces, folder / "sentencepiece.model")
    (folder / "metadata.json").write_text(json.dumps({"from_code": code, "to_code": "en"}))
    archive = folder.with_suffix(".argosmodel")
    with zipfile.ZipFile(archive, "w") as packed:
        for path in folder.rglob("*"):
            packed.write(path, path.relative_to(folder.parent))
    return archive
