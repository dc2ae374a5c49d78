"""Finds the place of a source's marks in its translation, by the model's attention."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from seq2rnn.text.lazy import lazy
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.scripts import has_letters
from seq2rnn.text.segment import Mark, Segment
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.text.words import TOKEN

MIN_TERM_ATTENTION = 0.5
_START, _END = 0, 1
_WORD = lazy(re.compile, rf"[\w{SLOTS}]")


class _Attention(NamedTuple):
    weights: np.ndarray
    """[target pieces, source pieces], without the ends of sentence."""
    target_starts: Sequence[int]
    source_starts: Sequence[int]
    """The offset at which each piece starts in its text."""


class _Place(NamedTuple):
    """Where a mark has gone: each of its texts is at the `_START` or the `_END` of a word."""

    mark: Mark
    opening: tuple[int, int]
    closing: tuple[int, int]
    words: range = range(0)
    """Those that it encloses."""


def needs_attention(source: Segment) -> bool:
    """Marks at a sentence's edges stay there, whatever the model did."""
    edges = (0, len(source.text))
    marks = source.marks + source.capitals + source.terms + source.enclosures
    return any(mark.start not in edges or mark.end not in edges for mark in marks)


def place_marks(
    output: Segment, source: Segment, weights: np.ndarray | None, tokenizers: Tokenizers
) -> Segment:
    """Gives the output the source's marks. Without attention `weights`, they go by position.

    Each pair becomes two marks with empty ranges, which nest wherever the source's did.
    """
    if not (source.marks or source.capitals or source.terms):
        return output
    attention = _diagonal(len(output.text), len(source.text))
    if weights is not None and output.ids and needs_attention(source):
        attention = _Attention(
            _with_slots_matched(weights[:-1, :-1], output, source, tokenizers),
            tokenizers.target.starts(output.ids, output.text),
            tokenizers.source.starts(source.ids, source.text),
        )
    aligner, everything = _Aligner(output.text, source.text, attention), Mark(0, len(source.text))
    return output._replace(
        marks=tuple(aligner.place(source.marks, everything)),
        capitals=tuple(aligner.match(source.capitals, everything, lambda mark: aligner.words)),
        terms=tuple(aligner.match(source.terms, Mark(0, 0), aligner.translations_of)),
    )


def _with_slots_matched(
    weights: np.ndarray, output: Segment, source: Segment, tokenizers: Tokenizers
) -> np.ndarray:
    """A slot is known to come from the same slot of the source, wherever attention looked."""
    weights = weights.copy()
    used = (side.slot_ids[: len(source.spans)] for side in tokenizers)
    for read, written in zip(*used, strict=False):
        rows, columns = np.equal(output.ids, written), np.equal(source.ids, read)
        weights[rows], weights[:, columns] = 0, 0
        for row, column in zip(np.flatnonzero(rows), np.flatnonzero(columns), strict=False):
            weights[row, column] = 1
    return weights


class _Aligner:
    """It works in words of the output. A mark of punctuation counts as a word."""

    def __init__(self, text: str, source: str, attention: _Attention) -> None:
        self.text, self.source, self.attention = text, source, attention
        self.ranges = [match.span() for match in TOKEN.finditer(text)] or [(0, len(text))]
        self.words = range(len(self.ranges))
        # A piece starts at the space before its word.
        pieces = np.searchsorted(attention.target_starts, np.arange(len(text) + 1), "right") - 1
        self.sizes = [max(end - start, 1) for start, end in self.ranges]
        self.firsts = np.cumsum([0, *self.sizes[:-1]])
        # These are the pieces of each word's characters, one word after another.
        self.pieces = np.concatenate([pieces[a : max(b, a + 1)] for a, b in self.ranges])

    def offsets(self, words: range) -> tuple[int, int]:
        return self.ranges[words[0]][0], self.ranges[words[-1]][1]

    def place(self, marks: Sequence[Mark], sentence: Mark) -> list[Mark]:
        """Each opening and closing as a mark of its own, in the output's order."""
        whole = _Place(sentence, (0, _START), (self.words[-1], _END), self.words)
        pairs: list[_Place] = []
        texts = []
        for mark in marks:
            place = self._place(mark, whole, pairs)
            texts.append((place.opening, mark.written_at[0], mark.opening))
            if mark.closing:
                texts.append((place.closing, mark.written_at[1], mark.closing))
                pairs.append(place)
        offsets = ((self.ranges[word][side], text) for (word, side), _, text in sorted(texts))
        return [Mark(offset, offset, text) for offset, text in offsets]

    def _place(self, mark: Mark, parent: _Place, earlier: list[_Place]) -> _Place:
        """A mark stays inside the pairs that enclosed it, and outside those that ended before it.

        A pair that it only overlapped does not bind it.
        """
        free = set(self.words)
        for pair in earlier:
            if pair.mark.written_at[1] > mark.written_at[1]:
                parent = pair
                free.intersection_update(pair.words)
            elif pair.mark.written_at[1] < mark.written_at[0]:
                free.difference_update(pair.words)
        if mark.start < mark.end and free:
            words = self.locate(mark, parent.mark, parent.words, free)
            start, end = self.offsets(words)
            # A link must not be left on a full stop because the model dropped its words.
            if _WORD.search(self.source, mark.start, mark.end) and not self._has_word(start, end):
                worded = {word for word in free if self._has_word(*self.ranges[word])}
                words = self.locate(mark, parent.mark, parent.words, worded) or words
            if "," not in self.source[mark.start] + self.source[mark.end - 1]:
                words = self._without_commas(words)
            return _Place(mark, (words[0], _START), (words[-1], _END), words)
        if mark.end == parent.mark.start or not parent.words:
            return _Place(mark, parent.opening, parent.opening)
        if mark.start == parent.mark.end:
            return _Place(mark, parent.closing, parent.closing)
        after = self._word_before(mark.start, parent.words), _END
        return _Place(mark, after, after)

    def match(
        self, marks: Sequence[Mark], parent: Mark, candidates: Callable[[Mark], Iterable[int]]
    ) -> list[Mark]:
        """Gives each mark that it can a range of its `candidates`. The ranges do not overlap."""
        matched, free = [], set(self.words)
        for mark in marks:
            if words := self.locate(mark, parent, self.words, free.intersection(candidates(mark))):
                free.difference_update(words)
                matched.append(Mark(*self.offsets(words), mark.opening))
        return sorted(matched)

    def translations_of(self, mark: Mark) -> Iterator[int]:
        """The words that translate the mark's range and nothing else, unlike a compound."""
        least = np.minimum.reduceat(self._piece_attention(mark.start, mark.end), self.firsts)
        words = np.flatnonzero(least >= MIN_TERM_ATTENTION).tolist()
        return (word for word in words if has_letters(self.text[slice(*self.ranges[word])]))

    def locate(self, mark: Mark, parent: Mark, words: range, free: set[int]) -> range:
        """The run of free words that attend most to the mark's range, if any word is free."""
        if (mark.start, mark.end) == (parent.start, parent.end) and free.issuperset(words):
            return words
        scores = self._attention_to(mark.start, mark.end).tolist()
        usable = [word for word in words if word in free]
        threshold = max((scores[word] for word in usable), default=0) / 2
        best, best_total, first, total, previous = range(0), -1.0, 0, -1.0, -1
        for word in usable:  # This is Kadane's algorithm for the run with the largest sum.
            if total <= 0 or word != previous + 1:
                first, total = word, 0.0
            total, previous = total + scores[word] - threshold, word
            if total > best_total:
                best, best_total = range(first, word + 1), total
        return best

    def _without_commas(self, words: range) -> range:
        """A comma at the edge of a clause stays outside the clause's brackets or tags."""
        others = [word for word in words if self.text[slice(*self.ranges[word])] != ","]
        return range(others[0], others[-1] + 1) if others else words

    def _has_word(self, start: int, end: int) -> bool:
        return bool(_WORD.search(self.text, start, end))

    def _word_before(self, offset: int, words: range) -> int:
        """The word that attends most to the source's character before `offset`."""
        scores = self._attention_to(offset - 1, offset)[words.start : words.stop]
        return words[int(scores.argmax())]

    def _attention_to(self, start: int, end: int) -> np.ndarray:
        """[words]: each word's share of attention that goes to this range of the source."""
        return np.add.reduceat(self._piece_attention(start, end), self.firsts) / self.sizes

    def _piece_attention(self, start: int, end: int) -> np.ndarray:
        first, last = np.searchsorted(self.attention.source_starts, [start, end - 1], "right")
        return self.attention.weights[:, max(first - 1, 0) : last].sum(1)[self.pieces]


def _diagonal(target_length: int, source_length: int) -> _Attention:
    """Pretends that both texts are cut into the same number of pieces, which match in order."""
    count = min(max(source_length, 1), 200)
    target, source = (np.arange(count) * n // count for n in (target_length, source_length))
    distances = np.abs(np.subtract.outer(range(count), range(count)))
    return _Attention(0.5**distances, target.tolist(), source.tolist())
