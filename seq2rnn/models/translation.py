"""The encoder–decoder, run teacher-forced or one free step at a time.

Either way the decoder does three things: embed the previous piece, recur, and read out.
"""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers.attention import Memory
from seq2rnn.layers.embedding import Embedding, cross_entropy
from seq2rnn.layers.noise import QUIET, Noise
from seq2rnn.layers.scan import scan
from seq2rnn.models.decoder import Decoder, DecoderState
from seq2rnn.models.encoder import Encoder
from seq2rnn.search.step import Step


class Vocabularies(NamedTuple):
    source_size: int
    target_size: int
    joint: bool
    end_id: int
    """Ends a target sentence, and is what the decoder reads before the first piece."""


class Sentences(NamedTuple):
    """A padded batch. Each sentence's last piece is its language's end of sentence."""

    ids: tf.Tensor  # [batch, time]
    length: tf.Tensor  # [batch]

    @property
    def real(self) -> tf.Tensor:
        return tf.sequence_mask(self.length, tf.shape(self.ids)[1])


SENTENCES = Sentences(tf.TensorSpec([None, None], tf.int32), tf.TensorSpec([None], tf.int32))
"""A signature with open shapes, so that one trace serves every batch."""


class Forced(NamedTuple):
    loss: tf.Tensor  # [batch, target time], zero at padding
    attention: tf.Tensor  # [batch, target time, source time]


class TranslationModel(keras.layers.Layer):
    def __init__(self, config: ModelConfig, vocabularies: Vocabularies, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings = config
        self.end_id = vocabularies.end_id
        size, tied = config.embedding_size, config.tie_embeddings
        self.target_embedding = Embedding(vocabularies.target_size, size)
        self.source_embedding = (
            self.target_embedding
            if tied and vocabularies.joint
            else Embedding(vocabularies.source_size, size)
        )
        self.output_embedding = (
            self.target_embedding if tied else Embedding(vocabularies.target_size, size)
        )
        self.output_bias = self.add_weight((vocabularies.target_size,), "zeros", name="output_bias")
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)
        self.built = True

    def embed(self, embedding: Embedding, ids: tf.Tensor, noise: Noise) -> tf.Tensor:
        embedded = noise.drop(embedding.call(ids), self.settings.word_dropout, whole_vectors=True)
        return noise.drop(embedded, self.settings.embedding_dropout)

    def encode(self, source: Sentences, noise: Noise) -> tuple[DecoderState, Memory | None]:
        embedded = self.embed(self.source_embedding, tf.transpose(source.ids), noise)
        encoded = self.encoder.call(embedded, tf.transpose(source.real), noise)
        return self.decoder.start(tf.transpose(encoded, [1, 0, 2]), source.real)

    def force(
        self,
        source: Sentences,
        target: Sentences,
        *,
        fed: tf.Tensor | None = None,
        noise: Noise = QUIET,
        smoothing: float = 0,
    ) -> Forced:
        """Teacher forcing: only `recur` is in the loop, the rest is done for all steps at once.

        After each step the decoder is fed that step's target, or its entry in `fed` [batch, time].
        """
        state, memory = self.encode(source, noise)
        fed = tf.transpose(target.ids if fed is None else fed)
        previous = tf.pad(fed[:-1], [[1, 0], [0, 0]], constant_values=self.end_id)  # [time, batch]
        embedded = self.embed(self.target_embedding, previous, noise)
        (features, attention), _ = scan(
            lambda projected, state: self.decoder.recur(projected, state, memory),
            self.decoder.piece_cell.project(embedded),
            state,
            outputs=(embedded.dtype, embedded.dtype),
        )
        readout = self.decoder.read_out(features, embedded, noise)  # [time, batch, embedding]
        loss = cross_entropy(
            tf.reshape(readout, [-1, self.settings.embedding_size]),
            self.output_embedding.table.value,
            self.output_bias.value,
            tf.reshape(tf.transpose(target.ids), [-1]),
            smoothing,
        )
        loss = tf.transpose(tf.reshape(loss, tf.shape(previous)))
        return Forced(tf.where(target.real, loss, 0.0), tf.transpose(attention, [1, 0, 2]))

    def run_free(self, source: Sentences) -> tuple[Step, DecoderState]:
        """Free running: the step function that a search calls, and its first state."""
        first_state, memory = self.encode(source, QUIET)
        output_kernel = tf.transpose(self.output_embedding.table)

        def step(
            previous: tf.Tensor, sentence: tf.Tensor, state: DecoderState
        ) -> tuple[tf.Tensor, DecoderState]:
            embedded = self.embed(self.target_embedding, previous, QUIET)
            seen, state = self.decoder.recur(
                self.decoder.piece_cell.project(embedded),
                state,
                memory and Memory(*(tf.gather(part, sentence) for part in memory)),
            )
            readout = self.decoder.read_out(seen.features, embedded, QUIET)
            return tf.nn.bias_add(tf.matmul(readout, output_kernel), self.output_bias), state

        return step, first_state

    def mix_guesses(self, source: Sentences, target: Sentences, taught: tf.Tensor) -> tf.Tensor:
        """Scheduled sampling (Bengio et al. 2015): what to feed, as `force` takes it.

        The decoder runs free, but its guess is corrected wherever `taught` [batch, time] is true.
        No gradient passes through a guess, so forcing the result trains on this very run.
        """
        step, state = self.run_free(source)
        sentence = tf.range(tf.shape(target.ids)[0])

        def guess(inputs: tuple, carried: tuple) -> tuple[tuple[tf.Tensor], tuple]:
            (truth, corrected), (previous, state) = inputs, carried
            logits, state = step(previous, sentence, state)
            piece = tf.where(corrected, truth, tf.argmax(logits, 1, tf.int32))
            return (piece,), (piece, state)

        (fed,), _ = scan(
            guess,
            (tf.transpose(target.ids), tf.transpose(taught)),
            (tf.fill(tf.shape(sentence), self.end_id), state),
            outputs=(tf.int32,),
        )
        return tf.transpose(fed)
