"""CoNLL-U and other CoNLL files: one word and its tags per line, a blank line between sentences."""

import re
from collections.abc import Iterator
from itertools import groupby

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.sides import Columns, Sides
from seq2rnn.files.corpora.tables.header import Row
from seq2rnn.files.corpora.tables.rows import sampled
from seq2rnn.files.lines import lines_of
from seq2rnn.files.opening import File
from seq2rnn.messages.quoting import listing
from seq2rnn.text.cleaning import clean
from seq2rnn.text.segment import Pair
from seq2rnn.text.words import words_to_tag

CONLL_U = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_NON_WORD_ID = re.compile(r"\d+[-.]\d+")  # The id of a contraction, or of an elided word.
_ID = re.compile(r"\d+([-.]\d+)?")
_HEADER = re.compile(r"(\S+\s+)?(word|token|form)s?\s.*\b(tag|label|u?pos|ner)s?\s*", re.IGNORECASE)


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    """Yields each sentence's words and its tags, both joined by spaces."""
    sample, lines = sampled(lines_of(file, encoding))
    content_lines = [x for x in sample if x.strip() and not x.startswith(("#", "-DOCSTART-"))]
    if not content_lines:
        return
    separator = "\t" if "\t" in content_lines[0] else "[ \t]+"

    def cells(line: str) -> list[str]:
        return re.split(separator, line.strip(" ").rstrip("\t")) if line.strip() else []

    first = cells(content_lines[0])
    named = any(x in first for x in sides.columns or ()) or _HEADER.fullmatch(content_lines[0])
    has_header = named if sides.header is None else sides.header
    header = content_lines.pop(0) if has_header else None
    rows = (Row(number, cells(line)) for number, line in enumerate(lines, 1) if line != header)
    if len(first) == 2 and any(" " in cells(line)[-1].strip() for line in content_lines):
        yield from _whole_sentences(file.name, rows)
        return
    numbered = len(first) > 2 and all(_ID.fullmatch(cells(line)[0]) for line in content_lines)
    labels = CONLL_U if numbered and len(first) >= len(CONLL_U) and not header else first
    word, tag = _columns(file.name, labels, numbered, sides)
    for _, block in groupby(rows, lambda row: not row.cells):
        if tokens := [row for row in block if _is_word(file.name, row, len(first), numbered)]:
            yield Pair(*(" ".join(_token(row.cells[n]) for row in tokens) for n in (word, tag)))


def check_tags(where: str, sentence: str, tags: str) -> None:
    counts = [len(words_to_tag(clean(text))) for text in (sentence, tags)]
    if counts[0] != counts[1]:
        raise UserError(
            f"{where}: {counts[0]} words but {counts[1]} tags. "
            "Give one tag for each word, with spaces between."
        )


def _whole_sentences(name: str, rows: Iterator[Row]) -> Iterator[Pair]:
    """Reads the form in which each line holds a sentence, a tab and the sentence's tags."""
    for row in rows:
        if row.cells:
            pair = Pair(row.cells[0], " ".join(row.cells[1:]))
            check_tags(f"{name}, line {row.number}", *pair)
            yield pair


def _columns(name: str, labels: list[str], numbered: bool, sides: Sides) -> Columns:
    if len(labels) < 2:
        raise UserError(
            f"{name} does not have two columns: a line holds just {listing(labels)}. "
            "Give a word and its tag on each line, and a blank line after each sentence."
        )
    if sides.columns:
        if columns := sides.find(labels):
            return columns
    elif labels is CONLL_U:
        return CONLL_U.index("form"), CONLL_U.index("upos")
    elif not numbered or len(labels) == 3:
        return 1 if numbered else 0, len(labels) - 1
    raise sides.ambiguity_error(name, "Its columns are", labels)


def _is_word(name: str, row: Row, width: int, numbered: bool) -> bool:
    """A line that starts with `#` is a comment, unless it has the same columns as a word."""
    if not row.cells or row.cells[0] == "-DOCSTART-":
        return False
    is_metadata = row.cells[0] == "#" and row.cells[2:3] == ["="]  # As in `# text = ...`.
    if len(row.cells) == width and not is_metadata:
        return not (numbered and _NON_WORD_ID.fullmatch(row.cells[0]))
    if row.cells[0].startswith("#"):
        return False
    raise UserError(
        f"{name}, line {row.number}: {len(row.cells)} columns, where the first word has {width}: "
        f"{listing(row.cells)}. Give a word and its tag on each line, and a blank line after "
        "each sentence."
    )


def _token(cell: str) -> str:
    """A space inside a word becomes a no-break space, so that the word is not split in two."""
    return clean(cell).replace(" ", "\xa0") or "_"
