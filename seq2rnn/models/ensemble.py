import math
from collections.abc import Sequence
from typing import Any, Self

import keras
import tensorflow as tf

from seq2rnn.models.keras_model import KerasModel, masked
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.models.search.step import Step
from seq2rnn.models.translation import ScoredBatch, TranslationModel
from seq2rnn.shortlist import Shortlist


@keras.saving.register_keras_serializable("seq2rnn")
class Ensemble(KerasModel):
    """Models of one vocabulary, run as one: a piece's probability is the mean of theirs."""

    def __init__(self, members: Sequence[TranslationModel], name: str | None = None) -> None:
        super().__init__(name=name, dtype="float32")
        self.members = list(members)
        self.shortlist = Shortlist.union([member.shortlist for member in members])
        self.end_id = members[0].end_id
        self.built = True

    def call(self, inputs: tuple[tf.Tensor, tf.Tensor], training: bool = False) -> tf.Tensor:
        mean = _log_mean_exp([member.call(inputs, training) for member in self.members])
        return masked(mean, PaddedBatch.from_ids(inputs[1], self.end_id).mask)

    def score(self, source: PaddedBatch, target: PaddedBatch) -> ScoredBatch:
        """The attention is the first member's."""
        results = [member.score(source, target) for member in self.members]
        loss = -_log_mean_exp([-result.loss for result in results])
        return ScoredBatch(tf.where(target.mask, loss, 0.0), results[0].attention)

    def lookup_tables(self) -> tuple:
        return tuple(member.lookup_tables() for member in self.members)

    def start_decoding(self, source: PaddedBatch, tables: tuple) -> tuple[Step, tuple]:
        starts = map(TranslationModel.start_decoding, self.members, [source] * len(tables), tables)
        steps, first_states = zip(*starts, strict=True)

        def step(previous: tf.Tensor, sentence: tf.Tensor, states: tuple) -> tuple:
            stepped = [f(previous, sentence, state) for f, state in zip(steps, states, strict=True)]
            logits, states = zip(*stepped, strict=True)
            return _log_mean_exp(list(map(self._on_shared_shortlist, self.members, logits))), states

        return step, first_states

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, "members": [member.get_config() for member in self.members]}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(list(map(TranslationModel.from_config, config["members"])), config["name"])

    def _on_shared_shortlist(self, member: TranslationModel, logits: tf.Tensor) -> tf.Tensor:
        """A member's log-probabilities, for the columns of the ensemble's shortlist."""
        log_probabilities = tf.nn.log_softmax(logits)
        if len(member.shortlist.ids) == len(self.shortlist.ids):
            return log_probabilities
        columns, shares = member.shortlist.widened(self.shortlist)
        return tf.gather(log_probabilities, columns, axis=1) + shares


def _log_mean_exp(terms: list[tf.Tensor]) -> tf.Tensor:
    return tf.reduce_logsumexp(tf.stack(terms), 0) - math.log(len(terms))
