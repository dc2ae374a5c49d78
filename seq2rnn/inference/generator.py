"""A language model at work: it continues a text, and says how likely it finds one."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from seq2rnn.backends.batching import listed
from seq2rnn.backends.tensorflow.language import continue_prompts
from seq2rnn.backends.tensorflow.translation import SAMPLER
from seq2rnn.config.search import GenerationConfig
from seq2rnn.corpus.encoded import Encoded
from seq2rnn.corpus.running_text import characters, tidy
from seq2rnn.errors import UserError
from seq2rnn.export.modules import GenerationService
from seq2rnn.export.saved_model import export
from seq2rnn.hardware.device import Device
from seq2rnn.inference.results import Guesses
from seq2rnn.metrics.likelihood import Likelihood
from seq2rnn.models.decoder_model import View
from seq2rnn.models.language import LanguageModel
from seq2rnn.models.padded_batch import SENTENCES, Sentences
from seq2rnn.search.sampling import Sampler
from seq2rnn.storage.model_folder import Blueprint
from seq2rnn.text.cleaning import BROKEN, Pair

MOST_LANES = 32
SHORTEST_LANE = 2000
"""A text is scored in stretches side by side, each from a blank state and of at least this size."""
STEPS_A_CALL = 64


class Generator:
    """Made by `seq2rnn.load`."""

    def __init__(self, blueprint: Blueprint, model: LanguageModel, device: Device) -> None:
        self.blueprint, self.model, self.device = blueprint, model, device
        self._tokenizer = blueprint.tokenizers.target
        length, seed = tf.TensorSpec([], tf.int32), tf.TensorSpec([], tf.int64)
        self._continue = device.compile(
            partial(continue_prompts, model, self._tokenizer), [SENTENCES, length, seed, SAMPLER]
        )
        carried = tf.TensorSpec([None, model.decoder.width])
        self._follow = device.compile(lambda *x: model.follow(*x), [SENTENCES.ids, carried])

    def generate(self, prompt: str = "", **options: Any) -> str:
        """What follows the prompt. The options are the fields of `GenerationConfig`."""
        wish = GenerationConfig.of(**options)
        if not isinstance(prompt, str):
            raise UserError(f"`prompt` must be a string, but is {prompt!r}.")
        ids = self._tokenizer.encode(tidy(prompt))
        prompts = Sentences(np.array([ids], np.int32), np.array([len(ids)]))
        sampler = Sampler(wish.temperature, wish.top_k, wish.top_p)
        drawn = self._continue(prompts, wish.length, wish.seed, sampler)
        return self._tokenizer.decode(drawn.numpy().tolist())[0].replace(BROKEN, "")

    def evaluate(self, text: str | Iterable[str]) -> Likelihood:
        """Scores a text, given whole or as its lines. The last line's end counts too."""
        parts = [text] if isinstance(text, str) else listed(text, "text")
        lines = [x for part in parts for x in tidy(part).removesuffix("\n").split("\n")]
        return self.assess([Pair(line, "") for line in lines])[1]

    def export(self, folder: str | Path, *, ids: bool = False) -> None:
        """Writes a SavedModel from text to text, or with `ids` one that needs only core ops."""
        export(GenerationService(self.blueprint, self.model), folder, ids=ids)

    def assess(self, lines: Sequence[Pair]) -> tuple[list[str], Likelihood]:
        """No output, and the score of a split."""
        if not any(line.source for line in lines):
            raise UserError("There is nothing to score. Give a text that is not blank.")
        stream = self.stream(lines)
        lanes = min(max(len(stream) // SHORTEST_LANE, 1), MOST_LANES)
        span = math.ceil(len(stream) / lanes)
        nats, carried = 0.0, self.model.nothing_read(lanes)
        for done in range(0, span, STEPS_A_CALL):
            starts, steps = span * np.arange(lanes) + done, min(STEPS_A_CALL, span - done)
            loss, carried = self._follow(stream.stretches(starts - 1, steps + 1), carried)
            inside = starts[:, None] + np.arange(steps) < len(stream)
            nats += float(loss.numpy()[inside].sum(dtype=np.float64))
        return [], Likelihood.of(nats, len(stream), characters(lines))

    def stream(self, lines: Sequence[Pair]) -> Encoded:
        return Encoded((self._tokenizer.encode(line.source) for line in lines), self.model.end_id)

    def guess_forced(self, prompt: str, sequel: str) -> Guesses:
        """The sequel's pieces, beside what the model would write after the true ones before."""
        before, truth = map(self._tokenizer.encode, (prompt, sequel))
        with self.device.scope():
            last, state = self.model.prime(tf.constant([before], tf.int32), [len(before)])
            previous = tf.concat([last, tf.constant(truth[:-1], tf.int32)], 0)[:, None]
            guessed = self.model.likeliest(self.model.read(previous, state, View())[0])
        return Guesses(*map(self._tokenizer.pieces, (truth, guessed[0].numpy().tolist())))
