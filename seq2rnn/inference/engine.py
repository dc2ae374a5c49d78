"""A model's searches and scores as graphs over ids. `translate` and exports run the same ones."""

import math
from typing import Self

import numpy as np
import tensorflow as tf

from seq2rnn.config.search import SearchConfig
from seq2rnn.models.translation import Sentences, TranslationModel, Vocabularies
from seq2rnn.models.weights import seeded
from seq2rnn.search.beam import Beam, beam_search
from seq2rnn.search.sampling import Sampler, sample
from seq2rnn.search.step import Hypotheses, Problem
from seq2rnn.storage.model_folder import Blueprint

SPARE_PIECES = 8
"""An output may be twice as long as its source leads one to expect, and this much more."""


class Engine:
    def __init__(self, blueprint: Blueprint, model: TranslationModel) -> None:
        self.blueprint, self.model = blueprint, model
        self.settings, self.tokenizers = blueprint
        self.stretch = math.ceil(2 * self.settings.length_ratio - 0.5) or 1
        self.banned = np.zeros(self.tokenizers.target.size, np.float32)
        self.banned[self.tokenizers.target.unspeakable_ids] = -np.inf

    @classmethod
    def untrained(cls, blueprint: Blueprint, seed: int = 0) -> Self:
        settings, (source, target) = blueprint
        joint = blueprint.tokenizers.joint
        vocabularies = Vocabularies(source.size, target.size, joint, target.end_id)
        with seeded(seed):
            return cls(blueprint, TranslationModel(settings.model, vocabularies))

    def limit(self, source_length: tf.Tensor | int) -> tf.Tensor | int:
        return self.stretch * source_length + SPARE_PIECES

    def beam_search(self, source: Sentences, beam: Beam) -> Hypotheses:
        return beam_search(self._problem(source), beam)

    def sample(self, source: Sentences, sampler: Sampler, dice: tf.Tensor) -> Hypotheses:
        return sample(self._problem(source), sampler, dice)

    def _problem(self, source: Sentences) -> Problem:
        step, state = self.model.run_free(source)
        limit = self.limit(source.length)
        return Problem(step, state, limit, self.model.end_id, tf.constant(self.banned))


def beam_of(search: SearchConfig) -> Beam:
    margin = search.margin if search.margin and search.n_best == 1 else math.inf
    return Beam(max(search.beam, search.n_best), search.length_penalty, margin)


def sampler_of(search: SearchConfig) -> Sampler:
    return Sampler(search.temperature, search.top_k, search.top_p, search.length_penalty)
