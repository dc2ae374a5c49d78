"""Reads the scores of any task from their JSON file."""

import json
from pathlib import Path

from seq2rnn.metrics.accuracy import Accuracy
from seq2rnn.metrics.bleu import Evaluation
from seq2rnn.metrics.likelihood import Likelihood

Scores = Evaluation | Accuracy | Likelihood


def read_scores(path: Path) -> Scores:
    values = json.loads(path.read_bytes())
    kind = Evaluation if "bleu" in values else Accuracy if "accuracy" in values else Likelihood
    return kind(**values)
