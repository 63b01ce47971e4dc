"""No Marian model can be counted on here, so this one is tiny and untrained: it says one word."""

import json
import shutil

import numpy as np
from safetensors.numpy import save_file
from sentencepiece import SentencePieceProcessor

WIDTH = 16


def build_marian(t5_small, folder, word="house", stops=True, positions=512):
    """Unless it `stops`, it repeats its word for as long as it may."""
    folder.mkdir()
    spm = shutil.copyfile(f"{t5_small}/spiece.model", folder / "source.spm")
    source = SentencePieceProcessor(model_file=str(spm)).encode("la casa", out_type=str)
    words = ["</s>", "<unk>", *source, f"▁{word}", "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({piece: n for n, piece in enumerate(words)}))
    config = {"model_type": "marian", "d_model": WIDTH, "max_position_embeddings": positions}
    shapes = {"model.shared.weight": (len(words), WIDTH)}
    for side, attentions in (("encoder", ["self"]), ("decoder", ["self", "encoder"])):
        config |= {f"{side}_layers": 1, f"{side}_attention_heads": 2}
        linears = [f"{a}_attn.{part}_proj" for a in attentions for part in ("q", "k", "v", "out")]
        norms = [f"{a}_attn_layer_norm" for a in attentions]
        for name in [*linears, "fc1", "fc2", *norms, "final_layer_norm"]:
            prefix = f"model.{side}.layers.0.{name}"
            shapes[f"{prefix}.weight"] = (WIDTH,) if "norm" in name else (WIDTH, WIDTH)
            shapes[f"{prefix}.bias"] = (WIDTH,)
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.02, shape).astype("f4") for name, shape in shapes.items()}
    bias = weights["final_logits_bias"] = np.zeros((1, len(words)), "f4")
    bias[0, words.index(f"▁{word}")] = 20
    bias[0, 0] = 10 if stops else -1000
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    return folder
