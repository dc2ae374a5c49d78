"""Runs a translation model's ONNX graphs over any number of sentences, in batches."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from seq2rnn.backends.base import Hypothesis, Ids
from seq2rnn.backends.batching import BATCH_PIECES, in_batches
from seq2rnn.backends.onnx import search
from seq2rnn.backends.onnx.network import Member, open_network
from seq2rnn.backends.searching import draw_uniforms, exactly, max_length, slots_of
from seq2rnn.config.options import SearchOptions
from seq2rnn.corpus.encoded import Encoded
from seq2rnn.hardware.threads import ThreadPool


class OnnxTranslation:
    """TensorFlow is not imported until `model` is used, which calls `make_model`."""

    weights_may_change = False

    def __init__(
        self, members: Sequence[Member], int8: bool, pool: ThreadPool, make_model: Callable[[], Any]
    ) -> None:
        self.members, self.int8, self.pool, self._make_model = members, int8, pool, make_model
        self.network, spec = open_network(members, int8), members[0].spec
        self._length_ratio = spec.metadata.largest_length_ratio
        self._source_end, self._target_end = (side.end_id for side in spec.tokenizers)
        shortlist = self.network.shortlist
        self._slot_ids, required = slots_of(spec.tokenizers, shortlist)
        banned = np.flatnonzero(np.isin(shortlist.ids, spec.tokenizers.target.non_text_ids))
        end = int(shortlist.column[self._target_end])
        self._columns = search.Columns(shortlist.ids, end, np.setdiff1d(banned, required), required)

    @cached_property
    def model(self) -> Any:
        return self._make_model()

    def beam_search(self, sources: Sequence[Ids], options: SearchOptions) -> list[list[Hypothesis]]:
        self._follow_weights()
        source = Encoded(sources, self._source_end)

        def run(rows: np.ndarray) -> list[list[Hypothesis]]:
            found = search.beam_search(self._start(*source.padded(rows)), options)
            return [exactly(options.n_best, results) for results in found]

        capacity = BATCH_PIECES * 5 // max(options.effective_beam, 5)
        return in_batches(self.pool, run, source.lengths, capacity)

    def sample(
        self, sources: Sequence[Ids], keys: Sequence[Ids], options: SearchOptions
    ) -> list[Hypothesis]:
        self._follow_weights()
        source = Encoded(sources, self._source_end)

        def run(rows: np.ndarray) -> list[Hypothesis]:
            live = self._start(*source.padded(rows))
            uniforms = draw_uniforms(options.seed, (keys[row] for row in rows), live.limit.max())
            return [exactly(1, results)[0] for results in search.sample(live, options, uniforms)]

        return in_batches(self.pool, run, source.lengths, BATCH_PIECES)

    def log_probabilities(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[float]:
        return self._teacher_forced(sources, targets, lambda gains, attention: float(gains.sum()))

    def attention(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        return self._teacher_forced(sources, targets, lambda gains, attention: attention.copy())

    def _follow_weights(self) -> None:
        """Opens the graphs again if the Keras model's weights have changed."""
        if not self.weights_may_change:
            return
        from seq2rnn.models.weights import named_weights, values_of

        models = self.model.members if len(self.members) > 1 else [self.model]
        members, changed = [], False
        for member, model in zip(self.members, models, strict=True):
            weights = values_of(named_weights(model))
            changed |= any((x != member.weights[name]).any() for name, x in weights.items())
            members.append(member._replace(weights=weights))
        if changed:
            self.network, self.members = open_network(members, self.int8), members

    def _start(self, ids: np.ndarray, length: np.ndarray) -> search.Rows:
        limit = max_length(length, self._length_ratio)
        owed = (ids[:, :, None] == self._slot_ids).sum(1)
        return search.Rows(*self.network.start_decoding(ids, length), self._columns, limit, owed)

    def _teacher_forced(
        self, sources: Sequence[Ids], targets: Sequence[Ids], select: Callable
    ) -> list:
        self._follow_weights()
        source, target = Encoded(sources, self._source_end), Encoded(targets, self._target_end)
        shortlist = self.network.shortlist

        def run(rows: np.ndarray) -> list:
            step, state = self.network.start_decoding(*source.padded(rows))
            sentence = np.arange(len(rows), dtype=np.int32)
            previous, gains, attention = np.full_like(sentence, self._target_end), [], []
            for ids in target.padded(rows)[0].T.copy():
                log_probabilities, weights, state = step(previous, sentence, state)
                gains.append(
                    log_probabilities[sentence, shortlist.column[ids]] + shortlist.log_share[ids]
                )
                attention.append(weights)
                previous = ids
            results = zip(np.stack(gains, 1), np.stack(attention, 1), rows, strict=True)
            return [
                select(own[: target.lengths[n]], weights[: target.lengths[n], : source.lengths[n]])
                for own, weights, n in results
            ]

        sizes = np.maximum(source.lengths, target.lengths)
        return in_batches(self.pool, run, sizes, BATCH_PIECES // 2)
