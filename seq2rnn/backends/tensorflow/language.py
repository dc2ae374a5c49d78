"""A language model's sampling as a graph over ids. `generate` and exports run the same one."""

import numpy as np
import tensorflow as tf

from seq2rnn.layers.operations import forward_only
from seq2rnn.models.decoder_model import View
from seq2rnn.models.language import LanguageModel
from seq2rnn.models.padded_batch import Sentences
from seq2rnn.search.sampling import Sampler, sample
from seq2rnn.search.step import Problem
from seq2rnn.text.tokenizer import Tokenizer


@forward_only()
def continue_prompts(
    model: LanguageModel,
    tokenizer: Tokenizer,
    prompts: Sentences,
    length: tf.Tensor,
    seed: tf.Tensor,
    sampler: Sampler,
) -> tf.Tensor:
    """The next `length` pieces [batch, length] of prompts that have no end of sentence."""
    shortlist, batch = model.shortlist, tf.shape(prompts.ids)[0]
    last, state = model.prime(*prompts)
    free_step = model.free_step(View(), model.tabulate())
    # Running text has no end. The unknown piece, which is never drawn, stands in for one, and so
    # is what the search gives as the previous piece at its first step.
    stand_in = int(shortlist.column[tokenizer.unknown_id])

    def step(column: tf.Tensor, row: tf.Tensor, state: tuple) -> tuple:
        first = tf.equal(column, stand_in)
        previous = tf.where(first, tf.gather(last, row), tf.gather(shortlist.ids, column))
        return free_step(previous, row, state)

    never = {*tokenizer.unspeakable_ids, tokenizer.end_id} - {*tokenizer.encode("\t\n")}
    banned = np.where(np.isin(shortlist.ids, list(never)), -np.inf, 0).astype(np.float32)
    dice = tf.random.stateless_uniform([1, length + 1], tf.stack([seed, tf.zeros_like(seed)]))
    limit = tf.fill([batch], length + 1)
    problem = Problem(step, state, limit, stand_in, tf.tile(banned[None], [batch, 1]))
    drawn = sample(problem, sampler, tf.tile(dice, [batch, 1]))
    return tf.gather(shortlist.ids, drawn.ids[:, 0, :length])
