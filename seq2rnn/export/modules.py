"""What each task's export computes: a graph over ids, and the same graph wrapped for text."""

from typing import Any

import keras
import tensorflow as tf

from seq2rnn.config.options import GENERATION
from seq2rnn.decoding.generating import continue_prompts
from seq2rnn.decoding.graph_search import SearchGraph, beam_of
from seq2rnn.errors import UserError
from seq2rnn.export import text_graph
from seq2rnn.messages import log
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.models.search.sampling import Sampler
from seq2rnn.models.weights import named_weights
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.cleaning import BROKEN
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.shapes import literal_pattern, shapes_of
from seq2rnn.text.stages.folding import Typography

Outputs = dict[str, tf.Tensor]


class ExportModule:
    """Ids come and go without an end of sentence, and may be padded with anything."""

    controls: tuple[tf.TensorSpec, ...] = ()
    """Further inputs, which a second signature offers."""
    graph_tokenizers: list
    """The source's and the target's tokenizer as graph operations, if the export takes text."""

    def __init__(self, spec: ModelSpec, model: keras.Model) -> None:
        self.metadata, self.tokenizers = spec
        self.model = model

    def variables(self) -> list[tf.Variable]:
        return [weight.value for weight in named_weights(self.model).values()]

    def description(self) -> dict[str, Any]:
        [profile] = self.metadata.profiles
        of_the_model = self.metadata.model_dump(exclude={"profiles"})
        return of_the_model | profile.model_dump(
            exclude={"source_text", "confidence", "word_table"}
        )

    def from_ids(self, ids: tf.Tensor, length: tf.Tensor) -> Outputs:
        raise NotImplementedError

    def from_text(self, text: tf.Tensor) -> Outputs:
        raise NotImplementedError

    def _encode(self, text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        pieces = self.graph_tokenizers[0].tokenize(text)
        return pieces.to_tensor(), tf.cast(pieces.row_lengths(), tf.int32)

    def _decode(self, found: Outputs) -> tf.Tensor:
        pieces = tf.RaggedTensor.from_tensor(found["ids"], found["length"])
        return tf.strings.regex_replace(self.graph_tokenizers[1].detokenize(pieces), BROKEN, "")

    def _to_batch(self, ids: tf.Tensor, length: tf.Tensor) -> tuple[PaddedBatch, tf.Tensor]:
        """The batch and its lengths. It has one extra row, so that an empty batch works too."""
        length = tf.clip_by_value(length, 0, tf.shape(ids)[1])
        mask = tf.sequence_mask(length, tf.shape(ids)[1] + 1)
        closed = tf.where(mask, tf.pad(ids, [[0, 0], [0, 1]]), self.tokenizers.source.end_id)
        return PaddedBatch(tf.pad(closed, [[0, 1], [0, 0]]), tf.pad(length, [[0, 1]]) + 1), length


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
        kinds = self.profile.literals
        self.shapes = shapes_of(kinds, self.profile.copying) if kinds else None
        assert self.profile.source_text
        lexicon = Lexicon(self.profile.source_text, self.tokenizers.source)
        self.folding = Typography(lexicon).table

    def variables(self) -> list[tf.Variable]:
        return [*super().variables(), *tf.nest.flatten(self.graph.tables)]

    def description(self) -> dict[str, Any]:
        return super().description() | {
            "search": dict(self.search),
            "literal_pattern": literal_pattern(self.shapes) if self.shapes else "",
        }

    def from_ids(self, ids: tf.Tensor, length: tf.Tensor) -> Outputs:
        source, length = self._to_batch(ids, length)
        if self.profile.tag is not None:
            is_end = tf.range(tf.shape(source.ids)[1]) == source.length[:, None] - 1
            tagged = tf.where(is_end, self.profile.tag, source.ids)
            end_id = self.tokenizers.source.end_id
            closed = tf.pad(tagged, [[0, 0], [0, 1]], constant_values=end_id)
            source = PaddedBatch(closed, source.length + 1)
        hypotheses = self.graph.beam_search(source, beam_of(self.search))
        found = tf.nest.map_structure(lambda x: x[:-1, 0], hypotheses)
        found_length = tf.where(length > 0, found.length - 1, 0)
        return {
            "ids": found.ids[:, : tf.maximum(tf.reduce_max(found_length), 0)],
            "length": found_length,
            "score": tf.where(length > 0, found.score, 0.0),
        }

    def from_text(self, text: tf.Tensor) -> Outputs:
        text = text_graph.clean(text)
        protected, spans = text_graph.protect(text_graph.remove_invisible(text), self.shapes)
        source = text_graph.fold(protected, self.folding)
        found = self.from_ids(*self._encode(tf.where(text_graph.has_letters(source), source, "")))
        output = text_graph.restore(self._decode(found), source, spans)
        translation = text_graph.end_like_source(text_graph.clean(output), source)
        untranslated = (translation == "") | (found["length"] == 0)
        return {"translation": tf.where(untranslated, text, translation), "score": found["score"]}


class ClassifierModule(ExportModule):
    def from_ids(self, ids: tf.Tensor, length: tf.Tensor) -> Outputs:
        text, length = self._to_batch(ids, length)
        probabilities = tf.exp(self.model.log_probabilities(text)[:-1, 0])
        return {"probabilities": tf.where(length[:, None] > 0, probabilities, 0.0)}

    def from_text(self, text: tf.Tensor) -> Outputs:
        text = text_graph.clean(text)
        found = self.from_ids(*self._encode(text))
        label = tf.gather(self.metadata.labels, tf.argmax(found["probabilities"], -1))
        return {"label": tf.where(text == "", "", label), **found}


class TaggerModule(ExportModule):
    def from_ids(self, ids: tf.Tensor, length: tf.Tensor) -> Outputs:
        text, length = self._to_batch(ids, length)
        probabilities = tf.exp(self.model.log_probabilities(text)[:-1])
        starts = tf.gather(self.model.starts_span, text.ids) * tf.cast(text.mask, tf.int32)
        # The end of sentence starts a span, which makes up for leaving out the first word.
        words = tf.reduce_sum(starts[:-1, 1:], 1)
        mask = tf.sequence_mask(words, tf.maximum(tf.reduce_max(words), 0))[:, :, None]
        probabilities = tf.where(mask, probabilities[:, : tf.shape(mask)[1]], 0.0)
        return {"probabilities": probabilities, "length": words}

    def from_text(self, text: tf.Tensor) -> Outputs:
        found = self.from_ids(*self._encode(text_graph.clean(text)))
        labels = tf.gather(self.metadata.labels, tf.argmax(found["probabilities"], -1))
        tags = tf.RaggedTensor.from_tensor(labels, found["length"])
        return {"tags": tf.strings.reduce_join(tags, 1, separator=" "), **found}


class GeneratorModule(ExportModule):
    controls = (
        tf.TensorSpec([], tf.int32, "pieces"),
        tf.TensorSpec([], tf.int64, "seed"),
        tf.TensorSpec([], tf.float32, "temperature"),
    )

    def from_ids(self, ids: tf.Tensor, length: tf.Tensor, *controls: tf.Tensor) -> Outputs:
        defaults = GENERATION.length, GENERATION.seed, GENERATION.temperature
        pieces, seed, temperature = controls or defaults
        pieces = tf.maximum(pieces, 0)
        sampler = Sampler(tf.maximum(tf.cast(temperature, tf.float32), 1e-6))
        closed, length = self._to_batch(ids, length)
        prompts = PaddedBatch(closed.ids, closed.length - 1)
        drawn = continue_prompts(
            self.model, self.tokenizers.target, prompts, pieces, tf.cast(seed, tf.int64), sampler
        )
        return {"ids": drawn[:-1], "length": tf.fill(tf.shape(length), pieces)}

    def from_text(self, text: tf.Tensor, *controls: tf.Tensor) -> Outputs:
        found = self.from_ids(*self._encode(text_graph.clean_running_text(text)), *controls)
        return {"continuation": self._decode(found)}
