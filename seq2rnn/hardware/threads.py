"""The threads on which several batches run at once."""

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
        self.threads, self._executor = threads, ThreadPoolExecutor(threads)

    def map(self, function: Callable[[Any], T], items: Sequence[Any]) -> Iterator[T]:
        """Applies the function on all threads at once, and yields the results in order."""
        return (self._executor.map if min(len(items), self.threads) > 1 else map)(function, items)
