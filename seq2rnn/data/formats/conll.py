"""CoNLL-U, and CoNLL's other forms: a word and its tags a line, a blank line after a sentence."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice

from seq2rnn.data.files import File
from seq2rnn.data.formats.header import Row
from seq2rnn.data.formats.sides import Sides
from seq2rnn.data.formats.table import SAMPLE_ROWS
from seq2rnn.data.lines import lines_of
from seq2rnn.data.quoting import listing
from seq2rnn.data.text import Pair, clean
from seq2rnn.errors import UserError

CONLL_U = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_NO_WORD = re.compile(r"\d+[-.]\d+")  # The id of a contraction, or of an elided word.


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    """Each sentence's words and its tags, with a space between any two."""
    lines = lines_of(file, encoding)
    sample = list(islice(lines, SAMPLE_ROWS))
    plain = [line for line in sample if line.strip() and not _may_be_remark(line)]
    if not plain:
        return
    separator = "\t" if "\t" in plain[0] else "[ \t]+"

    def cells(line: str) -> list[str]:
        return re.split(separator, line.strip(" ").rstrip("\t")) if line.strip() else []

    first = cells(plain[0])
    universal = len(first) == len(CONLL_U) and first[0][:1].isdigit()
    word, tag = _columns(file.name, first, universal, sides)
    rows = (Row(number, cells(line)) for number, line in enumerate(chain(sample, lines), 1))
    for _, block in groupby(islice(rows, int(bool(sides.header)), None), lambda row: not row.cells):
        words = [row for row in block if _is_word(file.name, row, len(first), universal)]
        if words:
            yield Pair(*(" ".join(_token(row.cells[n]) for row in words) for n in (word, tag)))


def _may_be_remark(line: str) -> bool:
    return line.startswith(("#", "-DOCSTART-"))


def _columns(name: str, first: list[str], universal: bool, sides: Sides) -> tuple[int, int]:
    if len(first) < 2:
        raise UserError(
            f"{name} does not have two columns: a line holds just {listing(first)}. "
            "Give a word and its tag on each line, and a blank line after each sentence."
        )
    if not sides.columns:
        return (CONLL_U.index("form"), CONLL_U.index("upos")) if universal else (0, len(first) - 1)
    match sides.match(CONLL_U if universal else first):
        case [word], [tag]:
            return word, tag
    raise sides.doubt(name, "Its columns are", CONLL_U if universal else first)


def _is_word(name: str, row: Row, width: int, universal: bool) -> bool:
    """A line that opens with `#` is a word if it has the columns of one."""
    if not row.cells or row.cells[0] == "-DOCSTART-":
        return False
    if len(row.cells) == width and row.cells[0::2][:2] != ["#", "="]:
        return not (universal and _NO_WORD.fullmatch(row.cells[0]))
    if row.cells[0].startswith("#"):
        return False
    raise UserError(
        f"{name}, line {row.number}: {len(row.cells)} columns, where the first word has {width}: "
        f"{listing(row.cells)}. Give a word and its tag on each line, and a blank line after "
        "each sentence."
    )


def _token(cell: str) -> str:
    """A space inside a word becomes a no-break space, so that the word stays one."""
    return clean(cell).replace(" ", "\xa0") or "_"
