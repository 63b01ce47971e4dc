"""Conversion without torch, against torch's files and CTranslate2's own converter."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from commands import ROOT, sh
from marian_model import build_marian

from geotk.models.convert.translation import convert_translator
from geotk.models.convert.weights import read_weights


@pytest.mark.parametrize("layout", ["zipped", "plain"])
def test_torch_s_files_are_read_without_torch(layout, tmp_path):
    """Saved by torch.save from the tensors below: views of one storage, and two short types."""
    shutil.copyfile(ROOT / f"tests/stored/torch-{layout}.bin", "pytorch_model.bin")
    table = np.arange(12).reshape(3, 4)
    expected = {"table": table, "turned": table.T, "corner": table[1:, 2:]}
    expected |= {"half": [0.5, -2], "brain": [1.5, -3]}
    weights = read_weights(tmp_path)
    assert {name: array.tolist() for name, array in weights.items()} == {
        name: np.array(values).tolist() for name, values in expected.items()
    }


class Toucher:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_a_pickle_s_code_is_refused_and_never_run(t5_small):
    folder = build_marian(t5_small, Path("marian"))
    (folder / "model.safetensors").unlink()
    (folder / "pytorch_model.bin").write_bytes(pickle.dumps(Toucher()))
    assert "not a tensor" in sh("geotk models pull ./marian", status=1).err
    assert not Path("ran").exists()


def test_a_weights_file_that_is_cut_short_is_refused(tmp_path):
    Path("pytorch_model.bin").write_bytes((ROOT / "tests/stored/torch-plain.bin").read_bytes()[:-4])
    with pytest.raises(ValueError, match="cut short"):
        read_weights(tmp_path)


def scores(folder, pairs):
    import ctranslate2

    results = ctranslate2.Translator(str(folder)).score_batch(*zip(*pairs, strict=True))
    return np.concatenate([result.log_probs for result in results])


def assert_same_as_stock(source, pairs):
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(str(source)).convert("stock", quantization="int8")
    convert_translator(Path(source), Path("ours"))
    expected = scores("stock", pairs)
    assert expected.std() > 0.1
    assert scores("ours", pairs) == pytest.approx(expected, abs=0.02)


T5_PAIRS = [
    (["▁The", "▁house", "▁is", "▁small", "</s>"], ["▁Das", "▁Haus", "▁ist", "▁klein"]),
    (["▁Good", "▁morning", "</s>"], ["▁Guten", "▁Morgen"]),
]


@pytest.mark.stock
def test_t5_is_converted_as_by_the_stock_converter(t5_small):
    assert_same_as_stock(t5_small, T5_PAIRS)


@pytest.mark.stock
def test_a_gated_t5_like_flan_is_converted_as_by_the_stock_converter(t5_small):
    import torch
    from transformers import T5Config, T5ForConditionalGeneration

    torch.manual_seed(0)
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_heads": 2, "num_layers": 2}
    config = T5Config(
        feed_forward_proj="gated-gelu", tie_word_embeddings=False, decoder_start_token_id=0, **sizes
    )
    T5ForConditionalGeneration(config).save_pretrained("t5")
    for name in ("spiece.model", "tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(f"{t5_small}/{name}", f"t5/{name}")
    assert_same_as_stock("t5", T5_PAIRS)


@pytest.mark.stock
def test_marian_is_converted_as_by_the_stock_converter(t5_small):
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    words = ["</s>", "<unk>", *"abcdefgh", "<pad>"]
    Path("vocab.json").write_text(json.dumps({word: n for n, word in enumerate(words)}))
    spm = f"{t5_small}/spiece.model"
    MarianTokenizer(spm, spm, "vocab.json").save_pretrained("marian")
    sizes = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (("layers", 2), ("attention_heads", 2), ("ffn_dim", 32))
    }
    pad = {"pad_token_id": len(words) - 1, "decoder_start_token_id": len(words) - 1}
    like_opus = {"activation_function": "swish", "scale_embedding": True}
    torch.manual_seed(0)
    model = MarianMTModel(
        MarianConfig(vocab_size=len(words), d_model=16, **pad, **sizes, **like_opus)
    )
    for weights in (*model.parameters(), model.final_logits_bias):
        if weights.requires_grad or weights is model.final_logits_bias:
            weights.data += 0.3 * torch.randn_like(weights)
    model.save_pretrained("marian")
    pairs = [([*"abcab", "</s>"], [*"hgfe"]), ([*"dd", "</s>"], [*"aeb"])]
    assert_same_as_stock("marian", pairs)
    Path("marian/model.safetensors").unlink()
    for zipped in (True, False):
        torch.save(
            model.state_dict(), "marian/pytorch_model.bin", _use_new_zipfile_serialization=zipped
        )
        convert_translator(Path("marian"), Path(f"{zipped}"))
        assert scores(zipped, pairs) == pytest.approx(scores("ours", pairs))
