"""A translation model's searches as graphs over ids. `translate` and exports run the same ones."""

from collections.abc import Callable

import numpy as np
import tensorflow as tf

from seq2rnn.backends.searching import max_length, slots_of
from seq2rnn.config.options import SearchOptions
from seq2rnn.layers.operations import forward_only
from seq2rnn.models import Ensemble, TranslationModel
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.search.beam import Beam, beam_search
from seq2rnn.search.constraints import Constraints
from seq2rnn.search.sampling import Sampler, sample
from seq2rnn.search.step import Hypotheses, SearchProblem
from seq2rnn.storage.model_folder import ModelSpec


class SearchGraph:
    def __init__(self, spec: ModelSpec, model: TranslationModel | Ensemble) -> None:
        self.model, self.tokenizers = model, spec.tokenizers
        self.length_ratio = spec.metadata.largest_length_ratio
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
        shortlist = self.model.shortlist
        step, state = self.model.start_decoding(source, self.tables)
        found = search(
            SearchProblem(
                lambda column, *rest: step(tf.gather(shortlist.ids, column), *rest),
                state,
                max_length(source.length, self.length_ratio),
                self._constraints(source),
            )
        )
        return found._replace(ids=tf.gather(shortlist.ids, found.ids))

    def _constraints(self, source: PaddedBatch) -> Constraints:
        """Only text may be written, and each slot just as often as the source has it."""
        shortlist = self.model.shortlist
        read, columns = slots_of(self.tokenizers, shortlist)
        counts = tf.reduce_sum(tf.cast(tf.equal(source.ids[:, :, None], read), tf.int32), 1)
        end = int(shortlist.column[self.model.end_id])
        banned = np.isin(shortlist.ids, self.tokenizers.target.non_text_ids)
        return Constraints(end, banned, counts, columns.tolist())


def beam_of(options: SearchOptions) -> Beam:
    return Beam(options.effective_beam, options.length_penalty, options.effective_margin)
