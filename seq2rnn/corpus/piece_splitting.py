"""Subword dropout: each epoch spells the text with some of its pieces cut into smaller ones.

It does what sampling segmentations does (Kudo 2018), but with draws that a seed decides.
"""

import numpy as np

from seq2rnn.corpus.encoded import Encoded
from seq2rnn.text.tokenizer import Tokenizer

ROUNDS = 2
"""The parts of a piece may be cut again."""


class PieceSplitter:
    def __init__(self, tokenizer: Tokenizer, rate: float) -> None:
        self.rate = rate
        pieces = {text: id_ for id_, text in tokenizer.text_pieces.items()}
        spellings = [
            [[id_], *_cuts(tokenizer.text_pieces.get(id_, ""), pieces)]
            for id_ in range(tokenizer.size)
        ]
        self.spellings = spellings
        self.choices = np.array([len(own) - 1 for own in spellings])
        self.first = np.cumsum(self.choices + 1) - self.choices - 1
        flat = [spelling for own in spellings for spelling in own]
        self.sizes = np.array(list(map(len, flat)))
        self.table = np.zeros((len(flat), self.sizes.max()), np.int32)
        self.table[np.arange(self.sizes.max()) < self.sizes[:, None]] = np.concatenate(flat)

    def split(self, text: Encoded, random: np.random.Generator) -> Encoded:
        ids, lengths = text.flat(), text.lengths
        chance = np.full(len(ids), self.rate)
        for _ in range(ROUNDS):
            cut = (random.random(len(ids)) < chance) & (self.choices[ids] > 0)
            chosen = self.first[ids] + cut * random.integers(
                1, np.maximum(self.choices[ids], 1) + 1
            )
            sizes = self.sizes[chosen]
            lengths = np.add.reduceat(sizes, np.cumsum(lengths) - lengths)
            ids = self.table[chosen][np.arange(self.table.shape[1]) < sizes[:, None]]
            chance = np.repeat(cut * self.rate, sizes)
        return Encoded.from_flat(ids, lengths)

    def reachable(self, ids: set[int]) -> set[int]:
        """These pieces, and all that they may be cut into."""
        for _ in range(ROUNDS):
            ids = {part for id_ in ids for spelling in self.spellings[id_] for part in spelling}
        return ids


def _cuts(text: str, pieces: dict[str, int]) -> list[list[int]]:
    """The ways to spell a piece with the fewest others."""
    found = []
    for cut in range(1, len(text)):
        if text[:cut] in pieces and (rest := _longest_first(text[cut:], pieces)):
            found.append([pieces[text[:cut]], *rest])
    fewest = min(map(len, found), default=0)
    return [ids for ids in found if len(ids) == fewest]


def _longest_first(text: str, pieces: dict[str, int]) -> list[int] | None:
    ids = []
    while text:
        end = next((n for n in range(len(text), 0, -1) if text[:n] in pieces), None)
        if end is None:
            return None
        ids.append(pieces[text[:end]])
        text = text[end:]
    return ids
