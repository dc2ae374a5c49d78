import csv
import random
import re

import pytest

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.corrections import ENDINGS, Correction, write
from seq2rnn.files.corpora.parts import read_entries, read_pairs
from seq2rnn.text.languages import Direction

EN_DE = Direction("en", "de")
HEADER = "source_language,target_language,source,correction\n"


def awkward_texts():
    signs = random.Random(0)
    return ["".join(signs.choices("aä1=+-@'\",;\t\n \\", k=6)).strip() or "a" for _ in range(500)]


def saved(tmp_path, ending, data):
    (file := tmp_path / f"corrections{ending}").write_bytes(data)
    return Part(path=str(file))


@pytest.mark.parametrize("ending", ENDINGS)
def test_any_text_is_read_as_it_was_written(tmp_path, ending):
    pairs = [(f"={n}, -x", text) for n, text in enumerate(awkward_texts())]
    part = saved(tmp_path, ending, write([Correction(EN_DE, *x) for x in pairs], ending))
    assert list(read_pairs(part, EN_DE)) == pairs


@pytest.mark.parametrize("ending", [".csv", ".tsv"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_expects(ending, separator):
    table = write([Correction(EN_DE, x, x) for x in awkward_texts()], ending).decode("utf-8-sig")
    cells = [x for row in csv.reader(table.splitlines(True), delimiter=separator) for x in row]
    assert len(cells) > 500
    assert not [cell for cell in cells if re.match(r"\s*[=+@-]", cell)]


def test_only_the_latest_row_of_an_edited_file_counts(tmp_path):
    rows = (
        "en,de,Dog,Köter\nen,de,Cat,Kater\n,,,\nen,de,Dog,Hündin\nen,de,Cat,\nen,de,'Tis,'s ist\n"
    )
    part = saved(
        tmp_path,
        ".csv",
        (HEADER.title() + rows).replace("\n", ",\n").replace(",", ";").encode("utf-16"),
    )
    assert list(read_pairs(part, EN_DE)) == [("Dog", "Hündin"), ("'Tis", "'s ist")]


def test_the_reverse_direction_is_part_of_a_corpus_but_not_of_a_memory(tmp_path):
    part = saved(tmp_path, ".csv", f"{HEADER}en,de,Dog,Hund\nde,en,Töle,Dog\n".encode())
    assert list(read_pairs(part, EN_DE)) == [("Dog", "Hund"), ("Dog", "Töle")]
    assert list(read_entries(part, EN_DE)) == [("Dog", "Hund")]
    assert list(read_entries(part, EN_DE.reverse)) == [("Töle", "Dog")]


def test_a_damaged_row_is_named(tmp_path):
    part = saved(tmp_path, ".csv", f"{HEADER}en,de,Dog,Hund\nen,de,Yes, sir,Ja\n".encode())
    with pytest.raises(UserError, match="line 3: a correction needs"):
        list(read_pairs(part, EN_DE))
