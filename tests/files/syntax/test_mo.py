"""The catalogues are compiled by gettext's own program."""

import random
import struct

import pytest

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.folders import read_files
from seq2rnn.files.corpora.parts import read_pairs
from seq2rnn.files.loaded import LoadedFile
from seq2rnn.files.syntax import mo
from seq2rnn.inference.resources import read_glossary, read_memory
from seq2rnn.text.profile import TextProfile

MESSAGES = """
msgctxt "menu"
msgid "~Open"
msgstr "Ö~ffnen"

msgid "translator-credits"
msgstr "Ann"

msgctxt "count"
msgid "A file"
msgid_plural "Files"
msgstr[0] "Eine Datei"
msgstr[1] "Dateien"
"""
PAIRS = [("A file", "Eine Datei"), ("Files", "Dateien"), ("Open", "Öffnen")]


@pytest.fixture
def compiled(tmp_path, program):
    def make(name, messages=MESSAGES, language="de", charset="UTF-8", order="little"):
        fields = f"Language: {language}\\nContent-Type: text/plain; charset={charset}\\n"
        source, path = tmp_path / "source", tmp_path / name
        source.write_bytes(f'msgid ""\nmsgstr "{fields}"\n{messages}'.encode(charset))
        path.parent.mkdir(parents=True, exist_ok=True)
        program("msgfmt", f"--endianness={order}", "-o", path, source)
        return path

    return make


def read(path, languages=("en", "de")):
    return sorted(read_files(Part(path=str(path)), languages, read_pairs, parallel=True))


@pytest.mark.parametrize("order", ["little", "big"])
@pytest.mark.parametrize("charset", ["UTF-8", "ISO-8859-1"])
def test_contexts_plurals_and_keys(compiled, order, charset):
    assert read(compiled("a.mo", order=order, charset=charset)) == PAIRS


def test_a_character_whose_second_byte_is_a_backslash(compiled):
    path = compiled("a.gmo", 'msgid "_View"\nmsgstr "表示(_V)"\n', "ja", "SHIFT_JIS")
    assert read(path, ("ja", "en")) == [("表示", "View")]


def test_a_folder_gives_the_catalogues_of_its_language_that_have_no_po_file(compiled, tmp_path):
    compiled("locale/de/LC_MESSAGES/a.mo", language="")
    compiled("locale/fr/LC_MESSAGES/a.mo", 'msgid "Yes"\nmsgstr "Oui"\n', "fr")
    old = compiled("locale/de/LC_MESSAGES/b.mo", 'msgid "Yes"\nmsgstr "Jawohl"\n')
    old.with_suffix(".po").write_text('msgid "Yes"\nmsgstr "Ja"\n')
    assert read(tmp_path / "locale") == [*PAIRS, ("Yes", "Ja")]
    assert ("Öffnen", "Open") in read(tmp_path / "locale", ("de", "en"))


def test_a_memory_and_a_glossary_have_a_message_with_and_without_its_key(compiled):
    others = 'msgid "_Close"\nmsgstr "_Zu"\nmsgid "Close"\nmsgstr "Nah"\n'
    folder = compiled("de/a.mo", MESSAGES + others).parent
    profile = TextProfile(source_language="en", target_language="de", literals=["numbers"])
    found = map(read_memory(folder, profile).look_up, ["~Open", "Open", "_Close", "Close"])
    assert list(found) == ["Ö~ffnen", "Öffnen", "_Zu", "Nah"]
    terms = read_glossary(folder, profile).find("Open it", lambda _: True)
    assert [term.span.text for term in terms] == ["Öffnen"]


def test_a_file_that_is_cut_off_anywhere_is_refused(compiled):
    data = compiled("a.mo").read_bytes()
    for size in range(len(data)):
        with pytest.raises(UserError, match=r"a\.mo is cut off or damaged"):
            list(mo.entries(LoadedFile("a.mo", data[:size])))


def test_any_changed_byte_gives_pairs_or_a_clear_error(compiled):
    path, draw, refused = compiled("a.mo"), random.Random(0), 0
    data = path.read_bytes()
    for place in range(len(data)):
        path.write_bytes(data[:place] + draw.randbytes(1) + data[place + 1 :])
        try:
            read(path)
        except UserError as error:
            assert "a.mo" in str(error)
            refused += 1
    assert refused > len(data) / 4


def test_entries_cannot_multiply_one_long_string():
    count, size = 1000, 10_000
    header = struct.pack("<5I", 0x950412DE, 0, count, 20, 20)
    data = header + struct.pack("<2I", size, 20 + 8 * count) * count + b"a" * size + b"\0"
    with pytest.raises(UserError, match="damaged"):
        list(mo.entries(LoadedFile("a.mo", data)))
