"""Estimates how good a translation is without a reference, by a regression that dev has taught."""

import math
from collections.abc import Sequence

import numpy as np

from seq2rnn.inference.candidates import Candidate
from seq2rnn.inference.results import highest_confidence
from seq2rnn.text.profile import Regression
from seq2rnn.text.stages.checks import UNREADABLE

Features = dict[str, float]

RIDGE = 20
"""About how many sentences it takes before a feature gets half of its weight."""
OUTLIERS = 0.02
"""The share of dev's values of a feature, at each end, that are clipped."""


def describe(candidate: Candidate, length_penalty: float) -> Features:
    source, output = candidate.source, candidate.output
    pieces, characters = len(output.ids) + 1, len(output.text) + 3
    probability = math.exp(candidate.score * pieces ** (length_penalty - 1))
    ratio = math.log(characters / (len(source.original) + 3))
    return {
        "probability": probability,  # of an average piece
        "probability_squared": probability**2,
        "length": math.log(pieces),
        "probability_by_length": probability * math.log(pieces),
        "length_ratio": ratio,
        "length_ratio_squared": ratio**2,
        "source_pieces_per_character": len(source.ids) / (len(source.text) + 3),
        "copied_share": sum(len(span.text) for span in source.spans) / characters,
        "has_warning": bool(output.warnings),
        "omitted": candidate.coverage.omitted,
        "invented": candidate.coverage.invented,
    }


def estimate(candidate: Candidate, length_penalty: float, regression: Regression | None) -> float:
    """Without a regression, it is the probability of an average piece."""
    source = candidate.source
    if not source.ids:  # It is from the memory, or nothing in it was translated.
        return 0.0 if source.warnings else 1.0
    if not UNREADABLE.isdisjoint(source.warnings):
        return 0.0
    features = describe(candidate, length_penalty)
    most = highest_confidence(candidate.output.warnings)
    if not regression:
        return min(features["probability"], most)
    terms = regression.terms.items()
    total = sum(weight * min(max(features[name], low), high) for name, (weight, low, high) in terms)
    return min(max(regression.intercept + total, 0.0), most)


def fit_regression(examples: Sequence[Features], qualities: Sequence[float]) -> Regression:
    """Ridge regression, on standardised features."""
    values = np.array([list(features.values()) for features in examples], float)
    low, high = np.quantile(values, [OUTLIERS, 1 - OUTLIERS], 0)
    values = values.clip(low, high)
    mean, scale = values.mean(0), np.maximum(values.std(0), 1e-3)
    standard = (values - mean) / scale
    gram = standard.T @ standard + RIDGE * np.eye(len(mean))
    weights = np.linalg.solve(gram, standard.T @ qualities) / scale
    terms = np.stack([weights, low, high], 1).round(5).tolist()
    return Regression(
        intercept=round(float(np.mean(qualities) - weights @ mean), 5),
        terms=dict(zip(examples[0], terms, strict=True)),
    )
