"""TSV, of which there are two kinds, and word aligners' lines of `source ||| target`.

In the TSV of a corpus, a quote is an ordinary character. In the TSV of a spreadsheet, quotes
surround cells as in CSV. A line without quotes is the same in both, so the kind is decided only at
the first quote.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.tables.csv import quoted_rows
from seq2rnn.files.corpora.tables.header import Row
from seq2rnn.files.corpora.tables.rows import SAMPLE_ROWS, Table, sampled
from seq2rnn.files.lines import lines_of
from seq2rnn.files.opening import File
from seq2rnn.text.segment import Pair

LINES_AHEAD = 1000

_CELL = re.compile(r'"((?:[^"]|"")*+)"(?![^\t\n])|([^\t\n]+)')


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    sample, lines = sampled(lines_of(file, encoding))
    if sum("|||" in line for line in sample) <= sum("\t" in line for line in sample):
        return table(file.name, lines).pairs(sides)
    rows = (Row(n, list(map(str.strip, line.split("|||")))) for n, line in enumerate(lines, 1))
    return Table(file.name, rows, "|||").pairs(sides)


def table(name: str, lines: Iterator[str]) -> Table:
    return Table(name, _rows(name, lines), "\t")


def _rows(name: str, lines: Iterator[str]) -> Iterator[Row]:
    behind: deque[str] = deque(maxlen=SAMPLE_ROWS)
    for number, line in enumerate(lines, 1):
        if '"' in line:
            ahead = _whole_cells([line, *islice(lines, LINES_AHEAD)], lines)
            rest = chain(ahead, lines)
            if _is_quoted([*behind, *ahead]):
                yield from quoted_rows(name, rest, "\t", number)
            else:
                yield from (Row(n, line.split("\t")) for n, line in enumerate(rest, number))
            return
        behind.append(line)
        yield Row(number, line.split("\t"))


def _whole_cells(taken: list[str], lines: Iterator[str]) -> list[str]:
    """Takes more lines while a quote is open, so that the last cell is complete."""
    quotes = sum(line.count('"') for line in taken)
    while quotes % 2 and len(taken) < 2 * LINES_AHEAD and (line := next(lines, None)) is not None:
        taken.append(line)
        quotes += line.count('"')
    return taken


def _is_quoted(lines: list[str]) -> bool:
    """Whether a spreadsheet could have written these quotes, and had a reason to."""
    cells = _CELL.findall("\n".join(lines))
    quoted = [inside for inside, bare in cells if not bare]
    bare = [bare for _, bare in cells if bare]
    if any('"' in cell for cell in bare):
        return False
    if any('""' in cell for cell in quoted):
        return True
    if spanning := [cell for cell in quoted if "\t" in cell or "\n" in cell]:
        # Two stray quotes can match by chance, across rows that are already complete.
        is_ragged = len({line.count("\t") for line in lines if line}) > 1
        return is_ragged and not any("\t" in cell and "\n" in cell for cell in spanning)
    return len(quoted) >= 4 and _follows_a_rule(quoted, bare)


def _follows_a_rule(quoted: list[str], bare: list[str]) -> bool:
    """Whether the quotes follow a program's rule, which quotes around direct speech do not.

    R quotes all text, and Excel quotes only the cells with a comma.
    """
    all_text = sum(any(map(str.isalpha, cell)) for cell in bare) <= len(quoted) / 4
    just_commas = all("," in cell for cell in quoted) and not any("," in cell for cell in bare)
    return all_text or just_commas
