"""Which files are plain text, and which are in a format that is not read."""

import io
import zipfile

import openpyxl
import pytest

from seq2rnn import UserError
from seq2rnn.files.lines import read_lines


def workbook():
    openpyxl.Workbook().save(data := io.BytesIO())
    return data.getvalue()


def package(kind):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", f"application/{kind}")
        archive.writestr("content.xml", "<p>A dog</p>")
    return data.getvalue()


CONTAINERS = {
    "XLSX": workbook(),
    "ODT": package("vnd.oasis.opendocument.text"),
    "EPUB": package("epub+zip"),
    "PDF": b"%PDF-1.7\n%\xe2\xe3\n",
    "RTF": b"{\\rtf1 A dog}",
    "MO": b"\xde\x12\x04\x95\0\0\0\0",
}


@pytest.mark.parametrize("ending", ["yaml", "YML", "properties", "xml", "csv", "strings", "py"])
def test_keys_and_syntax_are_translated_only_when_lines_are_asked_for(translated, ending):
    with pytest.raises(UserError, match=rf"format {ending.upper()},.* \.xlf.* --format text"):
        translated(f"a.{ending}", "A dog")
    assert translated(f"a.{ending}", "A dog", format="text") == "Un perro"


@pytest.mark.parametrize("text", ['<?xml version="1.0"?><TS/>', "<TS>\n  <context/>\n</TS>"])
def test_xml_is_known_under_the_ending_of_a_language(translated, text):
    with pytest.raises(UserError, match="format XML"):
        translated("a.ts", text)


@pytest.mark.parametrize("name", ["a", "a.en", "a.src", "a.pl", "a.cs", "a.hbs", "a.s", "a.doc"])
def test_plain_text_may_have_any_other_ending(translated, name):
    assert translated(name, "BM, a dog") == "BM, un perro"


@pytest.mark.parametrize("kind", CONTAINERS)
def test_a_file_that_has_no_lines_is_named_whatever_its_ending(translate, tmp_path, kind):
    for name in (f"a.{kind.lower()}", "a", "a.txt", "a.po"):
        with pytest.raises(UserError, match=f"format {kind},.*XLIFF") as error:
            translate(name, CONTAINERS[kind])
        assert "--format" not in str(error.value)
    with pytest.raises(UserError, match=f"format {kind},"):
        list(read_lines(tmp_path / "a"))


@pytest.mark.parametrize("name", ["a.bak", "a.old", "a.tmp"])
def test_a_copy_of_a_document_is_known_by_its_start(translated, name):
    assert translated(name, '{"dog": "A dog"}') == '{"dog": "Un perro"}'


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("# Pets\nen:\n  dog: A dog\n", "YAML"),
        ("dog: A dog\ncat: A cat\n", "YAML"),
        ("pet.dog=A dog\n", "PROPERTIES"),
    ],
)
def test_keys_are_known_without_an_ending(translated, text, kind):
    with pytest.raises(UserError, match=f"format {kind}"):
        translated("a", text)
    assert translated("a", "Ana: A dog\nBo: A cat\n").endswith("Un gato\n")
