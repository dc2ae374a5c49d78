"""From a corpus's training pairs to the ids that a model learns from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seq2rnn.corpus.encoded import Encoded, write_encoded
from seq2rnn.corpus.labels import count_labels, label_set, labels_in
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.synthetic_pairs import make_drills
from seq2rnn.messages import console
from seq2rnn.text.cleaning import Pair
from seq2rnn.text.spans import SLOTS, Kind, Literals, copied_kinds
from seq2rnn.text.tokenizer import Tokenizers

SHOWN_PLAIN = 4
"""One pair in this many keeps its literals, for callers who give the model text without slots."""


Row = tuple[list[int], ...]


class Examples(NamedTuple):
    source: Encoded
    target: Encoded
    """Pieces, or a classifier's or a tagger's labels. A language model's is its source."""
    weights: np.ndarray
    """How many times an epoch shows each."""
    literals: list[Kind]
    """The kinds that slots stand for."""
    labels: list[str]
    """What a classifier or a tagger chooses from."""

    @property
    def pieces(self) -> Encoded:
        """What batches and budgets count."""
        return self.source if self.labels else self.target

    @property
    def epoch_pieces(self) -> int:
        return max(1, round(np.sum(self.pieces.lengths * self.weights, dtype=float)))


def make_examples(
    corpus: Corpus, tokenizers: Tokenizers, copy_literals: bool, known_labels: list[str] | None
) -> Examples:
    """`known_labels` are those of the model that training goes on from."""
    key = ("ids", [side.proto for side in tokenizers], copy_literals)
    (source, target), task, remembered = tokenizers, corpus.task, corpus.cache.remembered
    if task == "language_model":
        [text] = _encode(
            corpus, key, corpus.train, lambda x: (source.encode(x.source),), [source.line_end_id]
        )
        return Examples(text, text, corpus.weights, [], [])

    if task == "translate":
        copying = copy_literals and all(tokenizer.spells(SLOTS) for tokenizer in tokenizers)
        kinds = remembered(("kinds",), lambda: copied_kinds(corpus.train)) if copying else []
        sources, targets = _encode(
            corpus,
            key,
            _with_slots(corpus.train, kinds),
            lambda pair: (source.encode(pair.source), target.encode(pair.target)),
            [source.end_id, target.end_id],
        )
        drills = len(sources.lengths) - len(corpus.train)
        return Examples(sources, targets, np.pad(corpus.weights, (0, drills), "mean"), kinds, [])

    found = remembered(("labels",), lambda: sorted(count_labels(corpus.train, task)))
    labels = label_set(found, known_labels)
    numbers = {label: number for number, label in enumerate(labels)}
    encode = source.encode_words if task == "tag" else source.encode

    def labelled(pair: Pair) -> Row:
        return encode(pair.source), [numbers[label] for label in labels_in(pair.target, task)]

    texts, answers = _encode(corpus, (*key, labels), corpus.train, labelled, [source.end_id, 0])
    return Examples(texts, answers, corpus.weights, [], labels)


def _with_slots(pairs: Sequence[Pair], kinds: list[Kind]) -> Iterator[Pair]:
    literals = Literals(kinds)
    hidden = (literals.hide_shared(x) if n % SHOWN_PLAIN else x for n, x in enumerate(pairs))
    return chain(hidden, make_drills(pairs) if kinds else ())


def _encode(
    corpus: Corpus,
    key: tuple,
    pairs: Iterable[Pair],
    encode: Callable[[Pair], Row],
    end_ids: list[int],
) -> list[Encoded]:
    """A large corpus is encoded once, into its cache."""
    rows = map(encode, console.stream("Encoding", pairs, len(corpus.train)))
    if not corpus.cache.folder:
        return list(map(Encoded, zip(*rows, strict=True), end_ids))

    def paths(folder: Path) -> list[Path]:
        return [folder / f"{side}.ids" for side in Pair._fields[: len(end_ids)]]

    return corpus.cache.kept(
        key,
        lambda folder: write_encoded(rows, end_ids, paths(folder)),
        lambda folder: list(map(Encoded.open, paths(folder))),
    )
