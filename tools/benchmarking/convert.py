"""Turns a Transformer that Marian trained into an int8 model, in CTranslate2's environment.

convert.py FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np
from ctranslate2.converters import MarianConverter
from sentencepiece import SentencePieceProcessor

folder = Path(sys.argv[1])
tokenizer = SentencePieceProcessor(str(folder / "vocab.spm"))
pieces = (json.dumps(tokenizer.id_to_piece(n), ensure_ascii=False) for n in range(len(tokenizer)))
vocab = folder / "vocab.yml"
vocab.write_text("".join(f"{piece}: {n}\n" for n, piece in enumerate(pieces)), encoding="utf-8")

# Marian pads its settings with zero bytes, but the converter expects just one.
arrays = dict(np.load(folder / "model.npz"))
settings = arrays["special:model.yml"].tobytes().partition(b"\0")[0] + b"\0"
arrays["special:model.yml"] = np.frombuffer(settings, np.int8)
np.savez(folder / "trimmed.npz", **arrays)
converter = MarianConverter(str(folder / "trimmed.npz"), [str(vocab)] * 2)
converter.convert(str(folder / "int8"), quantization="int8", force=True)
