"""What a translator's export computes: a beam search, between the text stages."""

from typing import Any

import keras
import tensorflow as tf

from seq2rnn.decoding.batching import BATCH_PIECES
from seq2rnn.decoding.graph_search import SearchGraph, beam_of
from seq2rnn.errors import UserError
from seq2rnn.export.graph import strings
from seq2rnn.export.graph.coverage import coverage_cost
from seq2rnn.export.graph.pipeline import GraphPipeline, Translated
from seq2rnn.export.modules import ExportModule, Outputs
from seq2rnn.inference.coverage import CoverageCheck
from seq2rnn.messages import log
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.models.search.step import Hypotheses
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.shapes import literal_pattern
from seq2rnn.text.word_table import WordTable


class TranslationModule(ExportModule):
    def __init__(
        self,
        spec: ModelSpec,
        model: keras.Model,
        source_language: str | None = None,
        target_language: str | None = None,
        **options: Any,
    ) -> None:
        self.profile = spec.metadata.choose(source_language, target_language)
        spec = spec.with_profiles([self.profile])
        super().__init__(spec, model)
        self.search = self.profile.search_options(**{"consensus": 0} | options)
        if self.search.sample or self.search.consensus or self.search.n_best > 1:
            raise UserError(
                "An export gives the best result of a beam search: no n-best or sampling."
            )
        if self.profile.consensus:
            log.warn(
                "The model translates by consensus, but a SavedModel has only beam search, so its "
                "translations will differ. `export --onnx` keeps the consensus."
            )
        self.graph = SearchGraph(spec, model)
        self.pipeline = Pipeline(self.profile, self.tokenizers)

    def variables(self) -> list[tf.Variable]:
        return [*super().variables(), *tf.nest.flatten(self.graph.tables)]

    def description(self) -> dict[str, Any]:
        shapes = self.pipeline.patterns.shapes
        return super().description() | {
            "search": dict(self.search),
            "literal_pattern": literal_pattern(shapes) if self.profile.literals else "",
        }

    def from_ids(self, ids: tf.Tensor, length: tf.Tensor) -> Outputs:
        found = tf.nest.map_structure(lambda x: x[:, 0], self._beam_search(ids, length))
        has_source = tf.minimum(length, tf.shape(ids)[1]) > 0
        found_length = tf.where(has_source, found.length - 1, 0)
        return {
            "ids": found.ids[:, : tf.maximum(tf.reduce_max(found_length), 0)],
            "length": found_length,
            "score": tf.where(has_source, found.score, 0.0),
        }

    def from_text(self, text: tf.Tensor) -> Outputs:
        pipeline = GraphPipeline(self.pipeline, self.graph_tokenizers[0], self._search_in_batches)
        found = pipeline.translate(text)
        scale = tf.maximum(found.pieces, 1.0) ** self.search.length_penalty
        return {"translation": found.text, "score": found.log_probability / scale}

    def _search_in_batches(self, text: tf.Tensor) -> Translated:
        """Sorts the texts by length, so that memory is bounded and little of a batch is padding."""
        sizes = tf.cast(self.graph_tokenizers[0].tokenize(text).row_lengths(), tf.int32)
        rows = tf.where(strings.has(text, r"\pL"))[:, 0]
        rows = tf.gather(rows, tf.argsort(tf.gather(sizes, rows), direction="DESCENDING"))
        capacity = BATCH_PIECES * 5 // max(self.search.effective_beam, 5)

        def search(start: tf.Tensor, results: Translated) -> tuple[tf.Tensor, Translated]:
            end = start + tf.maximum(capacity // sizes[rows[start]], 1)
            batch = rows[start:end, None]
            found = self._search(tf.gather_nd(text, batch))
            return end, Translated(*map(tf.tensor_scatter_nd_update, results, [batch] * 3, found))

        untranslated = Translated(text, *tf.unstack(tf.zeros([2, tf.size(text)])))
        return tf.while_loop(
            lambda start, _: start < tf.size(rows), search, (0, untranslated), parallel_iterations=1
        )[1]

    def _search(self, text: tf.Tensor) -> Translated:
        """Of each beam's results, it gives the one with the most merit."""
        found = self._beam_search(*self._encode(text))
        ids = tf.reshape(found.ids, [tf.size(found.length), -1])
        length = tf.maximum(tf.reshape(found.length, [-1]) - 1, 0)
        texts = tf.reshape(self._decode({"ids": ids, "length": length}), tf.shape(found.length))
        merit = found.score
        if self.profile.word_table:
            table = WordTable.from_stored(self.profile.word_table, self.tokenizers)
            check = CoverageCheck(table, self.pipeline.lexicon)
            merit -= coverage_cost(text, texts, check, self.graph_tokenizers)
        best, pieces = tf.argmax(merit, 1), tf.cast(found.length, tf.float32)
        results = texts, found.score * pieces**self.search.length_penalty, pieces
        return Translated(*(tf.gather(x, best, batch_dims=1) for x in results))

    def _beam_search(self, ids: tf.Tensor, length: tf.Tensor) -> Hypotheses:
        source, _ = self._to_batch(ids, length)
        if self.profile.tag is not None:
            is_end = tf.range(tf.shape(source.ids)[1]) == source.length[:, None] - 1
            tagged = tf.where(is_end, self.profile.tag, source.ids)
            end_id = self.tokenizers.source.end_id
            closed = tf.pad(tagged, [[0, 0], [0, 1]], constant_values=end_id)
            source = PaddedBatch(closed, source.length + 1)
        hypotheses = self.graph.beam_search(source, beam_of(self.search))
        return tf.nest.map_structure(lambda x: x[:-1], hypotheses)
