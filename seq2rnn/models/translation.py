"""The encoder–decoder with attention."""

from typing import NamedTuple

import keras
import tensorflow as tf

from seq2rnn.layers.dropout import NO_DROPOUT, Dropout, dropout_for
from seq2rnn.layers.embedding import Embedding
from seq2rnn.layers.scan import scan
from seq2rnn.models.decoder import Decoder, DecoderState, EncodedSource
from seq2rnn.models.decoder_model import DecoderModel, LookupTables, VocabularySample
from seq2rnn.models.embedding import embed
from seq2rnn.models.encoder import Encoder
from seq2rnn.models.keras_model import masked
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.models.search.step import Step, take_rows


class ScoredBatch(NamedTuple):
    loss: tf.Tensor  # [batch, target time], zero at padding
    attention: tf.Tensor  # [batch, target time, source time]


@keras.saving.register_keras_serializable("seq2rnn")
class TranslationModel(DecoderModel):
    def make_layers(self) -> None:
        super().make_layers()
        architecture, vocab = self.architecture, self.vocabularies.source_size
        self.source_embedding = (
            self.target_embedding
            if architecture.tie_embeddings and self.vocabularies.joint
            else Embedding(vocab, architecture.embedding_size, name="source_embedding")
        )
        self.encoder = Encoder(architecture, self.bptt_window, name="encoder")
        self.decoder = Decoder(architecture, name="decoder")

    def call(self, inputs: tuple[tf.Tensor, tf.Tensor], training: bool = False) -> tf.Tensor:
        """From source and target ids to log-probabilities [batch, target time, vocab].

        Each row of ids [batch, time] ends with its end of sentence, and is padded with it.
        """
        source_ids, target_ids = inputs
        source = PaddedBatch.from_ids(source_ids, self.vocabularies.source_end_id)
        target = PaddedBatch.from_ids(target_ids, self.end_id)
        readout, _ = self.teacher_forced(source, target.ids, dropout_for(training))
        return masked(self.log_probabilities(readout), target.mask)

    def teacher_forced(
        self, source: PaddedBatch, target_ids: tf.Tensor, dropout: Dropout = NO_DROPOUT
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The readout and the attention from which each piece of `target_ids` is predicted."""
        encoded, state = self.encode(source, dropout)
        previous = self.shift_right(target_ids)  # [batch, time]
        embedded, projected = self.embed_target(previous, dropout)  # [batch, time, embedding]
        output, _ = self.decode_forced(projected, state, encoded)  # [batch, time, 2 × hidden]
        readout = self.decoder.read_out(output, embedded, encoded, dropout)
        return readout, output.attention  # [batch, time, embedding], [batch, time, source time]

    def encode(self, source: PaddedBatch, dropout: Dropout) -> tuple[EncodedSource, DecoderState]:
        """The encoded source, and the decoder's initial state."""
        architecture, decoder, mask = self.architecture, self.decoder, source.mask
        projected = embed(
            self.source_embedding, source.ids, architecture, dropout, self.encoder.project
        )
        states = self.encoder.call(projected, mask, dropout)  # [batch, source time, hidden]
        states = dropout(states, architecture.dropout)
        memory = decoder.attention.prepare_memory(states, mask) if decoder.attention else None
        embeddings: tf.Tensor | None = None
        if decoder.lexical_shortcut:  # [batch, source time, embedding]
            embeddings = embed(self.source_embedding, source.ids, architecture, dropout)
        return EncodedSource(memory, embeddings), decoder.initial_state(states, mask)

    def score(
        self,
        source: PaddedBatch,
        target: PaddedBatch,
        *,
        decoder_inputs: tf.Tensor | None = None,
        dropout: Dropout = NO_DROPOUT,
        smoothing: float = 0,
        sample: VocabularySample | None = None,
    ) -> ScoredBatch:
        """The loss of each target piece. The decoder reads the target, or `decoder_inputs`."""
        inputs = target.ids if decoder_inputs is None else decoder_inputs
        readout, attention = self.teacher_forced(source, inputs, dropout)
        loss = self.cross_entropy(readout, target.ids, smoothing, sample)
        return ScoredBatch(tf.where(target.mask, loss, 0.0), attention)

    def start_decoding(
        self, source: PaddedBatch, tables: LookupTables
    ) -> tuple[Step, DecoderState]:
        """A step function for a search, and its first state."""
        encoded, state = self.encode(source, NO_DROPOUT)

        def step(previous: tf.Tensor, sentence: tf.Tensor, state: DecoderState) -> tuple:
            source = take_rows(encoded, sentence)
            logits, _, state = self.decode_step(tables.of(previous), state, source)
            return logits, state

        return step, state

    def scheduled_sampling(
        self, source: PaddedBatch, target: PaddedBatch, forced: tf.Tensor
    ) -> tf.Tensor:
        """The `decoder_inputs` of scheduled sampling (Bengio et al. 2015).

        The decoder reads its own predictions, except where `forced` [batch, time] is true: there it
        reads the true piece. No gradient passes through a prediction, so scoring with the result
        gives the same gradient as training on this run directly.
        """
        step, state = self.start_decoding(source, self.lookup_tables())
        sentence = tf.range(tf.shape(target.ids)[0])

        def choose(inputs: tuple, carried: tuple) -> tuple[tuple[tf.Tensor], tuple]:
            (truth, corrected), (previous, state) = inputs, carried
            logits, state = step(previous, sentence, state)
            piece = tf.where(corrected, truth, tf.gather(self.shortlist.ids, tf.argmax(logits, 1)))
            return (piece,), (piece, state)

        first = tf.fill(tf.shape(sentence), self.end_id), state
        (pieces,), _ = scan(choose, (target.ids, forced), first, outputs=(tf.int32,))
        return pieces
