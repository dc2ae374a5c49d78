"""Opens a model on the kernel, which takes over the search wherever it can."""

import math
from collections.abc import Callable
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
    return NativeSearcher(request.spec, engines, pool, request.load_model)


class NativeSearcher(Searcher):
    """For one sentence, the shared search takes several times as long as the model does."""

    uses_shortlists = True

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
