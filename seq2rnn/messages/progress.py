"""The progress of long work: a bar on a terminal or in a notebook, or else lines in the log."""

import html
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from seq2rnn.messages import log

LOG_EVERY_SECONDS = 15
DRAW_EVERY_SECONDS = 0.5

T = TypeVar("T")
Advance = Callable[[float | None, str], None]
"""Reports the fraction of the work that is done (None if unknown) and a few words of status."""


@contextmanager
def shown(title: str) -> Iterator[Advance]:
    """Yields a function that reports progress, which is shown with the time that is left."""
    describe = _Estimate().describe
    if log.is_in_notebook() or log.is_on_terminal():
        with (_notebook_bar if log.is_in_notebook() else _terminal_bar)(title) as show:
            yield lambda done, status: show(done, describe(done, status))
        return

    logged = time.monotonic()

    def advance(done: float | None, status: str) -> None:
        nonlocal logged
        description = describe(done, status)
        if time.monotonic() - logged >= LOG_EVERY_SECONDS:
            logged = time.monotonic()
            log.info(f"{title}: {description}")

    yield advance


def count_lines(title: str, bursts: Iterable[list[T]], total: int | None) -> Iterator[list[T]]:
    """Yields the lists of lines, and shows how many lines the caller has finished."""
    done, started = 0, time.perf_counter()
    with shown(title) as show:
        show(0 if total else None, "starting")
        for lines in bursts:
            yield lines
            done += len(lines)
            speed = done / (time.perf_counter() - started)
            show(done / total if total else None, f"{done:,} lines, {speed:,.0f} a second")


def count_items(title: str, items: Iterable[T], total: int) -> Iterator[T]:
    """Yields the items of a long sequence, and shows how many of them are done."""
    with shown(title) as show:
        for done, item in enumerate(items, 1):
            if done % 10_000 == 0:
                show(min(done / total, 1), f"{done:,}")
            yield item


class _Estimate:
    """Estimates the time left. It counts from the first report, as resumed work starts above 0."""

    def __init__(self) -> None:
        self.first: tuple[float, float] | None = None

    def describe(self, done: float | None, status: str) -> str:
        if done is None:
            return status
        now = time.monotonic()
        self.first = self.first or (now, done)
        started, done_before = self.first
        if done <= done_before:
            return f"{done:.0%}, {status}"
        left = (now - started) * max(1 - done, 0) / (done - done_before)
        return f"{done:.0%}, {status}, {timedelta(seconds=round(left))} left"


@contextmanager
def _notebook_bar(title: str) -> Iterator[Advance]:
    """A full bar stays. Any other is removed at the end, or the work would seem to go on."""
    from IPython.display import HTML, DisplayHandle

    output, drawn_at, is_full = DisplayHandle(), None, False

    def draw(done: float | None, status: str) -> None:
        nonlocal drawn_at, is_full
        is_full = done == 1
        if drawn_at is None or is_full or time.monotonic() - drawn_at >= DRAW_EVERY_SECONDS:
            bar = "<progress>" if done is None else f'<progress value="{done:.3f}">'
            send = output.display if drawn_at is None else output.update
            send(HTML(f"{html.escape(title)} {bar}</progress> {html.escape(status)}"))
            drawn_at = time.monotonic()

    try:
        yield draw
    finally:
        if drawn_at is not None and not is_full:
            output.update(HTML(""))


@contextmanager
def _terminal_bar(title: str) -> Iterator[Advance]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=16),
        TextColumn("{task.fields[status]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=1 / DRAW_EVERY_SECONDS,
    ) as bar:
        task = bar.add_task(title, total=None, status="")
        yield lambda done, status: bar.update(
            task, total=None if done is None else 1, completed=done, status=status
        )
