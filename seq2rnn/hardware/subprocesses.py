"""The processes that share work in pure Python, which threads could only take turns at."""

import signal
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar

T = TypeVar("T")

IDLE_SECONDS = 10
"""A process then ends, so that it holds no memory during training, and outlives no killed run."""


def using_processes(count: int) -> AbstractContextManager[Any]:
    """Outside this block, or with a count of 1, `map_in_processes` starts none."""
    from joblib import parallel_config

    return parallel_config(
        "loky", n_jobs=count, initializer=_ignore_signals, idle_worker_timeout=IDLE_SECONDS
    )


def map_in_processes(function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """Starts the work at once, and yields the results in order."""
    from joblib import Parallel, delayed

    # After Ctrl-C, joblib would warn of the results that were never used.
    warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")
    return Parallel(return_as="generator", batch_size=1)(map(delayed(function), items))


def _ignore_signals() -> None:
    """Ctrl-C reaches every process, but the main one decides when to stop."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
