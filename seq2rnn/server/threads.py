"""Runs work on a thread, so that however it fails, only its own request does."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

from starlette.requests import ClientDisconnect

from seq2rnn.errors import UserError

T = TypeVar("T")


class ThreadError(Exception):
    """Carries a failure to the event loop, which cannot take every kind as it is.

    A Rust panic is no `Exception`, `SystemExit` would end the loop, and `StopIteration` would
    never arrive.
    """

    def __init__(self, cause: BaseException) -> None:
        self.cause = cause


async def on_thread(work: Callable[[], T], pool: Executor | None = None) -> T:
    def contained() -> T:
        try:
            return work()
        except (UserError, ClientDisconnect):
            raise
        except BaseException as error:
            raise ThreadError(error) from None

    return await asyncio.get_running_loop().run_in_executor(pool, contained)
