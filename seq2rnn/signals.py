"""Ctrl-C and SIGTERM: both stop the program by an exception, and both can be made to wait."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


class Stopped(SystemExit):
    """A signal asked the command to stop."""


@contextmanager
def handled_by(handler: Callable[[int], None]) -> Iterator[None]:
    """Only the main thread is ever sent signals, so on any other this does nothing."""
    main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if main else ()
    before = {n: signal.signal(n, lambda number, _: handler(number)) for n in numbers}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def stop(number: int) -> None:
    raise Stopped(128 + number)


@contextmanager
def postponed() -> Iterator[list[int]]:
    """Holds a signal back, in a list, until the block ends. A second one is not held back."""
    received: list[int] = []
    with ExitStack() as holding:

        def hold(number: int) -> None:
            received.append(number)
            holding.close()

        holding.enter_context(handled_by(hold))
        yield received
    if received:
        signal.raise_signal(received[0])
        raise KeyboardInterrupt  # A program that survives the signal must still learn of the stop.
