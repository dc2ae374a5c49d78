"""Messages go through `logging` and warnings through `warnings`, which a program can silence."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from seq2rnn.errors import Seq2RnnWarning

LOGGER = logging.getLogger("seq2rnn")


class _StandardErrorHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # The work must go on even if standard error is a closed pipe.
            print(record.getMessage(), file=sys.stderr, flush=True)


_HANDLER = _StandardErrorHandler()


def info(message: str) -> None:
    LOGGER.info(message)


def warn(message: str) -> None:
    warnings.warn(message, Seq2RnnWarning, stacklevel=2)


def is_on_terminal() -> bool:
    """Whether messages are being printed on a terminal, where a progress bar can be shown."""
    return _HANDLER in LOGGER.handlers and LOGGER.isEnabledFor(logging.INFO) and sys.stderr.isatty()


def is_in_notebook() -> bool:
    """Whether messages are wanted, and the program runs in a notebook's kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") and LOGGER.isEnabledFor(logging.INFO)


@contextmanager
def printed() -> Iterator[None]:
    """Prints messages and warnings as plain lines on standard error. The commands use it."""

    def show(message: Warning | str, *_: Any) -> None:
        LOGGER.warning(f"Warning: {message}")

    with _printing_messages(), warnings.catch_warnings():
        warnings.simplefilter("always", Seq2RnnWarning)
        warnings.showwarning = show  # type: ignore[assignment]
        yield


@contextmanager
def printed_by_default() -> Iterator[None]:
    """Prints messages on standard error, unless the host program has set up logging itself."""
    if LOGGER.hasHandlers() or LOGGER.level or logging.root.level != logging.WARNING:
        yield
    else:
        with _printing_messages():
            yield


@contextmanager
def _printing_messages() -> Iterator[None]:
    level, propagate = LOGGER.level, LOGGER.propagate
    LOGGER.addHandler(_HANDLER)
    LOGGER.setLevel(logging.INFO)
    LOGGER.propagate = False
    try:
        yield
    finally:
        LOGGER.removeHandler(_HANDLER)
        LOGGER.setLevel(level)
        LOGGER.propagate = propagate
