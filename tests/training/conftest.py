import keras
import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.runs.configuration import read_config
from seq2rnn.storage.checkpoints import RunSpec
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model
from seq2rnn.training.objective import Loss, Validation


class LineObjective:
    """Fits a line to eight points, which takes no time to trace. It is its own `batches`."""

    signature, plans_per_epoch = tf.TensorSpec([None, 2]), 1
    augment = sampler = None

    def __init__(self):
        self.points = np.random.default_rng(0).normal(size=(8, 2)).astype("float32")
        self.model = keras.layers.Dense(1, kernel_initializer="ones")
        self.model.build((None, 1))
        self.batches, self.scores, self.carried = self, [], {}

    def plan(self, epoch):
        return np.arange(8).reshape(4, 2)

    def get(self, rows):
        return self.points[rows]

    def loss(self, batch, dropout, spent, sample):
        errors = self.model(batch[:, :1]) - 9 * batch[:, 1:]
        return Loss(errors**2, tf.shape(batch)[0])

    def store_carry(self, rows, carry):
        pass

    def validate(self):
        return Validation(1.0, "BLEU", self.scores.pop(0) if self.scores else 0)


@pytest.fixture
def line_objective(tiny_config):
    """Makes the objective and its run's spec, from overrides of the `training` section."""

    def make(**settings):
        settings = {"learning_rate": 0.003, "weight_decay": 0.05} | settings
        settings |= {"parent_share": 0, "vocabulary_sample": 0, "selected_share": 1}
        overrides = [f"training.{key}={value}" for key, value in settings.items()]
        overrides += [f"model.{name}dropout=0" for name in ("", "embedding_", "word_")]
        overrides += ["model.feed_forward_size=0"]
        config = ResolvedConfig.of(read_config(tiny_config, overrides))
        tokenizer = Tokenizer(learn_model(["a", "b"], "char", 300, verbatim=False))
        metadata = ModelMetadata(model=config.model, shortlist=[1], profiles=[TextProfile()])
        model = ModelSpec(metadata, Tokenizers(tokenizer, tokenizer))
        return LineObjective(), RunSpec(config, {}, model)

    return make
