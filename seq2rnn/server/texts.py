"""Translates texts of any length through the batcher, and keeps their lines."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from fastapi import Request

from seq2rnn.inference.documents import DocumentTranslator
from seq2rnn.server.batching import BATCH_CHARACTERS, Batcher, Results
from seq2rnn.server.directions import ServedDirection
from seq2rnn.server.parts import Cut, assemble, cut, parts_of
from seq2rnn.server.service import service_of, while_client_waits
from seq2rnn.server.threads import on_thread


class Translated(NamedTuple):
    text: str
    alternatives: Sequence[str] = ()


async def translate_texts(
    batcher: Batcher, direction: ServedDirection, texts: Sequence[str], alternatives: int
) -> list[Translated]:
    """The best translation is the one that `translate` gives, with or without alternatives."""
    found = await search_in_parts(batcher, direction, texts)
    if alternatives:  # The search for an n-best list prunes nothing, so its best may differ.
        others = await search_in_parts(batcher, direction, texts, alternatives + 1)
        found = [x + y for x, y in zip(found, others, strict=True)]
    ranked = (dict.fromkeys(result.text for result in results) for results in found)
    return [Translated(best, rest[:alternatives]) for best, *rest in ranked]


def queued_translator(request: Request, direction: ServedDirection) -> DocumentTranslator:
    """It runs on a thread. Its searches go through the batcher, as long as its client waits."""
    loop, batcher = asyncio.get_running_loop(), service_of(request).batcher

    async def queue(texts: list[str]) -> Results:
        return await while_client_waits(request, search_in_parts(batcher, direction, texts))

    def search(texts: list[str], start: int) -> Results:
        return asyncio.run_coroutine_threadsafe(queue(texts), loop).result()

    return DocumentTranslator(direction.translator.profile, direction.resources, search)


async def search_in_parts(
    batcher: Batcher,
    direction: ServedDirection,
    texts: Sequence[str],
    n_best: int = 1,
    **options: Any,
) -> Results:
    """A long text is spread over many batches, so that other requests need not wait for it."""

    def cut_all() -> list[Cut | str]:
        return [cut(direction, text, longest=BATCH_CHARACTERS // n_best) for text in texts]

    is_long = sum(map(len, texts)) * n_best > BATCH_CHARACTERS
    cut_texts = await on_thread(cut_all) if is_long else cut_all()
    found = await batcher.search(direction, list(parts_of(cut_texts)), n_best=n_best, **options)

    def assemble_all() -> Results:
        ranks = [iter([results[rank] for results in found]) for rank in range(n_best)]
        search = direction.options.model_copy(update={"n_best": n_best})
        return [[assemble(text, rank, search) for rank in ranks] for text in cut_texts]

    return await on_thread(assemble_all) if is_long else assemble_all()
