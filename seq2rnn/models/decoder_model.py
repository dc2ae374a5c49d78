"""The part of a model that writes text, teacher-forced or one free step at a time.

Either way it does three things: embed the previous piece, recur, and read out.
"""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers.attention import Memory
from seq2rnn.layers.dropout import QUIET, Noise
from seq2rnn.layers.embedding import Embedding, cross_entropy
from seq2rnn.layers.scan import scan
from seq2rnn.models.decoder import Decoder, DecoderState, Seen
from seq2rnn.models.embedding import embed
from seq2rnn.models.shortlist import Shortlist
from seq2rnn.search.step import Step, take_rows


class View(NamedTuple):
    """What the decoder can see of a source. A language model sees nothing."""

    memory: Memory | None = None
    words: tf.Tensor | None = None  # [batch, source time, embedding], for the lexical shortcut


class Tables(NamedTuple):
    """What free running needs of the weights at every step, worked out beforehand."""

    embedded: tf.Tensor  # [vocab, embedding]
    projected: tf.Tensor  # [vocab, gates]: the first cell's projection of each embedding
    output_kernel: tf.Tensor  # [embedding, columns]
    output_bias: tf.Tensor  # [columns]


class Writer(keras.layers.Layer):
    """The base of the translation model and the language model, which each add a decoder.

    Args:
        end_id: the piece that ends a sentence or a line, and is read before the first.
        window: the steps after which the state's gradient is cut.
    """

    decoder: Decoder

    def __init__(
        self,
        config: ModelConfig,
        shortlist: Shortlist,
        end_id: int,
        window: int | None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings, self.shortlist, self.end_id, self.window = config, shortlist, end_id, window
        shape = shortlist.vocab, config.embedding_size
        self.target_embedding = Embedding(*shape)
        self.output_embedding = (
            self.target_embedding if config.tie_embeddings else Embedding(*shape)
        )
        self.output_bias = self.add_weight((shortlist.vocab,), "zeros", name="output_bias")
        self.built = True

    def read(
        self,
        previous: tf.Tensor,
        state: DecoderState,
        view: View,
        noise: Noise = QUIET,
        mask: tf.Tensor | None = None,
    ) -> tuple[tf.Tensor, tf.Tensor, DecoderState]:
        """Teacher forcing: only `recur` is in the loop, the rest is done for all steps at once.

        From pieces [time, batch] to readouts [time, batch, embedding], attention and the state.
        """
        embedded, projected = embed(
            self.target_embedding,
            previous,
            self.settings,
            noise,
            lambda x: (x, self.decoder.piece_cell.project(x)),
        )
        (features, attention), state = scan(
            lambda projected, state: self.decoder.recur(projected, state, view.memory),
            projected,
            state,
            outputs=(embedded.dtype, embedded.dtype),
            mask=mask,
            window=self.window,
        )
        readout = self.decoder.read_out(Seen(features, attention), embedded, view.words, noise)
        return readout, attention, state

    def judge(self, readout: tf.Tensor, pieces: tf.Tensor, smoothing: float) -> tf.Tensor:
        """The loss [batch, time] of the right pieces [batch, time], given `read`'s readouts."""
        labels = tf.reshape(tf.transpose(pieces), [-1])
        loss = cross_entropy(
            tf.reshape(readout, [-1, self.settings.embedding_size]),
            self.shortlist.rows(self.output_embedding.table.value),
            self.shortlist.rows(self.output_bias.value),
            tf.gather(self.shortlist.column, labels),
            smoothing,
        ) - tf.gather(self.shortlist.log_share, labels)
        return tf.transpose(tf.reshape(loss, tf.shape(readout)[:2]))

    def likeliest(self, readout: tf.Tensor) -> tf.Tensor:
        """The pieces [batch, time] that `read`'s readouts favour."""
        tables = self.tabulate()
        columns = tf.argmax(readout @ tables.output_kernel + tables.output_bias, 2)
        return tf.transpose(tf.gather(self.shortlist.ids, columns))

    def tabulate(self) -> Tables:
        embedded = self.target_embedding.call(tf.range(self.shortlist.vocab))
        return Tables(
            embedded,
            self.decoder.piece_cell.project(embedded),
            tf.transpose(self.shortlist.rows(self.output_embedding.table.value)),
            self.shortlist.rows(self.output_bias.value),
        )

    def free_step(self, view: View, tables: Tables) -> Step:
        """Free running: a step from pieces to the shortlist's logits."""

        def step(
            previous: tf.Tensor, sentence: tf.Tensor, state: DecoderState
        ) -> tuple[tf.Tensor, DecoderState]:
            embedded, projected = take_rows((tables.embedded, tables.projected), previous)
            memory, words = take_rows(view, sentence)
            seen, state = self.decoder.recur(projected, state, memory)
            readout = self.decoder.read_out(seen, embedded, words, QUIET)
            return tf.nn.bias_add(readout @ tables.output_kernel, tables.output_bias), state

        return step
