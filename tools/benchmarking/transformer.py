"""Writes a Transformer with random weights in int8, in CTranslate2's environment.

    transformer.py FOLDER

Its shape is that of the published Multi30k model of our size (Wu et al. 2021). Its speed does not
depend on its weights, since `decode.py` sets the length of its translations.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerSpec
from sentencepiece import SentencePieceProcessor

LAYERS, HEADS, WIDTH, INNER_WIDTH = 4, 4, 128, 256

folder, chance = Path(sys.argv[1]), np.random.default_rng(0)
tokenizer = SentencePieceProcessor(str(folder / "vocab.spm"))
pieces = [tokenizer.id_to_piece(number) for number in range(len(tokenizer))]


def random(*shape: int) -> np.ndarray:
    return chance.normal(0, shape[-1] ** -0.5, shape).astype(np.float32)


def fill(layer_norm: Any, linears: list[Any], shapes: list[tuple[int, int]]) -> None:
    layer_norm.gamma, layer_norm.beta = 1 + random(WIDTH), random(WIDTH)
    for linear, (outputs, inputs) in zip(linears, shapes, strict=True):
        linear.weight, linear.bias = random(outputs, inputs), random(outputs)


spec = TransformerSpec.from_config(LAYERS, HEADS, pre_norm=False)
spec.config.bos_token = spec.config.decoder_start_token = "</s>"
table = random(len(pieces), WIDTH)
spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = table
spec.decoder.projection.weight = table
for layer in (*spec.encoder.layer, *spec.decoder.layer):
    own, forward = layer.self_attention, layer.ffn
    fill(own.layer_norm, own.linear, [(3 * WIDTH, WIDTH), (WIDTH, WIDTH)])
    shapes = [(INNER_WIDTH, WIDTH), (WIDTH, INNER_WIDTH)]
    fill(forward.layer_norm, [forward.linear_0, forward.linear_1], shapes)
for attention in (layer.attention for layer in spec.decoder.layer):
    fill(attention.layer_norm, attention.linear, [(n * WIDTH, WIDTH) for n in (1, 2, 1)])
spec.register_source_vocabulary(pieces)
spec.register_target_vocabulary(pieces)
spec.validate()
spec.optimize("int8")
(folder / "int8").mkdir(exist_ok=True)
spec.save(str(folder / "int8"))
