"""The encoder–decoder: many pieces in, many others out."""

from typing import Any, NamedTuple

import tensorflow as tf

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers.dropout import QUIET, Noise
from seq2rnn.layers.embedding import Embedding
from seq2rnn.layers.scan import scan
from seq2rnn.models.decoder import Decoder, DecoderState
from seq2rnn.models.decoder_model import Tables, View, Writer
from seq2rnn.models.embedding import embed
from seq2rnn.models.encoder import Encoder
from seq2rnn.models.padded_batch import Sentences
from seq2rnn.models.shortlist import Shortlist
from seq2rnn.search.step import Step


class Vocabularies(NamedTuple):
    source_size: int
    joint: bool
    end_id: int
    shortlist: Shortlist


class Forced(NamedTuple):
    loss: tf.Tensor  # [batch, target time], zero at padding
    attention: tf.Tensor  # [batch, target time, source time]


class TranslationModel(Writer):
    def __init__(
        self,
        config: ModelConfig,
        vocabularies: Vocabularies,
        window: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(config, vocabularies.shortlist, vocabularies.end_id, window, **kwargs)
        self.source_embedding = (
            self.target_embedding
            if config.tie_embeddings and vocabularies.joint
            else Embedding(vocabularies.source_size, config.embedding_size)
        )
        self.encoder = Encoder(config, window)
        self.decoder = Decoder(config)

    def encode(self, source: Sentences, noise: Noise) -> tuple[DecoderState, View]:
        """The decoder's first state, and what it can look back at."""
        ids, real = tf.transpose(source.ids), source.real
        projections = embed(self.source_embedding, ids, self.settings, noise, self.encoder.project)
        encoded = self.encoder.call(projections, tf.transpose(real), noise)
        encoded, words = noise.drop(encoded, self.settings.dropout), None
        if self.decoder.lexical:
            words = embed(self.source_embedding, source.ids, self.settings, noise, lambda x: x)
        state, memory = self.decoder.start(tf.transpose(encoded, [1, 0, 2]), real)
        return state, View(memory, words)

    def teach(
        self, source: Sentences, fed: tf.Tensor, noise: Noise = QUIET
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The readout and the attention before each piece of `fed` [batch, time], time first."""
        state, view = self.encode(source, noise)
        previous = tf.pad(tf.transpose(fed)[:-1], [[1, 0], [0, 0]], constant_values=self.end_id)
        return self.read(previous, state, view, noise)[:2]

    def force(
        self,
        source: Sentences,
        target: Sentences,
        *,
        fed: tf.Tensor | None = None,
        noise: Noise = QUIET,
        smoothing: float = 0,
    ) -> Forced:
        """After each step the decoder is fed that step's target, or its entry in `fed`."""
        readout, attention = self.teach(source, target.ids if fed is None else fed, noise)
        loss = self.judge(readout, target.ids, smoothing)
        return Forced(tf.where(target.real, loss, 0.0), tf.transpose(attention, [1, 0, 2]))

    def run_free(self, source: Sentences, tables: Tables) -> tuple[Step, DecoderState]:
        """A free step, and its first state."""
        state, view = self.encode(source, QUIET)
        return self.free_step(view, tables), state

    def mix_guesses(self, source: Sentences, target: Sentences, taught: tf.Tensor) -> tf.Tensor:
        """Scheduled sampling (Bengio et al. 2015): what to feed, as `force` takes it.

        The decoder runs free, but its guess is corrected wherever `taught` [batch, time] is true.
        No gradient passes through a guess, so forcing the result trains on this very run.
        """
        step, state = self.run_free(source, self.tabulate())
        sentence = tf.range(tf.shape(target.ids)[0])

        def guess(inputs: tuple, carried: tuple) -> tuple[tuple[tf.Tensor], tuple]:
            (truth, corrected), (previous, state) = inputs, carried
            logits, state = step(previous, sentence, state)
            piece = tf.where(corrected, truth, tf.gather(self.shortlist.ids, tf.argmax(logits, 1)))
            return (piece,), (piece, state)

        (fed,), _ = scan(
            guess,
            (tf.transpose(target.ids), tf.transpose(taught)),
            (tf.fill(tf.shape(sentence), self.end_id), state),
            outputs=(tf.int32,),
        )
        return tf.transpose(fed)
