"""Joins the texts of requests that wait at the same time into batches, and takes turns among them.

Each thread runs a whole batch, since one that is this small would lose by being split. Everything
else here happens on the event loop, so nothing needs a lock.
"""

import asyncio
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from seq2rnn.inference.results import Translation
from seq2rnn.server.directions import ServedDirection
from seq2rnn.server.threads import on_thread

BATCH_CHARACTERS = 2000
"""A batch is closed at this size. It bounds how long a new request waits for its turn."""

LINGER_SECONDS = 0.004

Results = list[list[Translation]]


@dataclass(eq=False)
class _QueuedJob:
    direction: ServedDirection
    options: dict[str, Any]
    texts: Sequence[str]
    answer: asyncio.Future[Results]
    is_long: bool
    taken: int = 0
    """How many of the texts have gone into batches."""
    results: dict[int, list[Translation]] = field(default_factory=dict)

    @property
    def kind(self) -> tuple:
        """Jobs of one kind share batches. A short one would be slowed by a long one's texts."""
        return self.direction, self.options, self.is_long


_Batch = dict[_QueuedJob, list[int]]
"""The numbers of each job's texts. All the jobs are of one kind."""


class Batcher:
    def __init__(self, threads: int) -> None:
        self._jobs: list[_QueuedJob] = []
        self._threads, self._pool = threads, ThreadPoolExecutor(threads)
        self._workers: list[asyncio.Task[None]] = []

    async def search(
        self, direction: ServedDirection, texts: Sequence[str], **options: Any
    ) -> Results:
        """The same as `direction.search`. If the caller is cancelled, so is its remaining work."""
        if not texts:
            return []
        is_long = sum(map(len, texts)) > BATCH_CHARACTERS
        job = _QueuedJob(
            direction, options, texts, asyncio.get_running_loop().create_future(), is_long
        )
        self._jobs.append(job)
        self._workers = [worker for worker in self._workers if not worker.done()]
        while len(self._workers) < self._threads:
            self._workers.append(asyncio.create_task(self._work()))
        return await job.answer

    async def _work(self) -> None:
        while batch := self._take_batch():
            await self._run(batch)
            self._jobs.sort(key=batch.__contains__)  # They go behind those that came meanwhile.
            await self._linger(len(batch))

    async def _linger(self, callers: int) -> None:
        """Waits briefly for the callers who were just answered, as they often ask again at once."""
        before = -1
        while callers > 1:
            waiting = sum(not job.taken for job in self._jobs)
            if waiting >= callers or waiting <= before:  # All are back, or no more are coming.
                return
            before = waiting
            await asyncio.sleep(LINGER_SECONDS)

    def _take_batch(self) -> _Batch:
        """Takes a text from each job that is like the first, and so on until the batch is full."""
        self._jobs = [job for job in self._jobs if not job.answer.done()]
        if not (waiting := [job for job in self._jobs if job.taken < len(job.texts)]):
            return {}
        turns = deque(job for job in waiting if job.kind == waiting[0].kind)
        batch: _Batch = {}
        room = BATCH_CHARACTERS
        # If one thread took more than its share of the unfinished texts, others would stand idle.
        share = sum(len(job.texts) - len(job.results) for job in self._jobs) / self._threads
        while turns and room > 0 and share > 0:
            job = turns.popleft()
            batch.setdefault(job, []).append(job.taken)
            room -= (len(job.texts[job.taken]) + 1) * job.options.get("n_best", 1)
            job.taken += 1
            share -= 1
            if job.taken < len(job.texts):
                turns.append(job)
        self._jobs.sort(key=batch.__contains__)  # Those that have a turn go to the back.
        return batch

    async def _run(self, batch: _Batch) -> None:
        first = next(iter(batch))
        places = [(job, number) for job, numbers in batch.items() for number in numbers]
        texts = [job.texts[number] for job, number in places]

        def search() -> list[tuple[tuple[_QueuedJob, int], list[Translation]]]:
            return list(zip(places, first.direction.search(texts, **first.options), strict=True))

        try:
            found = await on_thread(search, self._pool)
        except Exception as error:
            if len(batch) > 1:  # Only the job that is at fault may fail, or see the message.
                for job, numbers in batch.items():
                    if not job.answer.done():
                        await self._run({job: numbers})
            elif not first.answer.done():
                first.answer.set_exception(error)
            return
        for (job, number), results in found:
            job.results[number] = results
            if len(job.results) == len(job.texts) and not job.answer.done():
                job.answer.set_result([job.results[n] for n in range(len(job.texts))])
