import math
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.models.padded_batch import Sentences
from seq2rnn.models.shortlist import Shortlist
from seq2rnn.models.translation import Forced, TranslationModel
from seq2rnn.search.step import Step


class Ensemble(keras.layers.Layer):
    """Models of one vocabulary, run as one: a piece's probability is the mean of theirs."""

    def __init__(self, members: Sequence[TranslationModel], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.members = list(members)
        first = members[0].shortlist
        ids = np.concatenate([member.shortlist.ids for member in members])
        self.shortlist = Shortlist(ids.tolist(), first.vocab, first.unknown_id)
        self.end_id = members[0].end_id

    def force(self, source: Sentences, target: Sentences) -> Forced:
        """The attention is the first member's."""
        results = [member.force(source, target) for member in self.members]
        loss = -_log_mean_exp([-result.loss for result in results])
        return Forced(tf.where(target.real, loss, 0.0), results[0].attention)

    def tabulate(self) -> tuple:
        return tuple(member.tabulate() for member in self.members)

    def run_free(self, source: Sentences, tables: tuple) -> tuple[Step, tuple]:
        runs = [m.run_free(source, own) for m, own in zip(self.members, tables, strict=True)]
        steps, first_states = zip(*runs, strict=True)

        def step(previous: tf.Tensor, sentence: tf.Tensor, states: tuple) -> tuple:
            stepped = [f(previous, sentence, own) for f, own in zip(steps, states, strict=True)]
            logits, states = zip(*stepped, strict=True)
            return _log_mean_exp(list(map(self._widen, self.members, logits))), states

        return step, first_states

    def _widen(self, member: TranslationModel, logits: tf.Tensor) -> tf.Tensor:
        """A member's log-probabilities of the ensemble's columns."""
        own, ids = member.shortlist, self.shortlist.ids
        log_probabilities = tf.nn.log_softmax(logits)
        if len(own.ids) == len(ids):
            return log_probabilities
        shares = own.log_share[ids] - self.shortlist.log_share[ids]
        return tf.gather(log_probabilities, own.column[ids], axis=1) + shares


def _log_mean_exp(terms: list[tf.Tensor]) -> tf.Tensor:
    return tf.reduce_logsumexp(tf.stack(terms), 0) - math.log(len(terms))
