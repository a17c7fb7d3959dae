"""Converts a Whisper model from Transformers weights to CTranslate2's, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

_TIMESTAMP_STEP_S = 0.02


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = {
        name: array for file in source.glob("model*.safetensors") for name, array in load_file(file).items()
    }

    def fill(spec: Any, *modules: str) -> None:
        """Several modules are stacked into one, as CTranslate2 fuses attention's projections."""
        matrices = [weights[f"{module}.weight"] for module in modules]
        biases = [
            weights.get(f"{m}.bias", np.zeros(len(w), w.dtype))
            for m, w in zip(modules, matrices, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(matrices), np.concatenate(biases)

    def fill_norm(spec: Any, module: str) -> None:
        spec.gamma, spec.beta = weights[f"{module}.weight"], weights[f"{module}.bias"]

    def fill_attention(spec: Any, module: str, groups: tuple[str, ...]) -> None:
        for linear, group in zip(spec.linear, groups, strict=True):
            fill(linear, *(f"{module}.{name}_proj" for name in group.split()))
        fill_norm(spec.layer_norm, f"{module}_layer_norm")

    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    for stack, prefix in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
        fill_norm(stack.layer_norm, f"{prefix}.layer_norm")
        for index, layer in enumerate(stack.layer):
            module = f"{prefix}.layers.{index}"
            fill_attention(layer.self_attention, f"{module}.self_attn", ("q k v", "out"))
            if stack is spec.decoder:
                fill_attention(layer.attention, f"{module}.encoder_attn", ("q", "k v", "out"))
            fill(layer.ffn.linear_0, f"{module}.fc1")
            fill(layer.ffn.linear_1, f"{module}.fc2")
            fill_norm(layer.ffn.layer_norm, f"{module}.final_layer_norm")
    fill(spec.encoder.conv1, "model.encoder.conv1")
    fill(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights.get("proj_out.weight", spec.decoder.embeddings.weight)

    spec.config.suppress_ids = generation.get("suppress_tokens", [])
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens", [])
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.register_vocabulary(_vocabulary(source, config["vocab_size"]))
    spec.validate()
    spec.optimize(quantization="float16")  # the precision that Whisper was published in
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


def _vocabulary(source: Path, size: int) -> list[str]:
    ids = Tokenizer.from_str((source / "tokenizer.json").read_text("utf-8")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    # Older tokenizers leave out the timestamps, which end the vocabulary.
    return tokens + [f"<|{step * _TIMESTAMP_STEP_S:.2f}|>" for step in range(size - len(tokens))]
