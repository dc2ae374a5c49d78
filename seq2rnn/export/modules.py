"""What an export computes: a graph over ids, and the same graph wrapped for text."""

from typing import Any

import keras
import tensorflow as tf

from seq2rnn.config.options import GENERATION
from seq2rnn.decoding.generating import continue_prompts
from seq2rnn.export.graph import strings
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.models.search.sampling import Sampler
from seq2rnn.models.weights import named_weights
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.cleaning import BROKEN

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


class ClassifierModule(ExportModule):
    def from_ids(self, ids: tf.Tensor, length: tf.Tensor) -> Outputs:
        text, length = self._to_batch(ids, length)
        probabilities = tf.exp(self.model.log_probabilities(text)[:-1, 0])
        return {"probabilities": tf.where(length[:, None] > 0, probabilities, 0.0)}

    def from_text(self, text: tf.Tensor) -> Outputs:
        text = strings.clean(text)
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
        found = self.from_ids(*self._encode(strings.clean(text)))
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
        found = self.from_ids(*self._encode(strings.clean_running_text(text)), *controls)
        return {"continuation": self._decode(found)}
