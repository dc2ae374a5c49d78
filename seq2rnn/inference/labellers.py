"""From texts to their classes, or to their words' tags."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from seq2rnn.errors import UserError
from seq2rnn.evaluation.accuracy import Accuracy, measure_accuracy
from seq2rnn.files.corpora.conll import check_tags
from seq2rnn.inference.arrays import padded
from seq2rnn.inference.predictor import Predictor, as_strings
from seq2rnn.messages.quoting import listing
from seq2rnn.text.cleaning import clean
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer
from seq2rnn.text.words import words_to_tag

if TYPE_CHECKING:
    from seq2rnn.decoding.labelling import TensorFlowLabelling


class Labeller(Predictor):
    """Gives a label to each span of a text."""

    backend: "TensorFlowLabelling"

    @staticmethod
    def split(text: str) -> list[str]:
        """The spans of a cleaned text, or the labels of a cleaned target."""
        raise NotImplementedError

    @staticmethod
    def encode(tokenizer: Tokenizer, text: str) -> list[int]:
        return tokenizer.encode(text)

    @property
    def labels(self) -> list[str]:
        return list(self.spec.metadata.labels)

    def describe(self, text: str, log_probabilities: np.ndarray) -> dict[str, Any]:
        """The keys that `predict --json` prints."""
        raise NotImplementedError

    def evaluate(self, texts: Iterable[str], references: Iterable[Any]) -> Accuracy:
        return self.evaluate_split(self._pairs(texts, references))[1]

    def arrays(self, texts: Iterable[str], references: Iterable[Any]) -> tuple[np.ndarray, ...]:
        """Keras's `x` and `y` for `model`: ids [texts, time], and labels [texts, spans]."""
        tokenizer, ids, labels = self.spec.tokenizers.source, [], []
        for number, (text, reference) in enumerate(self._pairs(texts, references), 1):
            names = self.split(reference)
            if not (text and names and set(names) <= set(self.labels)):
                raise UserError(
                    f"Example {number} needs a text, and only these labels: {listing(self.labels)}."
                )
            ids.append(self.encode(tokenizer, text))
            labels.append(list(map(self.labels.index, names)))
        return padded(ids, tokenizer.end_id), padded(labels, 0)[:, :-1]

    def _pairs(self, texts: Iterable[str], references: Iterable[Any]) -> list[Pair]:
        texts, references = as_strings(texts, "texts"), as_strings(references, "references")
        if len(texts) != len(references):
            raise UserError(f"There are {len(texts)} texts but {len(references)} references.")
        return list(map(Pair, map(clean, texts), map(clean, references)))

    def evaluate_split(self, pairs: Sequence[Pair]) -> tuple[list[str], Accuracy]:
        results = self.log_probabilities(pair.source for pair in pairs)
        return [" ".join(self.best_labels(x)) for x in results], self.accuracy(pairs, results)

    def accuracy(self, pairs: Sequence[Pair], results: Sequence[np.ndarray]) -> Accuracy:
        """A text with no label is not judged, and a blank text with a label is a mistake."""
        truths = [self.split(pair.target) for pair in pairs]
        guesses = (
            self.best_labels(x) or [""] for x, truth in zip(results, truths, strict=True) if truth
        )
        return measure_accuracy(list(chain(*guesses)), list(chain(*truths)))

    def best_labels(self, log_probabilities: np.ndarray) -> list[str]:
        return [self.spec.metadata.labels[index] for index in log_probabilities.argmax(1)]

    def log_probabilities(self, texts: Iterable[str]) -> list[np.ndarray]:
        """For each text, [spans, labels]."""
        texts, tokenizer = list(map(clean, as_strings(texts, "texts"))), self.spec.tokenizers.source
        results = self.backend.log_probabilities([self.encode(tokenizer, text) for text in texts])
        return [x[: len(self.split(text))] for x, text in zip(results, texts, strict=True)]


class Classifier(Labeller):
    @staticmethod
    def split(text: str) -> list[str]:
        return [text] if text else []

    def predict(self, texts: Iterable[str]) -> list[str]:
        """Each text's class. A blank gives a blank."""
        return ["".join(self.best_labels(x)) for x in self.log_probabilities(texts)]

    def probabilities(self, texts: Iterable[str]) -> list[np.ndarray]:
        """For each text an array [labels]."""
        return [np.exp(x).sum(0) for x in self.log_probabilities(texts)]

    def describe(self, text: str, log_probabilities: np.ndarray) -> dict[str, Any]:
        probabilities = _rounded(log_probabilities).sum(0).tolist()
        return {
            "label": "".join(self.best_labels(log_probabilities)),
            "probabilities": dict(zip(self.labels, probabilities, strict=True)),
        }


class Tagger(Labeller):
    @staticmethod
    def split(text: str) -> list[str]:
        return words_to_tag(text)

    @staticmethod
    def encode(tokenizer: Tokenizer, text: str) -> list[int]:
        return tokenizer.encode_words(text)

    def predict(self, texts: Iterable[str]) -> list[list[str]]:
        """A tag for each word of each text."""
        return list(map(self.best_labels, self.log_probabilities(texts)))

    def probabilities(self, texts: Iterable[str]) -> list[np.ndarray]:
        """For each text an array [words, labels]."""
        return list(map(np.exp, self.log_probabilities(texts)))

    def describe(self, text: str, log_probabilities: np.ndarray) -> dict[str, Any]:
        return {
            "words": words_to_tag(clean(text)),
            "tags": self.best_labels(log_probabilities),
            "probabilities": _rounded(log_probabilities).max(1).tolist(),
        }

    def _pairs(self, texts: Iterable[str], references: Iterable[Any]) -> list[Pair]:
        """A reference is a text's tags, as a list or with spaces between them."""
        if not isinstance(references, str):
            references = [x if isinstance(x, str) else " ".join(x) for x in references]
        return _with_a_tag_for_each_word(super()._pairs(texts, references))

    def evaluate_split(self, pairs: Sequence[Pair]) -> tuple[list[str], Accuracy]:
        return super().evaluate_split(_with_a_tag_for_each_word(pairs))


def _with_a_tag_for_each_word(pairs: Sequence[Pair]) -> list[Pair]:
    for number, pair in enumerate(pairs, 1):
        check_tags(f"Sentence {number}", *pair)
    return list(pairs)


def _rounded(log_probabilities: np.ndarray) -> np.ndarray:
    return np.exp(log_probabilities.astype(float)).round(6)
