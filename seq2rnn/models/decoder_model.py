"""The part of a model that writes text, teacher-forced or one free-running step at a time.

Either way it does three things: embed the previous piece, step the decoder, and read out.
"""

from typing import NamedTuple

import tensorflow as tf

from seq2rnn.layers.dropout import NO_DROPOUT, Dropout
from seq2rnn.layers.embedding import Embedding, cross_entropy
from seq2rnn.layers.scan import scan
from seq2rnn.models.base import Model
from seq2rnn.models.decoder import Decoder, DecoderOutput, DecoderState, EncodedSource
from seq2rnn.models.embedding import embed
from seq2rnn.models.search.step import take_rows
from seq2rnn.shortlist import Shortlist


class LookupTables(NamedTuple):
    """Values that free-running decoding needs at every step, and that follow from the weights."""

    embedded: tf.Tensor  # [pieces, embedding]
    projected: tf.Tensor  # [pieces, gates]: the first cell's projection of each embedding
    output_kernel: tf.Tensor  # [embedding, columns]
    output_bias: tf.Tensor  # [columns]

    def of(self, pieces: tf.Tensor) -> "LookupTables":
        """From the tables of the whole vocabulary, those of these pieces [rows]."""
        embedded, projected = take_rows((self.embedded, self.projected), pieces)
        return self._replace(embedded=embedded, projected=projected)


class VocabularySample(NamedTuple):
    """The pieces that stand for the whole vocabulary in one training step."""

    pieces: tf.Tensor  # [sample]
    weights: tf.Tensor  # [sample]: how many of the shortlist's pieces each one stands for
    places: tf.Tensor  # [vocab]: each piece's place in the sample, or -1


class DecoderModel(Model):
    """The base of the translation model and the language model, which each add a decoder."""

    decoder: Decoder

    def make_layers(self) -> None:
        vocabularies, vocab = self.vocabularies, self.vocabularies.target_size
        self.end_id = vocabularies.target_end_id
        writable = vocabularies.shortlist or range(vocab)
        self.shortlist = Shortlist(writable, vocab, vocabularies.unknown_id)
        self.target_embedding = Embedding(
            vocab, self.architecture.embedding_size, name="target_embedding"
        )
        self.output_embedding = (
            self.target_embedding
            if self.architecture.tie_embeddings
            else Embedding(vocab, self.architecture.embedding_size, name="output_embedding")
        )
        self.output_bias = self.add_weight((vocab,), "zeros", name="output_bias")

    def shift_right(self, ids: tf.Tensor) -> tf.Tensor:
        """The piece before each of `ids` [batch, time]. The first gets the end of sentence."""
        return tf.pad(ids[:, :-1], [[0, 0], [1, 0]], constant_values=self.end_id)

    def embed_target(self, ids: tf.Tensor, dropout: Dropout) -> tuple[tf.Tensor, tf.Tensor]:
        """The pieces' embeddings, and the first cell's projection of them."""

        def project(embedded: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return embedded, self.decoder.piece_cell.project(embedded)

        return embed(self.target_embedding, ids, self.architecture, dropout, project)

    def decode_forced(
        self,
        projected: tf.Tensor,
        state: DecoderState,
        source: EncodedSource,
        mask: tf.Tensor | None = None,
    ) -> tuple[DecoderOutput, DecoderState]:
        """Steps the decoder over known pieces. This is the only loop under teacher forcing."""
        outputs, state = scan(
            lambda projected, state: self.decoder.step(projected, state, source.memory),
            projected,
            state,
            outputs=(projected.dtype, projected.dtype),
            mask=mask,
            window=self.bptt_window,
        )
        return DecoderOutput(*outputs), state

    def decode_step(
        self, previous: LookupTables, state: DecoderState, source: EncodedSource
    ) -> tuple[tf.Tensor, tf.Tensor, DecoderState]:
        """Free running: from the previous pieces to the shortlist's logits, and attention."""
        embedded, projected, output_kernel, output_bias = previous
        output, state = self.decoder.step(projected, state, source.memory)
        readout = self.decoder.read_out(output, embedded, source, NO_DROPOUT)
        logits = tf.nn.bias_add(readout @ output_kernel, output_bias)
        return logits, output.attention, state

    def lookup_tables(self, pieces: tf.Tensor | None = None) -> LookupTables:
        """By default they are for the whole vocabulary, so that a search computes them once."""
        pieces = tf.range(self.shortlist.vocab) if pieces is None else pieces
        embedded = self.target_embedding.call(pieces)
        table, bias = self._output_layer()
        projected = self.decoder.piece_cell.project(embedded)
        return LookupTables(embedded, projected, tf.transpose(table), bias)

    def log_probabilities(self, readout: tf.Tensor) -> tf.Tensor:
        """From readouts [batch, time, embedding] to log-probabilities [batch, time, vocab]."""
        table, bias = self._output_layer()
        columns = tf.nn.log_softmax(tf.matmul(readout, table, transpose_b=True) + bias)
        return tf.gather(columns, self.shortlist.column, axis=2) + self.shortlist.log_share

    def cross_entropy(
        self,
        readout: tf.Tensor,
        ids: tf.Tensor,
        smoothing: float,
        sample: VocabularySample | None = None,
    ) -> tf.Tensor:
        """The loss [batch, time] of `ids`. It is much faster than `log_probabilities`.

        With a sample, which must hold all of `ids`, it is an estimate and faster still.
        """
        labels = tf.reshape(ids, [-1])
        rows = tf.reshape(readout, [-1, self.architecture.embedding_size])
        columns = tf.gather(self.shortlist.column, labels)
        if sample is None:
            loss = cross_entropy(rows, *self._output_layer(), columns, smoothing)
        else:
            places = tf.gather(sample.places, tf.gather(self.shortlist.ids, columns))
            table, bias = self._output_layer(sample.pieces)
            loss = cross_entropy(rows, table, bias, places, smoothing, sample.weights)
        return tf.reshape(loss - tf.gather(self.shortlist.log_share, labels), tf.shape(ids))

    def _output_layer(self, pieces: tf.Tensor | None = None) -> tuple[tf.Tensor, tf.Tensor]:
        weights = self.output_embedding.table.value, self.output_bias.value
        return take_rows(weights, self.shortlist.ids if pieces is None else pieces)
