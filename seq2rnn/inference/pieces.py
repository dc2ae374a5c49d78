"""Groups a tokenizer's pieces into whole characters and syllables, which a browser can display."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex

from seq2rnn.inference.results import Translation

MAX_CELLS = 10_000
_BYTE = re.compile("<0x([0-9A-F]{2})>")


class AttentionMap(NamedTuple):
    columns: list[str]
    rows: list[tuple[str, list[float]]]


class Guess(NamedTuple):
    truth: str
    guessed: str


def clusters(pieces: Sequence[str]) -> list[slice]:
    """Groups pieces so that none is half a character, or a vowel sign without its letter."""
    spelled = list(map(_bytes, pieces))
    text = b"".join(spelled).decode(errors="surrogateescape")
    sizes = (len(part.encode(errors="surrogateescape")) for part in regex.findall(r"\X", text))
    boundaries = set(accumulate(sizes))
    ends = [n for n, end in enumerate(accumulate(map(len, spelled)), 1) if end in boundaries]
    return list(map(slice, [0, *ends], ends))


def spell(pieces: Sequence[str]) -> str:
    return b"".join(map(_bytes, pieces)).decode(errors="replace")


def attention_map(result: Translation) -> AttentionMap | None:
    """None if there is no attention, or too much of it to read."""
    weights = result.attention
    if weights is None or weights.size > MAX_CELLS:
        return None
    across, down = clusters(result.source_pieces), clusters(result.pieces)
    summed = np.add.reduceat(weights, [group.start for group in across], axis=1)
    return AttentionMap(
        [spell(result.source_pieces[group]) for group in across],
        [(spell(result.pieces[group]), summed[group].mean(0).tolist()) for group in down],
    )


def side_by_side(truth: Sequence[str], guessed: Sequence[str]) -> list[Guess]:
    return [Guess(spell(truth[group]), spell(guessed[group])) for group in clusters(truth)]


def _bytes(piece: str) -> bytes:
    byte = _BYTE.fullmatch(piece)
    return bytes.fromhex(byte[1]) if byte else piece.replace("▁", " ").encode()
