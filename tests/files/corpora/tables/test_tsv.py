import csv
import io

import pytest

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.tables.tsv import LINES_AHEAD

PLAIN = [("Good day.", "Guten Tag.")] * 3


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Wait', "Warte")],
        [('"Wait," he said.', '"Warte", sagte er.')],
        [('"Wait."', '"Warte."')] * 2,
        [('"Wait, please."', '"Warte, bitte."')],
        [('"I came', "Ich kam"), ('and left."', "und ging.")],
        [("I came", '"Ich kam'), ('and left."', "und ging.")],
        [('"I came', 'Ich kam"')],
        [('Type "" here.', 'Tippe "" ein.')],
    ],
)
def test_a_corpus_keeps_its_quotes(read, pairs):
    pairs = PLAIN + pairs + PLAIN
    assert read("a.tsv", "".join(f"{en}\t{de}\n" for en, de in pairs)) == pairs


@pytest.mark.parametrize(
    ("pairs", "quoting"),
    [
        ([('"Wait," he said.', "Warte.")], csv.QUOTE_MINIMAL),
        ([("Two\nlines", "Zwei\nZeilen")], csv.QUOTE_MINIMAL),
        ([("A\ttab", "Ein Tabulator")], csv.QUOTE_MINIMAL),
        ([("Two\nlines", "Zwei Zeilen")] * LINES_AHEAD, csv.QUOTE_MINIMAL),
        (PLAIN * LINES_AHEAD + [('A "late" quote', "Spät")], csv.QUOTE_MINIMAL),
        ([], csv.QUOTE_ALL),
    ],
)
def test_a_spreadsheets_quotes_are_removed(read, pairs, quoting):
    pairs, text = PLAIN + pairs + PLAIN, io.StringIO()
    csv.writer(text, delimiter="\t", quoting=quoting).writerows(pairs)
    assert read("a.tsv", text.getvalue()) == pairs


def test_excel_quotes_the_cells_that_hold_a_comma(read):
    content = 'Yes.\tJa.\n"Yes, sir."\t"Ja, Herr."\n' * 2
    assert read("a.txt", content) == [("Yes.", "Ja."), ("Yes, sir.", "Ja, Herr.")] * 2


@pytest.mark.parametrize("cell", ['"Wait," he said.', '"Say ""yes""."'])
def test_lines_keep_their_numbers_after_the_first_quote(read, cell):
    content = "Good day.\tGuten Tag.\n" * 7 + f"{cell}\tWarte.\nOne\tcell\ttoo many\n"
    with pytest.raises(UserError, match="line 9: 3 cells"):
        read("a.tsv", content)


def test_three_bars_separate_the_sides(read):
    content = "Yes, sir. ||| Jawohl.\nA | B |||C\tD\n\nNo. ||| Nein.\n"
    assert read("a.txt", content) == [("Yes, sir.", "Jawohl."), ("A | B", "C\tD"), ("No.", "Nein.")]


def test_bars_in_a_cell_of_a_tsv_file_are_text(read):
    assert read("a.txt", "a ||| b\tc\nd\te\n") == [("a ||| b", "c"), ("d", "e")]
