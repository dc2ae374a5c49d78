"""The one line with which `translate` ends if some translations need checking."""

from collections import Counter
from collections.abc import Iterable

MAX_LINE_NUMBERS = 10


class WarningTally:
    """Lines are numbered from 1, through all inputs."""

    def __init__(self) -> None:
        self.lines = self.flagged = 0
        self.counts = Counter[str]()
        self.first_numbers: list[int] = []

    def add(self, lines: Iterable[list[str]]) -> None:
        """Takes the warnings of each of the next lines."""
        for warnings in lines:
            self.lines += 1
            self.flagged += bool(warnings)
            self.counts.update(warnings)
            if warnings and self.flagged <= MAX_LINE_NUMBERS:
                self.first_numbers.append(self.lines)

    def __str__(self) -> str:
        counts = ", ".join(f"{word}: {count:,}" for word, count in self.counts.most_common())
        numbers = ", ".join(map(str, self.first_numbers))
        more = " and more" if self.flagged > MAX_LINE_NUMBERS else ""
        noun = "line" if self.flagged == 1 else "lines"
        return (
            f"Check {self.flagged:,} of the {self.lines:,} lines ({counts}): "
            f"{noun} {numbers}{more}. --json gives each line's warnings."
        )
