"""Lets a document be translated on a thread, while its searches go through the batcher."""

import asyncio

from fastapi import Request

from seq2rnn.inference.documents import DocumentTranslator
from seq2rnn.server.batching import Results
from seq2rnn.server.directions import ServedDirection
from seq2rnn.server.service import service_of, while_client_waits
from seq2rnn.server.texts import search_in_parts


def queued_translator(request: Request, direction: ServedDirection) -> DocumentTranslator:
    """Its searches take their turn among all others, for as long as its client waits."""
    loop, batcher = asyncio.get_running_loop(), service_of(request).batcher

    async def queue(texts: list[str]) -> Results:
        return await while_client_waits(request, search_in_parts(batcher, direction, texts))

    def search(texts: list[str], start: int) -> Results:
        return asyncio.run_coroutine_threadsafe(queue(texts), loop).result()

    return DocumentTranslator(direction.translator.profile, direction.resources, search)
