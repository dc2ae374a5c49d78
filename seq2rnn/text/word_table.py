"""A word-for-word table: how often each word of the sources was linked to each of the targets.

An *entry* is a common word, whatever its case, or one of the tokenizer's pieces. A rare word counts
as a common form of the same word, or else as its pieces. So the table covers every text, and no
rare word can be read out of it.
"""

import base64
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import ArrayLike

from seq2rnn.errors import UserError
from seq2rnn.text.lazy import lazy
from seq2rnn.text.scripts import caseless, is_unspaced
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

RUN = lazy(regex.compile, r"\p{Lu}(?:\.\p{Lu})+\b|\w+|\b['’]\w\w?\b|\S")
"""Initials such as U.S, a word, an ending such as that of "isn't", or a sign.

In a script without spaces, such a word may be a whole clause.
"""
MIN_STRENGTH = 0.1
"""An entry counts as translated if its links to the other side add up to this."""
MIN_STEM, MAX_ENDING, MIN_SHARE_OF_ENDINGS = 4, 3, 0.02
"""For two words to count as forms of one."""


class Token(NamedTuple):
    """An entry in a text. A piece has the range of its whole word, if spaces show where that is."""

    entry: int
    start: int
    end: int


class Entries:
    """One language's entries. The pieces keep their ids, and the words are numbered after them."""

    def __init__(self, tokenizer: Tokenizer, words: Sequence[str]) -> None:
        self.tokenizer, self.words = tokenizer, words
        self.numbers = {caseless(word): n for n, word in enumerate(words, tokenizer.size)}
        self._of_run = lru_cache(maxsize=1 << 15)(self._look_up)

    def __len__(self) -> int:
        return self.tokenizer.size + len(self.words)

    def word(self, entry: int) -> str | None:
        """The word as it is usually written. A piece is one only in a script without spaces."""
        if entry >= self.tokenizer.size:
            return self.words[entry - self.tokenizer.size]
        piece = self.tokenizer.text_pieces.get(entry, "").removeprefix("▁")
        return piece if is_unspaced(piece) else None

    def pieces(self, entry: int) -> list[int]:
        """The ids that write an entry inside a sentence. There are none unless it is a word."""
        word = self.word(entry)
        if word and entry < self.tokenizer.size:
            return [entry]
        return self.tokenizer.encode(word or "")

    def encode(self, text: str) -> list[int]:
        return [entry for run in RUN.findall(text) for entry in self._of_run(run)]

    def tokens(self, text: str) -> list[Token]:
        """The entries of `encode`, with their places."""
        tokens: list[Token] = []
        for run in RUN.finditer(text):
            entries, starts = self._of_run(run[0]), [run.start()]
            if len(entries) > 1 and is_unspaced(run[0]):
                starts = [run.start() + n for n in self.tokenizer.starts(entries, run[0])]
                ends = [*starts[1:], run.end()]
                tokens += map(Token, entries, starts, ends)
            else:
                tokens += [Token(entry, *run.span()) for entry in entries]
        return tokens

    def _look_up(self, run: str) -> list[int]:
        word = caseless(run)
        number = self.numbers.get(word) or self.numbers.get(self._other_form(word))
        return [number] if number else self.tokenizer.encode(run)

    def _other_form(self, word: str) -> str:
        """A common word that differs from this one only by usual endings, or else a blank."""
        stems = [word.removesuffix(x) for x in self._endings if word.endswith(x)]
        forms = (stem + x for stem in stems if len(stem) >= MIN_STEM for x in self._endings)
        return next((form for form in forms if form in self.numbers), "")

    @cached_property
    def _endings(self) -> list[str]:
        """The endings that often turn one common word into another, after the blank ending."""
        cuts = ((word[:-n], word[-n:]) for word in self.numbers for n in range(1, MAX_ENDING + 1))
        counts = Counter(x for stem, x in cuts if len(stem) >= MIN_STEM and stem in self.numbers)
        least = max(MIN_SHARE_OF_ENDINGS * counts.total(), 2)
        return ["", *(ending for ending, count in counts.most_common() if count >= least)]


class Side(NamedTuple):
    entries: Entries
    counts: np.ndarray
    """[entries]: how often each occurred."""
    translated: np.ndarray
    """[entries]: how often the other side had what the other pairs translate it with."""

    def reliability(self) -> np.ndarray:
        """[entries]: how often each has its translation. It is a cautious guess for a rare one."""
        return self.translated / (self.counts + 1)


class WordTable:
    """`links` [links, 2] has a source's entry and a target's, in order. `counts` is [links]."""

    def __init__(self, source: Side, target: Side, links: np.ndarray, counts: np.ndarray) -> None:
        self.source, self.target, self.links, self.counts = source, target, links, counts

    def strengths(self, source: ArrayLike, target: ArrayLike) -> np.ndarray:
        """[source, target]: from 0 to 1, how surely one of the two entries brings the other."""
        keys, strengths = self.by_key
        wanted = np.add.outer(
            np.array(source, int) * len(self.target.entries), np.array(target, int)
        )
        places = keys.searchsorted(wanted)
        return np.where(keys[places] == wanted, strengths[places], 0)

    def translations(self, entry: int) -> dict[int, float]:
        """The targets' entries for one of the sources', with their shares of its occurrences."""
        rows = slice(*self.links[:, 0].searchsorted([entry, entry + 1]))
        shares = self.counts[rows] / self.source.counts[entry]
        return dict(zip(self.links[rows, 1].tolist(), shares.tolist(), strict=True))

    @cached_property
    def by_key(self) -> tuple[np.ndarray, np.ndarray]:
        """Each link as one number, and its strength. The last is a stop for the binary search."""
        source, target = self.links.T.astype(int)
        rarer = np.minimum(self.source.counts[source], self.target.counts[target])
        keys = np.append(source * len(self.target.entries) + target, np.iinfo(int).max)
        return keys, np.append(self.counts / (rarer + 1), 0)

    def merged(self, other: "WordTable") -> "WordTable":
        """The table of both corpora. The two have the same tokenizers."""
        source, source_numbers = _merged(self.source, other.source)
        target, target_numbers = _merged(self.target, other.target)
        added = np.stack([source_numbers[other.links[:, 0]], target_numbers[other.links[:, 1]]], 1)
        links, places = np.unique(np.concatenate([self.links, added]), axis=0, return_inverse=True)
        counts = np.bincount(places.ravel(), np.concatenate([self.counts, other.counts]))
        return WordTable(source, target, links, counts)

    def extended(self, tokenizers: Tokenizers) -> "WordTable":
        """The same table for tokenizers that have more pieces, which go before the words."""
        sides, links = [], self.links.copy()
        for column, side in enumerate((self.source, self.target)):
            first_word = side.entries.tokenizer.size
            added = tokenizers[column].size - first_word
            links[links[:, column] >= first_word, column] += added
            counts = np.insert([side.counts, side.translated], np.full(added, first_word), 0, 1)
            sides.append(Side(Entries(tokenizers[column], side.entries.words), *counts))
        return WordTable(sides[0], sides[1], links, self.counts)

    def as_stored(self) -> str:
        """A NumPy archive in Base64, which a model's metadata holds."""
        arrays = {"links": self.links.astype(np.int32), "counts": self.counts.astype(np.float32)}
        for name, side in (("source", self.source), ("target", self.target)):
            arrays[f"{name}_words"] = np.frombuffer(" ".join(side.entries.words).encode(), np.uint8)
            arrays[f"{name}_counts"] = np.array([side.counts, side.translated], np.float32)
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **arrays)
        return base64.b64encode(file.getvalue()).decode()

    @classmethod
    def from_stored(cls, stored: str, tokenizers: Tokenizers) -> "WordTable":
        try:
            with np.load(io.BytesIO(base64.b64decode(stored))) as arrays:
                source, target = (_stored_side(arrays, *x) for x in tokenizers._asdict().items())
                return cls(source, target, arrays["links"], arrays["counts"])
        except (zipfile.BadZipFile, EOFError, OSError, KeyError, ValueError, zlib.error) as error:
            raise UserError("The model's word table is damaged. Copy the model again.") from error


def _stored_side(arrays: Mapping[str, np.ndarray], name: str, tokenizer: Tokenizer) -> Side:
    """The counts of a table that was made with another tokenizer do not fit its entries."""
    entries = Entries(tokenizer, arrays[f"{name}_words"].tobytes().decode().split())
    return Side(entries, *arrays[f"{name}_counts"].reshape(2, len(entries)))


def _merged(side: Side, other: Side) -> tuple[Side, np.ndarray]:
    """Both sides as one, and the number in it of each entry of `other`."""
    known = side.entries
    new_words = [word for word in other.entries.words if caseless(word) not in known.numbers]
    entries = Entries(known.tokenizer, [*known.words, *new_words])
    of_words = [entries.numbers[caseless(word)] for word in other.entries.words]
    numbers = np.array([*range(known.tokenizer.size), *of_words])
    sums = np.pad([side.counts, side.translated], [(0, 0), (0, len(new_words))])
    sums[:, numbers] += [other.counts, other.translated]
    return Side(entries, *sums), numbers
