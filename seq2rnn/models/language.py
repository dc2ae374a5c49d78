"""The language model: a decoder with no source, which continues the text that it has read."""

import keras
import tensorflow as tf

from seq2rnn.layers.dropout import NO_DROPOUT, Dropout, dropout_for
from seq2rnn.models.decoder import Decoder, DecoderState, EncodedSource
from seq2rnn.models.decoder_model import DecoderModel, VocabularySample

NO_SOURCE = EncodedSource()


@keras.saving.register_keras_serializable("seq2rnn")
class LanguageModel(DecoderModel):
    """Its caller carries the state from one window of a text to the next, as [batch, width].

    A gradient ends at the start of its window, which is truncated backpropagation through time.
    """

    def make_layers(self) -> None:
        super().make_layers()
        self.decoder = Decoder(self.architecture, has_source=False, name="decoder")

    def call(self, ids: tf.Tensor, training: bool = False) -> tf.Tensor:
        """From ids [batch, time] to log-probabilities [batch, time, vocab].

        Each piece is predicted from those before it, and the first from the start of a line.
        """
        previous = self.shift_right(tf.cast(ids, tf.int32))
        state = self.zero_state(tf.shape(ids)[0])
        readout, _ = self.teacher_forced(previous, state, dropout_for(training))
        return self.log_probabilities(readout)

    def teacher_forced(
        self, previous: tf.Tensor, state: tf.Tensor, dropout: Dropout = NO_DROPOUT
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The readout after each piece of `previous` [batch, time], and the last state."""
        embedded, projected = self.embed_target(previous, dropout)  # [batch, time, embedding]
        output, last = self.decode_forced(projected, self.decoder.split_state(state), NO_SOURCE)
        readout = self.decoder.read_out(output, embedded, NO_SOURCE, dropout)
        return readout, tf.concat(tf.nest.flatten(last), 1)

    def score(
        self,
        ids: tf.Tensor,
        state: tf.Tensor,
        dropout: Dropout = NO_DROPOUT,
        smoothing: float = 0,
        sample: VocabularySample | None = None,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The loss of each of `ids` [batch, time] after the first, and the last state."""
        readout, state = self.teacher_forced(ids[:, :-1], state, dropout)
        return self.cross_entropy(readout, ids[:, 1:], smoothing, sample), state

    def zero_state(self, batch: int | tf.Tensor) -> tf.Tensor:
        return tf.zeros([batch, self.decoder.state_width])

    def read_prompts(self, ids: tf.Tensor, length: tf.Tensor) -> tuple[tf.Tensor, DecoderState]:
        """Each prompt's last piece, and the state before it. A prompt starts a new line."""
        ids = tf.pad(ids, [[0, 0], [1, 0]], constant_values=self.end_id)
        _, projected = self.embed_target(ids, NO_DROPOUT)
        zeros = self.decoder.split_state(self.zero_state(tf.shape(ids)[0]))
        mask = tf.sequence_mask(length, tf.shape(ids)[1])
        _, state = self.decode_forced(projected, zeros, NO_SOURCE, mask)
        return tf.gather(ids, length, batch_dims=1), state
