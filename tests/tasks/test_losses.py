"""The loss that a task trains on, beside the one that its model's probabilities give in NumPy."""

import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.config.resolved import Architecture
from seq2rnn.config.schema import TrainingConfig
from seq2rnn.layers.dropout import Dropout
from seq2rnn.models import LabellingModel, TranslationModel
from seq2rnn.models.base import Vocabularies, seeded
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.tasks.registry import TASKS

ARCHITECTURE = Architecture(embedding_size=4, hidden_size=4, attention_size=4)
SOURCE = PaddedBatch.from_lists([[4, 7, 4], [4, 5]], 1)
TARGET = PaddedBatch.from_lists([[3], [3, 8, 2]], 1)


@pytest.fixture(scope="module")
def translation_model():
    with seeded(1):
        return TranslationModel(ARCHITECTURE, Vocabularies(10, 10))


def summed_loss(task, model, target, spent=0, **settings):
    """The loss of a whole batch, and how many tokens it counts."""
    dropout = Dropout(tf.constant([1, 1], tf.int64))
    loss = TASKS[task].loss(model, TrainingConfig(**settings), (SOURCE, target), dropout, spent)
    return np.sum(loss.losses), np.sum(loss.tokens)


def smoothed(log_probabilities, rows, smoothing):
    return -sum(
        (1 - smoothing) * predicted[label] + smoothing * predicted.mean()
        for row, labels in zip(np.array(log_probabilities), rows, strict=True)
        for predicted, label in zip(row, labels, strict=False)
    )


def test_a_translations_loss_is_smoothed_and_counts_each_piece_and_end(translation_model):
    wanted = smoothed(translation_model([SOURCE.ids, TARGET.ids]), [[3, 1], [3, 8, 2, 1]], 0.3)
    found = summed_loss("translate", translation_model, TARGET, label_smoothing=0.3)
    assert found == (pytest.approx(wanted, rel=1e-5), 6)


def test_teacher_forcing_moves_from_its_start_to_its_end(translation_model):
    def loss(ratio, spent=0):
        return summed_loss("translate", translation_model, TARGET, spent, teacher_forcing=ratio)[0]

    forced, free = loss(1), loss(0)
    assert forced != pytest.approx(free)
    assert [loss({"start": 1, "end": 0}, spent) for spent in (0, 1)] == [forced, free]


def test_a_taggers_loss_is_smoothed_and_counts_each_label_and_no_end():
    with seeded(1):
        model = LabellingModel(ARCHITECTURE, Vocabularies(10, 3, span_starts=[4]))
    labels = [[2, 1], [1]]
    found = summed_loss("tag", model, PaddedBatch.from_lists(labels, 0), label_smoothing=0.3)
    assert found == (pytest.approx(smoothed(model(SOURCE.ids), labels, 0.3), rel=1e-5), 3)
