"""Ctrl-C and SIGTERM: both stop the program with an exception, and both can be postponed."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any


class Stopped(SystemExit):
    """A signal asked the command to stop."""


def handled_by(handler: Callable[[int], None]) -> AbstractContextManager[None]:
    return _installed(lambda number, _: handler(number))


def unhandled() -> AbstractContextManager[None]:
    """Lets a signal end the process at once, since no handler can run while native code waits."""
    return _installed(signal.SIG_DFL)


@contextmanager
def _installed(handler: Any) -> Iterator[None]:
    """Only the main thread is ever sent signals, so on any other this does nothing."""
    main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if main else ()
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def stop(number: int) -> None:
    raise Stopped(128 + number)


@contextmanager
def postponed() -> Iterator[list[int]]:
    """Postpones the first signal until the block ends. A second signal is not postponed.

    The list that is yielded holds the signal once it has come.
    """
    received: list[int] = []
    with ExitStack() as holding:

        def hold(number: int) -> None:
            received.append(number)
            holding.close()

        holding.enter_context(handled_by(hold))
        yield received
    if received:
        signal.raise_signal(received[0])
        raise KeyboardInterrupt  # If the program's handler returns, `fit` must still stop.
