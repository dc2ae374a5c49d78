"""Runs a model on the kernel, a step at a time or for a whole search."""

import weakref
from collections.abc import Sequence
from ctypes import CDLL
from typing import Any, NamedTuple

import numpy as np

from seq2rnn.config.options import SearchOptions
from seq2rnn.decoding.engines.base import Shortlists, State, Stepped, changed_weights
from seq2rnn.decoding.engines.native import library
from seq2rnn.decoding.engines.native.packing import PackedModel
from seq2rnn.decoding.source import Hypothesis
from seq2rnn.errors import UserError
from seq2rnn.storage.arrays import Arrays
from seq2rnn.storage.model_folder import ModelSpec


class Encoding(NamedTuple):
    sentences: np.ndarray
    """[batch]: the kernel's addresses. Its memory is freed with this array."""
    time: int
    packed: PackedModel


class NativeEngine:
    def __init__(self, spec: ModelSpec, weights: Arrays, kernel: CDLL) -> None:
        self.spec, self.kernel, self.shortlist = spec, kernel, spec.shortlist
        self.packed = PackedModel(spec, weights, self.shortlist)
        self._source_size, self._target_size = (side.size for side in spec.tokenizers)

    def encode(
        self, ids: np.ndarray, length: np.ndarray, shortlists: Shortlists = ()
    ) -> tuple[Encoding, State]:
        packed, ids = self.packed, _checked(ids, self._source_size)
        listed, counts = self._joined(shortlists, len(ids))
        sentences = np.zeros(len(ids), np.uintp)
        state = np.empty((len(ids), packed.network.state_width), np.float32)
        starts = np.cumsum(counts.clip(0)) - counts.clip(0)
        for row, (size, start, count) in enumerate(zip(length, starts, counts, strict=True)):
            source, shortlist, first_state = _addresses(ids[row], listed[start:], state[row])
            arguments = source, size, shortlist, count, first_state
            sentences[row] = self.kernel.seq2rnn_encode(packed.network, *arguments) or 0
        weakref.finalize(sentences, _free, self.kernel, sentences.copy()).atexit = False
        if not sentences.all():
            raise MemoryError
        return Encoding(sentences, ids.shape[1], packed), [state]

    def step(
        self, encoded: Encoding, sentence: np.ndarray, previous: np.ndarray, state: State
    ) -> Stepped:
        network, rows = encoded.packed.network, len(sentence)
        inputs = encoded.sentences[sentence], _checked(previous, self._target_size)
        next_state = state[0].copy()
        gains = np.empty((rows, len(self.shortlist.ids)), np.float32)
        attention = np.zeros((rows, encoded.time if network.has_attention else 0), np.float32)
        readout = np.empty((rows, network.embedding), np.float32)
        outputs = _addresses(next_state, gains, attention, readout)
        if not self.kernel.seq2rnn_step(
            network, *_addresses(*inputs), rows, encoded.time, *outputs
        ):
            raise MemoryError
        return Stepped(gains, attention, [next_state], lambda: readout)

    def beam_search(
        self,
        ids: np.ndarray,
        length: np.ndarray,
        shortlists: Shortlists,
        limit: np.ndarray,
        owed: np.ndarray,
        options: SearchOptions,
    ) -> list[list[Hypothesis]]:
        """What `search.beam_search` gives, without attention. `owed` is what `Rules` says."""
        packed, (count, longest), beam = self.packed, ids.shape, options.effective_beam
        limit = limit.astype(np.int32).clip(1)
        all_owed = np.zeros((count, library.SLOTS), np.int32)
        all_owed[:, : owed.shape[1]] = owed
        inputs = _checked(ids, self._source_size), length.astype(np.int32), limit, all_owed
        listed = self._joined(shortlists, count)
        results = np.empty((count, beam, limit.max()), np.int32)
        lengths, scores = np.zeros((count, beam), np.int32), np.empty((count, beam), np.float32)
        batch = library.Batch(
            beam,
            options.effective_margin,
            options.length_penalty,
            longest,
            results.shape[2],
            *_addresses(*inputs, *listed, results, lengths, scores),
        )
        if not self.kernel.seq2rnn_search(packed.network, batch, count):
            raise MemoryError
        found: list[list[Hypothesis]] = [[] for _ in range(count)]
        is_filled = lengths > 0
        places = np.argwhere(is_filled).tolist()
        sizes, values = lengths[is_filled].tolist(), scores[is_filled].tolist()
        for (row, rank), size, score in zip(places, sizes, values, strict=True):
            found[row].append(Hypothesis(results[row, rank, : size - 1].tolist(), score))
        return [sorted(hypotheses, key=lambda x: -x.score) for hypotheses in found]

    def follow(self, model: Any) -> None:
        if weights := changed_weights(model, self.packed.weights):
            self.packed = PackedModel(self.spec, weights, self.shortlist)

    def _joined(self, shortlists: Shortlists, count: int) -> tuple[np.ndarray, np.ndarray]:
        """All shortlists one after another, and the length of each, or -1 for none."""
        counts = [-1 if x is None else len(x) for x in shortlists or [None] * count]
        listed = [np.zeros(0, np.int32), *(x for x in shortlists if x is not None)]
        return _checked(np.concatenate(listed), self._target_size), np.array(counts, np.int32)


def _checked(ids: np.ndarray, vocab: int) -> np.ndarray:
    """The kernel looks ids up without a check."""
    ids = np.ascontiguousarray(ids, np.int32)
    if ids.view(np.uint32).max(initial=0) >= vocab:
        raise UserError("The model's settings do not fit its tokenizers. Copy the folder again.")
    return ids


def _addresses(*arrays: np.ndarray) -> Sequence[int]:
    return [array.ctypes.data for array in arrays]


def _free(kernel: CDLL, sentences: np.ndarray) -> None:
    kernel.seq2rnn_free(sentences.ctypes.data, len(sentences))
