"""Reads the scores of any task from their JSON file."""

import json
from pathlib import Path

from pydantic import TypeAdapter

from seq2rnn.errors import UserError
from seq2rnn.evaluation.accuracy import Accuracy
from seq2rnn.evaluation.likelihood import Likelihood
from seq2rnn.evaluation.scores import Evaluation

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
