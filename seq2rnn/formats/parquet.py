"""Parquet, flat or nested as in Hugging Face's `translation.en`. Only two columns are read."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from seq2rnn.errors import UserError
from seq2rnn.formats.jsonl import flatten
from seq2rnn.formats.sides import OtherLanguagesError, Sides
from seq2rnn.io.compression import check_expansion
from seq2rnn.io.files import File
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
            table = ParquetFile(stream)
            columns = _columns(file.name, table, sides)
            for batch in table.iter_batches(BATCH_ROWS, columns=columns, use_threads=False):
                for row in (dict(flatten(row)) for row in batch.to_pylist()):
                    yield Pair(*(_text(file.name, x, row.get(x)) for x in columns))
    except FileNotFoundError:
        raise UserError(f"{file.name} does not exist. Check the path.") from None
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise UserError(
            f"{file.name} is not Parquet, or is cut off or damaged ({excerpt(str(error))}). "
            "Download it again, and do not compress it."
        ) from None


def _columns(name: str, table: Any, sides: Sides) -> list[str]:
    labels = [table.schema.column(number).path for number in range(len(table.schema))]
    if len(lists := [x for x in labels if ".list." in x or ".key_value." in x]) == len(labels):
        raise UserError(
            f"{name} has only lists or maps, such as {excerpt(lists[0])}. Give columns of text."
        )
    matches = sides.match([label * (label not in lists) for label in labels])
    if [len(found) for found in matches] != [1, 1]:
        kind = UserError if all(matches) else OtherLanguagesError
        raise sides.ambiguity_error(name, "Its columns are", labels, kind)
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    chunks = [group.column(found[0]) for group in groups for found in matches]
    packed = sum(chunk.total_compressed_size for chunk in chunks)
    check_expansion(name, packed, sum(chunk.total_uncompressed_size for chunk in chunks))
    return [labels[found[0]] for found in matches]


def _text(name: str, column: str, value: object) -> str:
    if not isinstance(value, str | int | None):
        raise UserError(f"{name}: the column {excerpt(column)} does not hold text. Set `columns`.")
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
