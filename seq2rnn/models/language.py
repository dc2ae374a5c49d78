"""The language model: a decoder with no source, which goes on from whatever it has read."""

from typing import Any

import tensorflow as tf

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers.dropout import QUIET, Noise
from seq2rnn.models.decoder import Decoder, DecoderState
from seq2rnn.models.decoder_model import View, Writer
from seq2rnn.models.shortlist import Shortlist


class LanguageModel(Writer):
    """Its caller carries the state from one stretch of a text to the next, as [batch, width].

    A gradient ends at the start of its stretch, so a stretch is a window of truncated BPTT.
    """

    def __init__(
        self, config: ModelConfig, shortlist: Shortlist, end_id: int, **kwargs: Any
    ) -> None:
        super().__init__(config, shortlist, end_id, window=None, **kwargs)
        self.decoder = Decoder(config, has_source=False)

    def nothing_read(self, batch: int | tf.Tensor) -> tf.Tensor:
        return tf.zeros([batch, self.decoder.width])

    def follow(
        self, ids: tf.Tensor, carried: tf.Tensor, noise: Noise = QUIET, smoothing: float = 0
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The loss of each of `ids` [batch, time] after the first, and the state to go on from."""
        state = self.decoder.unpack(carried)
        readout, _, state = self.read(tf.transpose(ids[:, :-1]), state, View(), noise)
        return self.judge(readout, ids[:, 1:], smoothing), tf.concat(tf.nest.flatten(state), 1)

    def prime(self, ids: tf.Tensor, length: tf.Tensor) -> tuple[tf.Tensor, DecoderState]:
        """Each prompt's last piece, and the state before it. A prompt follows a line's end."""
        ids = tf.pad(ids, [[0, 0], [1, 0]], constant_values=self.end_id)
        zeros = self.decoder.unpack(self.nothing_read(tf.shape(ids)[0]))
        mask = tf.transpose(tf.sequence_mask(length, tf.shape(ids)[1]))
        *_, state = self.read(tf.transpose(ids), zeros, View(), mask=mask)
        return tf.gather(ids, length, batch_dims=1), state
