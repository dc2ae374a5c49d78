"""A language model's graphs over ids. `generate` and exports sample with the same one."""

import math
from functools import partial

import numpy as np
import tensorflow as tf

from seq2rnn.config.options import GenerationOptions
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.decoding.source import Ids
from seq2rnn.hardware.device import Device
from seq2rnn.layers.operations import forward_only
from seq2rnn.models.language import NO_SOURCE, LanguageModel
from seq2rnn.models.padded_batch import BATCH_SPEC, PaddedBatch
from seq2rnn.models.search.constraints import Constraints
from seq2rnn.models.search.sampling import SAMPLER_SPEC, Sampler, sample
from seq2rnn.models.search.step import SearchProblem
from seq2rnn.text.tokenizer import Tokenizer

MAX_STREAMS = 32
MIN_STREAM_PIECES = 2000
"""A long text is scored as several streams side by side, each from a zero state."""
STEPS_PER_CALL = 64


class TensorFlowLanguage:
    weights_may_change = False

    def __init__(self, model: LanguageModel, tokenizer: Tokenizer, device: Device) -> None:
        self.model, self.device = model, device
        length, seed = tf.TensorSpec([], tf.int32), tf.TensorSpec([], tf.int64)
        self._continue = device.compile(
            partial(continue_prompts, model, tokenizer), [BATCH_SPEC, length, seed, SAMPLER_SPEC]
        )
        state = tf.TensorSpec([None, model.decoder.state_width])
        self._score = device.compile(lambda *x: model.score(*x), [BATCH_SPEC.ids, state])

    def sample(self, prompt: Ids, options: GenerationOptions) -> list[int]:
        """The pieces that follow the prompt."""
        prompts = PaddedBatch(np.array([prompt], np.int32), np.array([len(prompt)]))
        sampler = Sampler(options.temperature, options.top_k, options.top_p)
        return self._continue(prompts, options.length, options.seed, sampler)[0].numpy().tolist()

    def total_loss(self, text: Encoded) -> float:
        """The loss of all the text's pieces, in nats."""
        streams = min(max(len(text) // MIN_STREAM_PIECES, 1), MAX_STREAMS)
        length = math.ceil(len(text) / streams)
        total, state = 0.0, self.model.zero_state(streams)
        for done in range(0, length, STEPS_PER_CALL):
            starts, steps = length * np.arange(streams) + done, min(STEPS_PER_CALL, length - done)
            loss, state = self._score(text.windows(starts - 1, steps + 1), state)
            inside = starts[:, None] + np.arange(steps) < len(text)
            total += float(loss.numpy()[inside].sum(dtype=np.float64))
        return total


@forward_only()
def continue_prompts(
    model: LanguageModel,
    tokenizer: Tokenizer,
    prompts: PaddedBatch,
    length: tf.Tensor,
    seed: tf.Tensor,
    sampler: Sampler,
) -> tf.Tensor:
    """The next `length` pieces [batch, length] of prompts that have no end of sentence."""
    shortlist, batch = model.shortlist, tf.shape(prompts.ids)[0]
    last, state = model.read_prompts(*prompts)
    tables = model.lookup_tables()
    # A search needs an end of sentence, which it also gives as the previous piece at its first
    # step. Running text has none, so the unknown piece, which is never drawn, takes that role.
    end = int(shortlist.column[tokenizer.unknown_id])

    def step(column: tf.Tensor, row: tf.Tensor, state: tuple) -> tuple:
        first = tf.equal(column, end)
        previous = tf.where(first, tf.gather(last, row), tf.gather(shortlist.ids, column))
        logits, _, state = model.decode_step(tables.of(previous), state, NO_SOURCE)
        return logits, state

    never = {*tokenizer.non_text_ids, tokenizer.end_id} - {*tokenizer.encode("\t\n")}
    banned = np.isin(shortlist.ids, list(never))
    uniforms = tf.random.stateless_uniform([1, length + 1], tf.stack([seed, tf.zeros_like(seed)]))
    limit = tf.fill([batch], length + 1)
    problem = SearchProblem(
        step, state, limit, Constraints(end, banned, tf.zeros([batch, 0], tf.int32))
    )
    drawn = sample(problem, sampler, tf.tile(uniforms, [batch, 1]))
    return tf.gather(shortlist.ids, drawn.ids[:, 0, :length])
