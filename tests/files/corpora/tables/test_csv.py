import csv
import io

import pytest

from seq2rnn.errors import UserError

PAIRS = [
    ("Yes, sir; gladly.", "Ja, mein Herr; gern."),
    ('"Stop," he said.', "Zwei\nZeilen"),
    ("NA", "null"),
    ("007", "=1+1"),
]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("top", [[], [("en", "de")], [("Words, words",), (), ("en", "de")]])
def test_what_a_spreadsheet_writes_is_read_back(read, separator, quoting, top):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(top + PAIRS)
    assert read("a.csv", text.getvalue()) == PAIRS


def test_commas_in_every_sentence_do_not_outvote_semicolons(read):
    assert read("a.csv", "Yes, sir.;Ja, Herr.\nNo, sir.;Nein, Herr.\n")[1][0] == "No, sir."


def test_excels_hint_is_followed(read):
    assert read("a.csv", "sep=;\nYes, sir.;Jawohl.\n") == [("Yes, sir.", "Jawohl.")]


def test_a_lone_carriage_return_ends_no_row(read):
    assert read("a.csv", "en,de\na\rb,c\n") == [("a b", "c")]


@pytest.mark.parametrize("row", ['"Stop,Halt', '"Stop" he said,Halt'])
def test_a_stray_quote_is_refused_at_its_line(read, row):
    with pytest.raises(UserError, match=r"a.csv, line 4: .*quote"):
        read("a.csv", f'en,de\n"a\nb",c\n{row}\nGo,Los\n')


@pytest.mark.parametrize(("mark", "separator"), [("; ", ","), (" | ", ","), (", ", ";")])
def test_punctuation_in_every_row_is_not_the_separator(read, mark, separator):
    pairs = [(f"Home{mark}page {n}", f"Start{mark}Seite {n}") for n in range(3)]
    assert read("a.csv", "\n".join(map(separator.join, pairs))) == pairs
