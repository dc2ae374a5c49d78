"""The threads on which several batches run at once."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from seq2rnn.errors import UserError
from seq2rnn.hardware.process import MAX_THREADS, available_cores

T = TypeVar("T")


def thread_count(wanted: int | None) -> int:
    """By default, one for each available core."""
    if wanted is not None and not 1 <= wanted <= MAX_THREADS:
        raise UserError(f"`threads` is {wanted}, but must be from 1 to {MAX_THREADS}.")
    return wanted or available_cores()


class ThreadPool:
    def __init__(self, threads: int) -> None:
        self.threads, self._local, self._process = threads, threading.local(), os.getpid()
        self._executor = ThreadPoolExecutor(threads, initializer=self._mark_worker)

    def map(self, function: Callable[[Any], T], items: Sequence[Any]) -> Iterator[T]:
        """Applies the function on all threads at once, and yields the results in order.

        One of those threads does all the work itself, and so does a fork, which has lost them.
        """
        has_threads = os.getpid() == self._process and not hasattr(self._local, "is_worker")
        is_parallel = has_threads and min(len(items), self.threads) > 1
        return (self._executor.map if is_parallel else map)(function, items)

    def _mark_worker(self) -> None:
        self._local.is_worker = True
