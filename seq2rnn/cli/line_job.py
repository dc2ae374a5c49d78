"""Lines in, lines out, each burst as soon as it has come."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from seq2rnn.cli.destinations import is_stream, open_output, plan_outputs
from seq2rnn.io.files import STANDARD_INPUT
from seq2rnn.io.lines import read_bursts
from seq2rnn.messages import progress

Answer = Callable[[Iterable[list[str]]], Iterator[list[str]]]
"""From one destination's bursts of lines to the lines to write for each."""


class LineJob:
    """Inputs and their destinations, checked before any model is loaded."""

    def __init__(
        self,
        files: list[str] | None,
        output: Path | None,
        folder: Path | None,
        encoding: str | None,
    ) -> None:
        self.inputs, self.encoding = files or [STANDARD_INPUT], encoding
        self.plan = plan_outputs(self.inputs, output, folder)
        self.totals = [self._count_lines(inputs) for inputs in self.plan.values()]

    def run(self, title: str, answer: Answer) -> None:
        for (destination, inputs), total in zip(self.plan.items(), self.totals, strict=True):
            bursts: Iterable[list[str]] = self._read(inputs)
            typed = STANDARD_INPUT in inputs and sys.stdin.isatty()
            on_screen = destination is None and sys.stdout.isatty()
            if not (typed or on_screen):  # A bar would get in the way of either.
                bursts = progress.count_lines(title, bursts, total)
            with open_output(destination) as file:
                for lines in answer(bursts):
                    file.write("".join(f"{line}\n" for line in lines))
                    file.flush()

    def _read(self, inputs: Sequence[str]) -> Iterator[list[str]]:
        return chain.from_iterable(read_bursts(location, self.encoding) for location in inputs)

    def _count_lines(self, inputs: Sequence[str]) -> int | None:
        """Reads the inputs through, so that a fault in one shows at once. A pipe has no count."""
        files = [name for name in inputs if name != STANDARD_INPUT and not is_stream(Path(name))]
        total = sum(map(len, self._read(files)))
        return total if len(files) == len(inputs) else None


def json_line(record: dict[str, Any]) -> str:
    """Readable text, but for the three line breaks that JSON leaves unescaped."""
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    return json.dumps(record, ensure_ascii=False).translate(breaks)
