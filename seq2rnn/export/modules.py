"""What each task's export computes: a graph over ids, and the same wrapped for text."""

from typing import Any

import keras
import tensorflow as tf

from seq2rnn.backends.tensorflow.language import continue_prompts
from seq2rnn.backends.tensorflow.search_graph import Engine, beam_of
from seq2rnn.config.search import GENERATION, SearchConfig
from seq2rnn.errors import UserError
from seq2rnn.export import text_graph
from seq2rnn.models.padded_batch import Sentences
from seq2rnn.models.weights import named_weights
from seq2rnn.search.sampling import Sampler
from seq2rnn.storage.model_folder import Blueprint
from seq2rnn.text.cleaning import BROKEN
from seq2rnn.text.spans import Literals

Outputs = dict[str, tf.Tensor]


class Service:
    """Ids come and go without an end of sentence, and may be padded with anything."""

    controls: tuple[tf.TensorSpec, ...] = ()
    """Further inputs, which a second signature offers."""
    spellers: list
    """The source's and the target's tokenizer as graph operations, if the export takes text."""

    def __init__(self, blueprint: Blueprint, model: keras.layers.Layer) -> None:
        self.settings, self.tokenizers = blueprint
        self.model = model

    def variables(self) -> list[tf.Variable]:
        return [weight.value for weight in named_weights(self.model).values()]

    def about(self) -> dict[str, Any]:
        return self.settings.model_dump()

    def by_ids(self, ids: tf.Tensor, length: tf.Tensor) -> Outputs:
        raise NotImplementedError

    def by_text(self, text: tf.Tensor) -> Outputs:
        raise NotImplementedError

    def _encode(self, text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        pieces = self.spellers[0].tokenize(text)
        return pieces.to_tensor(), tf.cast(pieces.row_lengths(), tf.int32)

    def _decode(self, found: Outputs) -> tf.Tensor:
        pieces = tf.RaggedTensor.from_tensor(found["ids"], found["length"])
        return tf.strings.regex_replace(self.spellers[1].detokenize(pieces), BROKEN, "")

    def _close(self, ids: tf.Tensor, length: tf.Tensor) -> tuple[Sentences, tf.Tensor]:
        """The batch and its lengths. One more row, to drop again, lets an empty batch through."""
        length = tf.clip_by_value(length, 0, tf.shape(ids)[1])
        real = tf.sequence_mask(length, tf.shape(ids)[1] + 1)
        closed = tf.where(real, tf.pad(ids, [[0, 0], [0, 1]]), self.tokenizers.source.end_id)
        return Sentences(tf.pad(closed, [[0, 1], [0, 0]]), tf.pad(length, [[0, 1]]) + 1), length


class TranslationService(Service):
    def __init__(self, engine: Engine, search: SearchConfig) -> None:
        if search.sample or search.n_best > 1:
            raise UserError(
                "An export gives the best result of a beam search: no n-best or sampling."
            )
        super().__init__(Blueprint(engine.settings, engine.tokenizers), engine.model)
        self.engine, self.search = engine, search
        self.pattern = Literals(self.settings.literals).pattern

    def variables(self) -> list[tf.Variable]:
        return [*super().variables(), *tf.nest.flatten(self.engine.tables)]

    def about(self) -> dict[str, Any]:
        return super().about() | {"search": dict(self.search), "literal_pattern": self.pattern}

    def by_ids(self, ids: tf.Tensor, length: tf.Tensor) -> Outputs:
        source, length = self._close(ids, length)
        hypotheses = self.engine.beam_search(source, beam_of(self.search))
        found = tf.nest.map_structure(lambda x: x[:-1, 0], hypotheses)
        found_length = tf.where(length > 0, found.length - 1, 0)
        return {
            "ids": found.ids[:, : tf.maximum(tf.reduce_max(found_length), 0)],
            "length": found_length,
            "score": tf.where(length > 0, found.score, 0.0),
        }

    def by_text(self, text: tf.Tensor) -> Outputs:
        text = text_graph.clean(text)
        hidden, literals = text_graph.hide(text, self.pattern)
        found = self.by_ids(*self._encode(hidden))
        spelled = text_graph.clean(text_graph.restore(self._decode(found), literals))
        return {"translation": tf.where(spelled == "", text, spelled), "score": found["score"]}


class LabellingService(Service):
    def by_ids(self, ids: tf.Tensor, length: tf.Tensor) -> Outputs:
        text, length = self._close(ids, length)
        probabilities = tf.exp(self.model.log_probabilities(text)[:-1])
        if self.settings.task == "classify":
            return {"probabilities": tf.where(length[:, None] > 0, probabilities[:, 0], 0.0)}
        opens = tf.gather(self.model.opens, text.ids) * tf.cast(text.real, tf.int32)
        words = tf.reduce_sum(opens[:-1, 1:], 1)  # The end opens a span, as the first word does.
        real = tf.sequence_mask(words, tf.maximum(tf.reduce_max(words), 0))[:, :, None]
        probabilities = tf.where(real, probabilities[:, : tf.shape(real)[1]], 0.0)
        return {"probabilities": probabilities, "length": words}

    def by_text(self, text: tf.Tensor) -> Outputs:
        text = text_graph.clean(text)
        found = self.by_ids(*self._encode(text))
        labels = tf.gather(self.settings.labels, tf.argmax(found["probabilities"], -1))
        if self.settings.task == "classify":
            return {"label": tf.where(text == "", "", labels), **found}
        tags = tf.RaggedTensor.from_tensor(labels, found["length"])
        return {"tags": tf.strings.reduce_join(tags, 1, separator=" "), **found}


class GenerationService(Service):
    controls = (
        tf.TensorSpec([], tf.int32, "pieces"),
        tf.TensorSpec([], tf.int64, "seed"),
        tf.TensorSpec([], tf.float32, "temperature"),
    )

    def by_ids(self, ids: tf.Tensor, length: tf.Tensor, *controls: tf.Tensor) -> Outputs:
        pieces, seed, heat = controls or (
            GENERATION.length,
            GENERATION.seed,
            GENERATION.temperature,
        )
        pieces, sampler = (
            tf.maximum(pieces, 0),
            Sampler(tf.maximum(tf.cast(heat, tf.float32), 1e-6)),
        )
        closed, length = self._close(ids, length)
        prompts = Sentences(closed.ids, closed.length - 1)
        drawn = continue_prompts(
            self.model, self.tokenizers.target, prompts, pieces, tf.cast(seed, tf.int64), sampler
        )
        return {"ids": drawn[:-1], "length": tf.fill(tf.shape(length), pieces)}

    def by_text(self, text: tf.Tensor, *controls: tf.Tensor) -> Outputs:
        found = self.by_ids(*self._encode(text_graph.tidy(text)), *controls)
        return {"continuation": self._decode(found)}
