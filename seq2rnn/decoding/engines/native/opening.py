"""Opens a model on the kernel, which takes over the search wherever it can."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import chain

from seq2rnn.config.options import SearchOptions
from seq2rnn.decoding.engines.base import EngineRequest
from seq2rnn.decoding.engines.native.engine import NativeEngine
from seq2rnn.decoding.engines.native.library import open_kernel, usable_processors
from seq2rnn.decoding.searcher import Results, Searcher
from seq2rnn.decoding.source import Source
from seq2rnn.errors import UserError

MIN_SHARE, MAX_SHARE = 4, 64


def open_searcher(request: EngineRequest) -> Searcher:
    pool = request.cpu_threads("The native engine")
    if not (processors := usable_processors()):
        raise UserError(
            "This installation has no native engine. Install GCC or Clang and then seq2rnn again, "
            "or leave out `engine`."
        )
    if processors[0] == "portable" and not request.is_named:
        raise UserError("Without vector instructions, the kernel is slower than ONNX Runtime.")
    kernel = open_kernel(processors[0])
    engines = [NativeEngine(spec, weights, kernel) for _, spec, weights in request.members]
    searcher = NativeSearcher(request.spec, engines, pool, request.load_model)
    searcher.open_exact = None if request.int8 else request.open_next
    return searcher


class NativeSearcher(Searcher):
    """For one sentence, the shared search takes several times as long as the model does."""

    uses_shortlists = works_in_shares = True
    open_exact: Callable[[], Searcher] | None = None
    """Opens the model in float32, unless the user has asked for 8 bits."""

    def for_scoring(self) -> Searcher:
        """Rounding to 8 bits can move a log-probability by several parts in a hundred."""
        exact = self._exact or self
        exact.weights_may_change = self.weights_may_change
        return exact

    @cached_property
    def _exact(self) -> Searcher | None:
        with suppress(UserError):  # The light install has no other engine for some models.
            return self.open_exact() if self.open_exact else None
        return None

    def in_shares(self, translate: Callable[[int, int], list], lines: int) -> list:
        """The kernel needs no batches, so one thread can search while another works on text."""
        if self.device.threads == 1 or self.weights_may_change:
            return super().in_shares(translate, lines)
        size = min(max(math.ceil(lines / self.device.threads), MIN_SHARE), MAX_SHARE)
        shares = self.device.map(lambda x: translate(x, x + size), range(0, lines, size))
        return list(chain(*shares))

    def _can_search_at_once(self, source: Source) -> bool:
        is_alone = isinstance(self.engine, NativeEngine)
        return is_alone and not (source.keeps_attention or source.voters)

    def _search_at_once(self, batch: list[Source], options: SearchOptions) -> Results:
        assert isinstance(self.engine, NativeEngine)
        ids, length = self._padded(batch)
        shortlists, limit = [x.shortlist for x in batch], self.rules.max_length(length)
        owed = self.rules.owed(batch)
        return self.engine.beam_search(ids, length, shortlists, limit, owed, options)
