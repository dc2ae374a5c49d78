"""From texts to their classes, or to their words' tags."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from seq2rnn.backends.batching import BATCH_PIECES, in_batches, listed
from seq2rnn.corpus.encoded import Encoded
from seq2rnn.corpus.labels import labels_in
from seq2rnn.errors import UserError
from seq2rnn.export.modules import LabellingService
from seq2rnn.export.saved_model import export
from seq2rnn.formats.conll import check_tags
from seq2rnn.hardware.device import Device
from seq2rnn.metrics.accuracy import Accuracy, measure_accuracy
from seq2rnn.models.labelling import LabellingModel
from seq2rnn.models.padded_batch import SENTENCES, Sentences
from seq2rnn.storage.model_folder import Blueprint
from seq2rnn.text.cleaning import Pair, clean, words


class Labeller:
    """A classifier or a tagger, made by `seq2rnn.load`."""

    def __init__(self, blueprint: Blueprint, model: LabellingModel, device: Device) -> None:
        self.blueprint, self.model, self.device = blueprint, model, device
        self.labels = list(blueprint.settings.labels)
        self.task = blueprint.settings.task
        self._run = device.compile(lambda text: model.log_probabilities(text), [SENTENCES])

    def predict(self, texts: Iterable[str]) -> list[str] | list[list[str]]:
        """Each text's class, or a tag for each of its words. A blank has none."""
        chosen = list(map(self.choose, self.log_probabilities(texts)))
        return chosen if self.task == "tag" else list(map("".join, chosen))

    def probabilities(self, texts: Iterable[str]) -> list[np.ndarray]:
        """For each text an array of [labels], or from a tagger of [words, labels]."""
        results = map(np.exp, self.log_probabilities(texts))
        return [spans if self.task == "tag" else spans.sum(0) for spans in results]

    def evaluate(self, texts: Iterable[str], references: Iterable[str | Sequence[str]]) -> Accuracy:
        """A reference is a class, or a text's tags as a list or with spaces between."""
        if self.task == "tag" and not isinstance(references, str):
            references = [x if isinstance(x, str) else " ".join(x) for x in references]
        sides = listed(texts, "texts"), listed(references, "references")  # type: ignore[arg-type]
        if len(sides[0]) != len(sides[1]):
            raise UserError(f"There are {len(sides[0])} texts but {len(sides[1])} references.")
        return self.assess([Pair(*map(clean, pair)) for pair in zip(*sides, strict=True)])[1]

    def export(self, folder: str | Path, *, ids: bool = False) -> None:
        """Writes a SavedModel from text to labels, or with `ids` one that needs only core ops."""
        export(LabellingService(self.blueprint, self.model), folder, ids=ids)

    def assess(self, pairs: Sequence[Pair]) -> tuple[list[str], Accuracy]:
        """The output for each of a split's pairs, and the score of them all."""
        for number, pair in enumerate(pairs if self.task == "tag" else (), 1):
            check_tags(f"Sentence {number}", *pair)
        results = self.log_probabilities(pair.source for pair in pairs)
        return [" ".join(self.choose(spans)) for spans in results], self.score(pairs, results)

    def score(self, pairs: Sequence[Pair], results: Sequence[np.ndarray]) -> Accuracy:
        """A text with no label is not judged, and a blank one with a label is a mistake."""
        truths = [labels_in(pair.target, self.task) for pair in pairs]
        guesses = (
            self.choose(x) or [""] for x, truth in zip(results, truths, strict=True) if truth
        )
        return measure_accuracy(list(chain(*guesses)), list(chain(*truths)))

    def choose(self, spans: np.ndarray) -> list[str]:
        return [self.labels[index] for index in spans.argmax(1)]

    def log_probabilities(self, texts: Iterable[str]) -> list[np.ndarray]:
        """For each text, [spans, labels]."""
        cleaned, tokenizer = (
            list(map(clean, listed(texts, "texts"))),
            self.blueprint.tokenizers.source,
        )
        tags = self.task == "tag"
        spans = [len(words(text)) if tags else int(bool(text)) for text in cleaned]
        encode = tokenizer.encode_words if tags else tokenizer.encode
        pieces = Encoded(map(encode, cleaned), tokenizer.end_id)

        def run(rows: np.ndarray) -> list[np.ndarray]:
            results = np.asarray(self._run(Sentences(*pieces.padded(rows))))
            return [result[: spans[row]] for result, row in zip(results, rows, strict=True)]

        return in_batches(self.device, run, pieces.lengths, BATCH_PIECES)
