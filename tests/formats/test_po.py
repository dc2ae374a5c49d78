import pytest

from seq2rnn.errors import UserError
from seq2rnn.formats import po

CATALOGUE = r"""# A comment.
msgid ""
msgstr ""
"Language: de_DE\n"
"Content-Type: text/plain; charset=UTF-8\n"

#: main.c:1
msgctxt "menu"
msgid "Open "
"\"it\""
msgstr "Öffnen"

#, fuzzy, c-format
msgid "Close"
msgstr "Nah"

msgid "Untranslated"
msgstr ""

#~ msgid "Old"
#~ msgstr "Alt"

msgid "A file"
msgid_plural "Files"
msgstr[0] "Eine Datei"
msgstr[1] "Dateien"
#The end.
"""
PAIRS = [('Open "it"', "Öffnen"), ("A file", "Eine Datei"), ("Files", "Dateien")]


def test_only_translated_entries_are_pairs(read):
    assert read("a.po", CATALOGUE) == PAIRS


def test_the_header_tells_the_encoding(read):
    assert read("a.po", CATALOGUE.replace("UTF-8", "ISO-8859-1").encode("latin-1")) == PAIRS


def test_the_header_tells_the_direction(read):
    assert read("a.po", CATALOGUE, ("de", "en")) == [pair[::-1] for pair in PAIRS]
    with pytest.raises(UserError, match="language is 'de_DE'"):
        read("a.po", CATALOGUE, ("en", "fr"))
    assert read("a.po", CATALOGUE, ("en", "fr"), columns=("msgid", "msgstr")) == PAIRS


def test_a_variant_of_a_language_is_that_language(read):
    assert read("a.po", CATALOGUE.replace("de_DE", "sr@latin"), ("en", "sr")) == PAIRS


def test_a_unicode_line_separator_ends_no_line(read):
    assert read("a.po", 'msgid "a\u2028b"\nmsgstr "c"') == [("a b", "c")]


@pytest.mark.parametrize("line", ['msgstr "cut of', 'msgstr "a"b"', 'msgid "again"'])
def test_a_bad_line_is_named(read, line):
    with pytest.raises(UserError, match=r"a\.po, line 2: "):
        read("a.po", f'msgid "a"\n{line}')


def test_a_catalogue_has_a_limit(read, monkeypatch):
    monkeypatch.setattr(po, "MAX_CHARACTERS", 100)
    with pytest.raises(UserError, match="limit of 100 characters"):
        read("a.po", CATALOGUE)
