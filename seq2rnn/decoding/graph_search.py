"""A translation model's whole search as one graph, for a SavedModel and for a GPU."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from seq2rnn.config.options import SearchOptions
from seq2rnn.decoding.rules import Rules
from seq2rnn.decoding.searcher import Results, Searcher
from seq2rnn.decoding.source import Hypothesis, Source
from seq2rnn.hardware.device import Device
from seq2rnn.layers.operations import forward_only
from seq2rnn.models import Ensemble, TranslationModel
from seq2rnn.models.padded_batch import BATCH_SPEC, PaddedBatch
from seq2rnn.models.search.beam import BEAM_SPEC, Beam, beam_search
from seq2rnn.models.search.constraints import Constraints
from seq2rnn.models.search.sampling import SAMPLER_SPEC, Sampler, sample
from seq2rnn.models.search.step import Hypotheses, SearchProblem
from seq2rnn.storage.model_folder import ModelSpec


class SearchGraph:
    def __init__(self, spec: ModelSpec, model: TranslationModel | Ensemble) -> None:
        self.model, self.rules = model, Rules(spec, model.shortlist)
        self.slot_ids = np.take(spec.tokenizers.source.slot_ids, self.rules.slots).astype(np.int32)
        self.tables = tf.nest.map_structure(tf.Variable, model.lookup_tables())

    def refresh(self) -> None:
        """Computes the look-up tables again, after the model's weights have changed."""
        tf.nest.map_structure(lambda x, new: x.assign(new), self.tables, self.model.lookup_tables())

    def beam_search(self, source: PaddedBatch, beam: Beam) -> Hypotheses:
        return self._search(source, lambda problem: beam_search(problem, beam))

    def sample(self, source: PaddedBatch, sampler: Sampler, uniforms: tf.Tensor) -> Hypotheses:
        return self._search(source, lambda problem: sample(problem, sampler, uniforms))

    @forward_only()
    def _search(
        self, source: PaddedBatch, search: Callable[[SearchProblem], Hypotheses]
    ) -> Hypotheses:
        """The search works on the shortlist's columns, which are then turned into ids."""
        rules = self.rules
        step, state = self.model.start_decoding(source, self.tables)
        owed = tf.reduce_sum(tf.cast(tf.equal(source.ids[:, :, None], self.slot_ids), tf.int32), 1)
        banned = np.isin(np.arange(len(rules.ids)), rules.banned)
        found = search(
            SearchProblem(
                lambda column, *rest: step(tf.gather(rules.ids, column), *rest),
                state,
                rules.max_length(source.length),
                Constraints(rules.end, banned, owed, rules.required.tolist()),
            )
        )
        return found._replace(ids=tf.gather(rules.ids, found.ids))


class GraphSearcher(Searcher):
    """The graph keeps no attention, so a result that needs it goes through the engine again."""

    device: Device

    def __init__(self, spec: ModelSpec, *arguments: Any) -> None:
        super().__init__(spec, *arguments)
        self.graph, uniforms = SearchGraph(spec, self.model), tf.TensorSpec([None, None])
        self._beam_graph = self.device.compile(self.graph.beam_search, [BATCH_SPEC, BEAM_SPEC])
        self._sample_graph = self.device.compile(
            self.graph.sample, [BATCH_SPEC, SAMPLER_SPEC, uniforms]
        )

    def _follow_weights(self) -> None:
        super()._follow_weights()
        with self.device.scope():
            self.graph.refresh()

    def _can_search_at_once(self, source: Source) -> bool:
        return not source.voters

    def _search_at_once(self, batch: list[Source], options: SearchOptions) -> Results:
        found = self._beam_graph(PaddedBatch(*self._padded(batch)), beam_of(options))
        return self._with_attention(batch, _unpack(found))

    def _sample(self, batch: list[Source], options: SearchOptions, uniforms: np.ndarray) -> Results:
        if any(source.voters for source in batch):
            return super()._sample(batch, options, uniforms)
        sampler = Sampler(options.temperature, options.top_k, options.top_p, options.length_penalty)
        found = self._sample_graph(PaddedBatch(*self._padded(batch)), sampler, uniforms)
        return self._with_attention(batch, _unpack(found))

    def _with_attention(self, batch: list[Source], results: Results) -> Results:
        places = [
            (row, rank)
            for row, source in enumerate(batch)
            if source.keeps_attention
            for rank in range(len(results[row]))
        ]
        if places:
            targets = [results[row][rank].ids for row, rank in places]
            forced = self._force([batch[row] for row, _ in places], list(targets))
            for (row, rank), again in zip(places, forced, strict=True):
                results[row][rank] = results[row][rank]._replace(attention=again.attention)
        return results


def beam_of(options: SearchOptions) -> Beam:
    return Beam(options.effective_beam, options.length_penalty, options.effective_margin)


def _unpack(hypotheses: Hypotheses) -> Results:
    """A place that the search did not fill has a length of zero."""
    rows = zip(*(np.asarray(x).tolist() for x in hypotheses), strict=True)
    return [
        [Hypothesis(ids[: n - 1], score) for ids, n, score in zip(*row, strict=True) if n]
        for row in rows
    ]
