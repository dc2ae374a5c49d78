import datetime
import io
import zipfile

import openpyxl
import pytest

from seq2rnn.errors import UserError
from seq2rnn.files import compression
from seq2rnn.files.corpora.tables import xlsx

HEADER, PAIR = ("English ", "deu"), ("A dog.", "Ein\nHund.")


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title, 0)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def edited(content, old, new):
    """The workbook with a change to its XML, as another program might have written it."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as before, zipfile.ZipFile(result, "w") as after:
        assert any(old in before.read(name) for name in before.namelist())
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new), zipfile.ZIP_DEFLATED)
    return result.getvalue()


def test_a_title_empty_rows_and_an_index_are_skipped(read):
    rows = [["My corpus"], [], [None, *HEADER], [1, *PAIR, "A note."], [], [2, "Alone."]]
    assert read("a.xlsx", workbook(pairs=rows)) == [PAIR, ("Alone.", "")]


def test_cells_are_the_text_that_was_typed(read):
    rows = [HEADER, ("NA", "null"), ("007", "=1+1"), (12, 1.5), (True, datetime.date(2020, 3, 1))]
    assert read("a.xlsx", workbook(pairs=rows)) == [
        *rows[1:3],
        ("12", "1.5"),
        ("TRUE", "2020-03-01"),
    ]


def test_a_formula_gives_its_result_if_that_is_text(read):
    content = workbook(pairs=[HEADER, PAIR, ("dog", "=C3")])
    content = edited(content, b'"B3"><f>C3</f><v></v>', b'"B3" t="str"><f>C3</f><v>Hund</v>')
    assert read("a.xlsx", content) == [PAIR, ("dog", "Hund")]


def test_rows_past_the_declared_size_are_read(read):
    content = edited(workbook(pairs=[HEADER, PAIR, PAIR]), b'"A1:B3"', b'"A1:A1"')
    assert read("a.xlsx", content) == [PAIR, PAIR]


def test_of_several_sheets_those_with_a_header_are_read(read, printed):
    content = workbook(one=[HEADER, PAIR], notes=[("By", "me")], two=[HEADER[::-1], PAIR[::-1]])
    assert read("a.xlsx", content) == [PAIR, PAIR]
    assert "skipped 'notes'" in printed.readouterr().err
    with pytest.raises(UserError, match="'two', 'one'"):
        read("a.xlsx", workbook(one=[PAIR], two=[PAIR]))


@pytest.mark.parametrize("damage", [lambda b: b[:-99], lambda b: edited(b, b"</row>", b"</wor>")])
def test_a_damaged_workbook_says_so(read, damage):
    with pytest.raises(UserError, match=r"cut.off or damaged"):
        read("a.xlsx", damage(workbook(pairs=[HEADER, PAIR])))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"<worksheet", b'<!DOCTYPE w [<!ENTITY e "ha">]><worksheet', "entity 'e' is refused"),
        (b"A dog.", b"x" * 5_000_000, "expands past the limit"),
        (b'<row r="2"', b'<row r="9999999999"', "limit of 1,000 rows"),
    ],
    ids=["entities", "expansion", "rows"],
)
def test_limits(read, monkeypatch, old, new, message):
    monkeypatch.setattr(compression, "ALLOWANCE_BYTES", 1_000_000)
    monkeypatch.setattr(xlsx, "MAX_ROWS", 1000)
    with pytest.raises(UserError, match=message):
        read("a.xlsx", edited(workbook(pairs=[HEADER, PAIR]), old, new))


def test_an_error_is_blank_whether_typed_or_computed(read):
    content = workbook(one=[HEADER, ("a", "#N/A"), ("b", "=1/0"), PAIR])
    content = edited(content, b'<c r="B3"><f>1/0</f>', b'<c r="B3" t="e"><f>1/0</f><v>#DIV/0!</v>')
    assert read("a.xlsx", content) == [("a", ""), ("b", ""), PAIR]


def test_a_strict_workbook_is_explained(read):
    usual = b"schemas.openxmlformats.org/officeDocument/2006/relationships"
    content = edited(workbook(one=[HEADER, PAIR]), b'r:id="', b'xmlns:s="urn:strict" s:id="')
    with pytest.raises(UserError, match="Strict Open XML"):
        read("a.xlsx", edited(content, usual, b"purl.oclc.org/ooxml/officeDocument/relationships"))
