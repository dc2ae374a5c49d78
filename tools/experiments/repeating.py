"""Read a string of random symbols, then write it again: translation with nothing else to learn."""

import keras
import numpy as np
import tensorflow as tf

from experiments.descent import descend
from seq2rnn.config.resolved import Architecture
from seq2rnn.models.base import Vocabularies
from seq2rnn.models.padded_batch import BATCH_SPEC, PaddedBatch
from seq2rnn.models.translation import TranslationModel

END, VOCAB, BATCH = 1, 22, 24


class Repeater(TranslationModel):
    def __init__(self, attention: str) -> None:
        sizes = {"embedding_size": 24, "hidden_size": 48, "attention_size": 24}
        architecture = Architecture.model_validate({"attention": attention, **sizes})
        super().__init__(architecture, Vocabularies(VOCAB, VOCAB, END, END))

    def mean_loss(self, text: PaddedBatch) -> tf.Tensor:
        return tf.reduce_mean(self.score(text, text).loss)

    def learn(self, optimizer: keras.optimizers.Optimizer, steps: int, longest: int) -> None:
        random = np.random.default_rng(1)
        lengths = random.integers(1, longest + 1, steps)
        descend(self, optimizer, [BATCH_SPEC], ((_strings(random, BATCH, n),) for n in lengths))

    def accuracy(self, length: int) -> float:
        """The share of symbols that are right when the model runs free, in percent."""
        text = _strings(np.random.default_rng(2), 200, length)
        written = self.scheduled_sampling(text, text, forced=tf.zeros_like(text.mask))
        return 100 * float(np.mean((written == text.ids)[:, :-1]))


def _strings(random: np.random.Generator, rows: int, length: int) -> PaddedBatch:
    return PaddedBatch.from_lists(random.integers(END + 1, VOCAB, (rows, length)).tolist(), END)
