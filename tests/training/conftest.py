import keras
import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.config.loading import load_config
from seq2rnn.storage.checkpoints import Origin
from seq2rnn.storage.model_folder import Blueprint, ModelSettings
from seq2rnn.text.cleaning import Pair
from seq2rnn.text.tokenizer import build_tokenizers
from seq2rnn.training.objective import Loss, Validation


class LineTask:
    """Fits a line to eight points: a task for the loop that takes no time to trace."""

    signature = tf.TensorSpec([None, 2])

    def __init__(self, origin):
        self.points = np.random.default_rng(0).normal(size=(8, 2)).astype("float32")
        self.model = keras.layers.Dense(1, kernel_initializer="ones")
        self.model.build((None, 1))
        self.model.slope = self.model.kernel
        self.scores, self.carried = [], {}
        settings = ModelSettings(
            source_language="en",
            target_language="de",
            model={},
            longest_source=1,
            usual_sentences=1,
            length_ratio=1,
            literals=[],
            shortlist=[1],
        )
        self.blueprint = Blueprint(settings, origin.tokenizers)

    def plan(self, epoch):
        return np.arange(8).reshape(4, 2)

    def batch(self, rows):
        return self.points[rows]

    def loss(self, batch, noise, spent):
        errors = self.model(batch[:, :1]) - 9 * batch[:, 1:]
        return Loss(tf.reduce_sum(errors**2), tf.shape(batch)[0])

    def keep(self, rows, carry):
        pass

    def validate(self):
        return Validation(1.0, "BLEU", self.scores.pop(0) if self.scores else 0)


@pytest.fixture
def line_task(tiny_config):
    """Makes the task and its origin, from overrides of the `training` section."""

    def make(**settings):
        overrides = [f"training.{key}={value}" for key, value in settings.items()]
        config = load_config(tiny_config, [*overrides, "tokenizer.vocab_size=300"])
        origin = Origin(config, {}, build_tokenizers(config.tokenizer, [Pair("a", "b")]))
        return LineTask(origin), origin

    return make
