"""Lets code that was written for a translator run on a thread, and search through the batcher."""

import asyncio
from collections.abc import Iterable
from typing import Any

from fastapi import Request

from seq2rnn.inference.translator import Translator
from seq2rnn.server.batching import Results
from seq2rnn.server.directions import ServedDirection
from seq2rnn.server.service import service_of, while_client_waits
from seq2rnn.server.texts import search_in_parts


class QueuedTranslator(Translator):
    """Its searches take their turn among all others, for as long as its client waits."""

    def __init__(self, request: Request, direction: ServedDirection) -> None:
        super().__init__(direction.translator.spec, direction.translator.backend)
        self._request, self._served = request, direction
        self._loop = asyncio.get_running_loop()

    def search(self, texts: Iterable[str], **options: Any) -> Results:
        """The options are ignored, since every search has those that the server started with."""
        return asyncio.run_coroutine_threadsafe(self._queue(list(texts)), self._loop).result()

    async def _queue(self, texts: list[str]) -> Results:
        batcher = service_of(self._request).batcher
        search = search_in_parts(batcher, self._served, texts)
        return await while_client_waits(self._request, search)
