"""A model's searches and scores as graphs over ids. `translate` and exports run the same ones."""

import math
from collections.abc import Callable

import numpy as np
import tensorflow as tf

from seq2rnn.config.search import SearchConfig
from seq2rnn.layers.operations import forward_only
from seq2rnn.models.ensemble import Ensemble
from seq2rnn.models.padded_batch import Sentences
from seq2rnn.models.translation import TranslationModel
from seq2rnn.search.beam import Beam, beam_search
from seq2rnn.search.sampling import Sampler, sample
from seq2rnn.search.step import Hypotheses, Problem
from seq2rnn.storage.model_folder import Blueprint

SPARE_PIECES = 8
"""An output may be twice as long as its source leads one to expect, and this much more."""


class Engine:
    def __init__(self, blueprint: Blueprint, model: TranslationModel | Ensemble) -> None:
        self.model = model
        self.settings, self.tokenizers = blueprint
        self.stretch = math.ceil(2 * self.settings.length_ratio - 0.5) or 1
        self.tables = tf.nest.map_structure(tf.Variable, model.tabulate())

    def refresh(self) -> None:
        """Catches up with a change of the model's weights."""
        tf.nest.map_structure(lambda old, new: old.assign(new), self.tables, self.model.tabulate())

    def limit(self, source_length: tf.Tensor | int) -> tf.Tensor | int:
        return self.stretch * source_length + SPARE_PIECES

    def beam_search(self, source: Sentences, beam: Beam) -> Hypotheses:
        return self._search(source, lambda problem: beam_search(problem, beam))

    def sample(self, source: Sentences, sampler: Sampler, dice: tf.Tensor) -> Hypotheses:
        return self._search(source, lambda problem: sample(problem, sampler, dice))

    @forward_only()
    def _search(self, source: Sentences, search: Callable[[Problem], Hypotheses]) -> Hypotheses:
        """A search's pieces are the shortlist's columns."""
        shortlist = self.model.shortlist
        step, state = self.model.run_free(source, self.tables)
        found = search(
            Problem(
                lambda column, *rest: step(tf.gather(shortlist.ids, column), *rest),
                state,
                self.limit(source.length),
                int(shortlist.column[self.model.end_id]),
                self._banned(source),
            )
        )
        return found._replace(ids=tf.gather(shortlist.ids, found.ids))

    def _banned(self, source: Sentences) -> tf.Tensor:
        """[batch, columns]: all that is not text, but for the slots that the source has."""
        pieces, (reader, writer) = self.model.shortlist.ids, self.tokenizers
        banned = tf.constant(np.isin(pieces, writer.unspeakable_ids), tf.float32)
        slots = np.array(list(zip(reader.slot_ids, writer.slot_ids, strict=False)), np.int32)
        read, written = slots.reshape(-1, 2).T
        present = tf.reduce_any(tf.equal(source.ids[:, :, None], read), 1)  # [batch, slots]
        freed = tf.cast(present, tf.float32) @ tf.constant(written[:, None] == pieces, tf.float32)
        return tf.where(banned > freed, -math.inf, 0.0)


def beam_of(search: SearchConfig) -> Beam:
    margin = search.margin if search.margin and search.n_best == 1 else math.inf
    return Beam(max(search.beam, search.n_best), search.length_penalty, margin)


def sampler_of(search: SearchConfig) -> Sampler:
    return Sampler(search.temperature, search.top_k, search.top_p, search.length_penalty)
