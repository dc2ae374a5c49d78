"""The encoder–decoder, run teacher-forced or one free step at a time.

Either way the decoder does three things: embed the previous piece, recur, and read out.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import keras
import tensorflow as tf

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers.attention import Memory
from seq2rnn.layers.embedding import Embedding, cross_entropy
from seq2rnn.layers.noise import QUIET, Noise
from seq2rnn.layers.scan import scan
from seq2rnn.models.decoder import Decoder, DecoderState, Seen
from seq2rnn.models.encoder import Encoder
from seq2rnn.models.shortlist import Shortlist
from seq2rnn.search.step import Step, take_rows

T = TypeVar("T")


class Vocabularies(NamedTuple):
    source_size: int
    target_size: int
    joint: bool
    end_id: int
    """Ends a target sentence, and is what the decoder reads before the first piece."""
    shortlist: Shortlist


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


class Tables(NamedTuple):
    """What free running needs of the weights at every step, worked out beforehand."""

    embedded: tf.Tensor  # [vocab, embedding]
    projected: tf.Tensor  # [vocab, gates]: the first cell's projection of each embedding
    output_kernel: tf.Tensor  # [embedding, columns]
    output_bias: tf.Tensor  # [columns]


class TranslationModel(keras.layers.Layer):
    def __init__(self, config: ModelConfig, vocabularies: Vocabularies, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings = config
        self.end_id, self.shortlist = vocabularies.end_id, vocabularies.shortlist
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

    def embed(
        self, embedding: Embedding, ids: tf.Tensor, noise: Noise, then: Callable[[tf.Tensor], T]
    ) -> T:
        """Embeds pieces, and applies `then`, which must treat each vector by itself.

        Without dropout equal pieces give equal results, so each distinct one is worked out once.
        """
        if noise is QUIET:
            distinct, index = tf.unique(tf.reshape(ids, [-1]))
            return take_rows(then(embedding.call(distinct)), tf.reshape(index, tf.shape(ids)))
        embedded = noise.drop(embedding.call(ids), self.settings.word_dropout, whole_vectors=True)
        return then(noise.drop(embedded, self.settings.embedding_dropout))

    def encode(
        self, source: Sentences, noise: Noise
    ) -> tuple[DecoderState, Memory | None, tf.Tensor | None]:
        """The decoder's first state, attention's memory, and the lexical shortcut's words."""
        ids, real = tf.transpose(source.ids), source.real
        projections = self.embed(self.source_embedding, ids, noise, self.encoder.project)
        encoded = self.encoder.call(projections, tf.transpose(real), noise)
        words = None
        if self.decoder.lexical:
            words = self.embed(self.source_embedding, source.ids, noise, lambda x: x)
        return *self.decoder.start(tf.transpose(encoded, [1, 0, 2]), real), words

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
        state, memory, words = self.encode(source, noise)
        fed = tf.transpose(target.ids if fed is None else fed)
        previous = tf.pad(fed[:-1], [[1, 0], [0, 0]], constant_values=self.end_id)  # [time, batch]
        embedded, projected = self.embed(
            self.target_embedding,
            previous,
            noise,
            lambda x: (x, self.decoder.piece_cell.project(x)),
        )
        (features, attention), _ = scan(
            lambda projected, state: self.decoder.recur(projected, state, memory),
            projected,
            state,
            outputs=(embedded.dtype, embedded.dtype),
        )
        seen = Seen(features, attention)
        readout = self.decoder.read_out(seen, embedded, words, noise)  # [time, batch, embedding]
        labels = tf.reshape(tf.transpose(target.ids), [-1])
        loss = cross_entropy(
            tf.reshape(readout, [-1, self.settings.embedding_size]),
            self.shortlist.rows(self.output_embedding.table.value),
            self.shortlist.rows(self.output_bias.value),
            tf.gather(self.shortlist.column, labels),
            smoothing,
        ) - tf.gather(self.shortlist.log_share, labels)
        loss = tf.transpose(tf.reshape(loss, tf.shape(previous)))
        return Forced(tf.where(target.real, loss, 0.0), tf.transpose(attention, [1, 0, 2]))

    def tabulate(self) -> Tables:
        embedded = self.target_embedding.call(tf.range(self.shortlist.vocab))
        return Tables(
            embedded,
            self.decoder.piece_cell.project(embedded),
            tf.transpose(self.shortlist.rows(self.output_embedding.table.value)),
            self.shortlist.rows(self.output_bias.value),
        )

    def run_free(self, source: Sentences, tables: Tables) -> tuple[Step, DecoderState]:
        """Free running: a step from pieces to the shortlist's logits, and its first state."""
        first_state, memory, words = self.encode(source, QUIET)

        def step(
            previous: tf.Tensor, sentence: tf.Tensor, state: DecoderState
        ) -> tuple[tf.Tensor, DecoderState]:
            embedded, projected = take_rows((tables.embedded, tables.projected), previous)
            seen, state = self.decoder.recur(projected, state, take_rows(memory, sentence))
            readout = self.decoder.read_out(seen, embedded, take_rows(words, sentence), QUIET)
            return tf.nn.bias_add(readout @ tables.output_kernel, tables.output_bias), state

        return step, first_state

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
