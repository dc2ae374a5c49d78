"""Processes that each keep a copy of one function, since threads only take turns at Python.

A worker reads calls from its standard input and ends when that closes, so it never outlives its
parent. It only saves time: until it is ready, or if it fails, the parent does the work.
"""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Workers:
    """Any thread may use it.

    Args:
        make_function: is pickled, and called once in each worker.
        most: the most workers that there will be.
        items_for_each: how much work it takes to repay the start of one.
    """

    def __init__(
        self, make_function: Callable[[], Callable], most: int, items_for_each: int
    ) -> None:
        self._make_function, self._most, self._items_for_each = make_function, most, items_for_each
        self._parent, self._items = os.getpid(), 0
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._starting, self._working_here = threading.Lock(), threading.Lock()
        weakref.finalize(self, _stop, self._processes)

    def expect(self, items: int) -> None:
        """Starts the workers that the jobs so far repay, and does not wait for them."""
        # A single item cannot be shared. In a frozen program, the executable is not Python.
        if items == 1 or getattr(sys, "frozen", False) or os.getpid() != self._parent:
            return
        with self._starting, suppress(OSError):
            self._items += items
            while len(self._processes) < min(self._items // self._items_for_each, self._most):
                self._processes.append(process := _spawn())
                arguments = process, self._make_function, self._idle
                threading.Thread(target=_prepare, args=arguments, daemon=True).start()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Runs the function here, or its copy in a worker if another thread is running it here."""
        if self._working_here.acquire(blocking=False):
            try:
                return function(*arguments)
            finally:
                self._working_here.release()
        if os.getpid() == self._parent:  # After a fork, the pipes are not this process's own.
            with suppress(Exception):
                process = self._idle.get_nowait()
                result = _ask(process, arguments)
                self._idle.put(process)
                return result
        return function(*arguments)


def _spawn() -> subprocess.Popen[bytes]:
    """It imports from where its parent does. In a session of its own, Ctrl-C does not reach it."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        start_new_session=True,
    )


def _prepare(process: subprocess.Popen[bytes], make_function: Callable, idle: SimpleQueue) -> None:
    with suppress(Exception):  # The worker may have failed, or have been stopped.
        _ask(process, make_function)
        idle.put(process)


def _ask(process: subprocess.Popen[bytes], message: Any) -> Any:
    assert process.stdin
    assert process.stdout
    pickle.dump(message, process.stdin)
    process.stdin.flush()
    return pickle.load(process.stdout)


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        with suppress(OSError), process:
            process.kill()


def _serve() -> None:
    """Any error ends the worker. The parent then repeats the call, and gets the error itself."""
    calls, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    function, answer = pickle.load(calls)(), None
    while True:
        pickle.dump(answer, answers)
        answers.flush()
        answer = function(*pickle.load(calls))


if __name__ == "__main__":
    _serve()
