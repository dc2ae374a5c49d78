"""Parquet, flat or nested as in Hugging Face's `translation.en`. Other columns are not read."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import islice
from typing import Any

from seq2rnn.errors import UserError
from seq2rnn.files.compression import check_expansion
from seq2rnn.files.corpora.jsonl import flatten
from seq2rnn.files.corpora.sides import OtherLanguagesError, Sides
from seq2rnn.files.corpora.tables.language_columns import labelled_columns, row_pairs
from seq2rnn.files.corpora.tables.rows import SAMPLE_ROWS
from seq2rnn.files.opening import File
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.segment import Pair

BATCH_ROWS = 1000


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    if not find_spec("pyarrow"):
        raise UserError(f'{file.name} is Parquet, which needs an extra: pip install ".[parquet]"')
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with file.open() as stream:
            yield from _pairs(file.name, ParquetFile(stream), sides)
    except FileNotFoundError:
        raise UserError(f"{file.name} does not exist. Check the path.") from None
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise UserError(
            f"{file.name} is not Parquet, or is cut off or damaged ({excerpt(str(error))}). "
            "Download it again, and do not compress it."
        ) from None


def _pairs(name: str, table: Any, sides: Sides) -> Iterator[Pair]:
    labels = [table.schema.column(number).path for number in range(len(table.schema))]
    lists = [label for label in labels if ".list." in label or ".key_value." in label]
    if lists == labels:
        raise UserError(
            f"{name} has only lists or maps, such as {excerpt(lists[0])}. Give columns of text."
        )
    flat = ["" if label in lists else label for label in labels]

    def first_cells(index: int) -> list[object]:
        return [row.get(labels[index]) for row in islice(_rows(name, table, [index]), SAMPLE_ROWS)]

    columns = labelled_columns(name, flat, first_cells, sides) or sides.find(flat)
    if not columns:
        kind = UserError if all(sides.match(flat)) else OtherLanguagesError
        raise sides.ambiguity_error(name, "Its columns are", labels, kind)
    chosen = [labels[index] for index in columns]
    cells = ([_text(name, x, row.get(x)) for x in chosen] for row in _rows(name, table, columns))
    return row_pairs(name, columns, enumerate(cells, 1), sides)


def _rows(name: str, table: Any, columns: Sequence[int]) -> Iterator[dict[str, object]]:
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    chunks = [group.column(index) for group in groups for index in columns]
    packed = sum(chunk.total_compressed_size for chunk in chunks)
    check_expansion(name, packed, sum(chunk.total_uncompressed_size for chunk in chunks))
    paths = [table.schema.column(index).path for index in columns]
    for batch in table.iter_batches(BATCH_ROWS, columns=paths, use_threads=False):
        yield from (dict(flatten(row)) for row in batch.to_pylist())


def _text(name: str, column: str, value: object) -> str:
    if not isinstance(value, str | int | None):
        raise UserError(f"{name}: the column {excerpt(column)} does not hold text. Set `columns`.")
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
