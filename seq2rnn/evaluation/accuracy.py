"""How many labels are right, overall and for each class."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from seq2rnn.errors import UserError


@dataclass(frozen=True)
class Accuracy:
    """Accuracy, precision, recall and F1 are in percent."""

    accuracy: float
    labels: int
    """How many labels were scored: one for each text, or one for each word."""
    classes: dict[str, dict[str, float]]
    """For each class its `precision`, `recall` and `f1`, and its `count` in the references."""
    parent: "Accuracy | None" = None
    """What the model that was fine-tuned scores on the same text."""
    warnings: Sequence[str] = ()

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def headline(self) -> str:
        return f"Accuracy {self.accuracy:.2f}% on {self.labels:,} labels"

    @property
    def assessment(self) -> list[str]:
        return [f"Parent, before fine-tuning: {self.parent.headline}"] if self.parent else []

    def __str__(self) -> str:
        row = "{precision:9.2f} {recall:7.2f} {f1:7.2f} {count:8,}  {name}"
        rows = [row.format(name=name, **figures) for name, figures in self.classes.items()]
        return "\n".join([self.headline, "Precision  Recall      F1    Count  Class", *rows])


def measure_accuracy(guesses: Sequence[str], truths: Sequence[str]) -> Accuracy:
    """A ratio of 0 to 0, such as the precision of a class that was never predicted, counts as 0."""
    if not truths:
        raise UserError("There is nothing to score. Give at least one text with a label.")
    predicted, expected = Counter(guesses), Counter(truths)
    correct = Counter(truth for guess, truth in zip(guesses, truths, strict=True) if guess == truth)
    classes = {
        name: {
            "precision": 100 * correct[name] / max(predicted[name], 1),
            "recall": 100 * correct[name] / max(expected[name], 1),
            "f1": 200 * correct[name] / (predicted[name] + expected[name]),
            "count": expected[name],
        }
        for name in sorted((predicted.keys() | expected.keys()) - {""})
    }
    return Accuracy(100 * correct.total() / len(truths), len(truths), classes)
