import io

import pyarrow
import pytest
from pyarrow import parquet

from seq2rnn.errors import UserError


def saved(rows):
    parquet.write_table(pyarrow.Table.from_pylist(rows), file := io.BytesIO())
    return file.getvalue()


NESTED = saved(
    [{"id": 1, "translation": {"de": x, "en": "door", "fr": "porte"}} for x in ("Tür", None)]
)


def test_nested_and_flat_columns_are_found(read):
    assert read("a.parquet", NESTED) == [("door", "Tür"), ("door", "")]
    flat = saved([{"audio": b"\xff", "b": "Tür", "a": "door", "words": ["x"]}])
    assert read("a.parquet", flat, columns=("a", 2)) == [("door", "Tür")]


def test_damage_and_other_languages_are_explained(read):
    with pytest.raises(UserError, match="cut off or damaged"):
        read("a.parquet", NESTED[:-9])
    with pytest.raises(UserError, match=r"'translation\.fr'"):
        read("a.parquet", NESTED, ("en", "cy"))
