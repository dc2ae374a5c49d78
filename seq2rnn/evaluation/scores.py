"""A translator's scores, how they are shown and compared, and how any task's scores are read."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from seq2rnn.errors import UserError
from seq2rnn.evaluation.accuracy import Accuracy
from seq2rnn.evaluation.likelihood import Likelihood

SIGNIFICANCE_LEVEL = 0.05
MAIN_METRICS = ("bleu", "chrf")
BASELINES = {"copy": "copying the source", "nearest": "the nearest training sentence's translation"}

_TITLES = {"bleu": "BLEU", "chrf": "chrF", "chrf_plus_plus": "chrF++", "ter": "TER"}


@dataclass(frozen=True)
class ParentScores:
    """What the model that was fine-tuned scores on the same sentences."""

    bleu: float
    chrf: float
    p_values: dict[str, float]
    """For each metric, how often chance alone would set the two models this far apart."""


@dataclass(frozen=True)
class Evaluation:
    """One system's scores, in percent."""

    bleu: float
    chrf: float
    ter: float | None
    signature: str
    """How BLEU was computed, in the form that papers quote."""
    intervals: dict[str, tuple[float, float]]
    """The 95% confidence interval of each score, by the name of its field."""
    sentences: int
    spans: dict[str, int] | None = None
    terms: dict[str, int] | None = None
    """For a model's own translations, the `total` in the sources and how many `survived`."""
    chrf_plus_plus: float | None = None
    """Scores that an earlier version stored lack it."""
    baselines: dict[str, dict[str, float]] | None = None
    """If the model's run is at hand, the scores of `copy` and of `nearest`."""
    overlap: float | None = None
    """The share of the sources that training has too."""
    verdict: str | None = None
    warnings: Sequence[str] = ()
    """Why the scores cannot be taken at face value."""
    parent: ParentScores | None = None
    omissions: int | None = None
    """For a model's own translations, how many seem to lack words of their sources."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def headline(self) -> str:
        return (
            f"BLEU {self.bleu:.2f}, chrF {self.chrf:.2f} on {self.sentences:,} sentences "
            f"({self.signature})"
        )

    def describe(self, metric: str) -> str:
        low, high = self.intervals[metric]
        return f"{getattr(self, metric):.2f} (95% interval {low:.2f} to {high:.2f})"

    def __str__(self) -> str:
        scores = [f"{_TITLES[metric]} {self.describe(metric)}" for metric in self.intervals]
        counts = [
            f"{name} that survived: {count['survived']:,} of {count['total']:,}"
            for name, count in (("Spans", self.spans), ("Terms", self.terms))
            if count and count["total"]
        ]
        if self.omissions:
            counts.append(f"Translations that seem to lack words: {self.omissions:,}")
        return "\n".join([*scores, *counts, _footer(self), *self.assessment])

    @property
    def assessment(self) -> list[str]:
        """The baselines, the parent's scores and the verdict, as lines of text."""
        lines = [
            f"Baseline, {BASELINES[name]}: BLEU {scores['bleu']:.2f}, chrF {scores['chrf']:.2f}"
            for name, scores in (self.baselines or {}).items()
        ]
        if parent := self.parent:
            lines.append(
                f"Parent, before fine-tuning: BLEU {parent.bleu:.2f}, chrF {parent.chrf:.2f}"
            )
        if self.verdict:
            lines.append(self.verdict)
        return lines


@dataclass(frozen=True)
class Comparison:
    """Two systems' scores on the same sentences."""

    baseline: Evaluation
    other: Evaluation
    p_values: dict[str, float]
    """For each metric, how often chance alone would set the two this far apart."""

    def as_dict(self) -> dict[str, Any]:
        return {**self.baseline.as_dict(), "other": self.other.as_dict(), "p_values": self.p_values}

    def __str__(self) -> str:
        return "\n".join([*map(self._describe, self.p_values), _footer(self.baseline)])

    def _describe(self, metric: str) -> str:
        difference = getattr(self.other, metric) - getattr(self.baseline, metric)
        p_value = self.p_values[metric]
        verdict = "significant" if is_significant(p_value) else "not significant"
        return (
            f"{_TITLES[metric]} {difference:+.2f}, {verdict} (p = {p_value:.3f})\n"
            f"  first   {self.baseline.describe(metric)}\n"
            f"  second  {self.other.describe(metric)}"
        )


def is_significant(p_value: float, tries: int = 1) -> bool:
    """Each try is another chance for luck, so the tries share the level (Bonferroni)."""
    return p_value < SIGNIFICANCE_LEVEL / tries


def is_clear_gain(gains: dict[str, float], p_values: dict[str, float], tries: int = 1) -> bool:
    """Whether BLEU and chrF are both significantly higher.

    One is not enough: chrF favours longer translations, and BLEU swings on a small test set.
    """
    return all(gains[name] > 0 and is_significant(p_values[name], tries) for name in MAIN_METRICS)


def _footer(evaluation: Evaluation) -> str:
    return f"Sentences: {evaluation.sentences:,}. BLEU signature: {evaluation.signature}"


Scores = Evaluation | Accuracy | Likelihood
_KINDS = {"bleu": Evaluation, "accuracy": Accuracy}
"""By a key that only that kind has."""


def read_scores(path: Path) -> Scores:
    try:
        values = json.loads(path.read_bytes())
        kind = next((kind for key, kind in _KINDS.items() if key in values), Likelihood)
        return TypeAdapter[Scores](kind).validate_python(values)
    except (TypeError, ValueError):
        raise UserError(f"{path} is damaged. Delete it, and run `fit` to score anew.") from None
