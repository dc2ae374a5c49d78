"""Lines in, lines out, each burst as soon as it has come."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from seq2rnn.cli.destinations import open_output
from seq2rnn.files.documents.updating import check_holds_no_work, is_catalogue, record_as_draft
from seq2rnn.files.lines import read_bursts
from seq2rnn.files.opening import STANDARD_INPUT_NAME, File
from seq2rnn.messages import log, progress

_END_OF_INPUT = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"

Answer = Callable[[Iterable[list[str]]], Iterator[list[str]]]
"""From one destination's bursts of lines to the lines to write for each."""


class LineJob:
    """Inputs and their destinations, checked before any line is answered."""

    def __init__(self, plan: dict[Path | None, list[File]], encoding: str | None) -> None:
        self.plan, self.encoding = plan, encoding
        self.totals = [self._count_lines(files) for files in plan.values()]
        for destination in filter(None, plan):
            check_holds_no_work(destination)

    def run(self, title: str, answer: Answer) -> None:
        for (destination, inputs), total in zip(self.plan.items(), self.totals, strict=True):
            bursts: Iterable[list[str]] = self._read(inputs)
            typed = any(x.name == STANDARD_INPUT_NAME for x in inputs) and sys.stdin.isatty()
            on_screen = destination is None and sys.stdout.isatty()
            if typed and log.is_on_terminal():
                log.info(f"Type a line and press Enter. {_END_OF_INPUT} ends the input.")
            if not (typed or on_screen):  # A bar would get in the way of either.
                bursts = progress.count_lines(title, bursts, total)
            with open_output(destination) as file:
                for lines in answer(bursts):
                    file.write("".join(f"{line}\n" for line in lines))
                    file.flush()
            if destination and is_catalogue(destination):
                record_as_draft(destination)

    def _read(self, files: Sequence[File]) -> Iterator[list[str]]:
        return chain.from_iterable(read_bursts(file, self.encoding) for file in files)

    def _count_lines(self, inputs: Sequence[File]) -> int | None:
        """Reads the inputs through, so that a fault in one shows at once. A pipe has no count."""
        files = [file for file in inputs if not file.is_stream]
        total = sum(map(len, self._read(files)))
        return total if len(files) == len(inputs) else None


def json_line(record: dict[str, Any]) -> str:
    """Readable text, but for the three line breaks that JSON leaves unescaped."""
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    return json.dumps(record, ensure_ascii=False).translate(breaks)
