import pytest

from seq2rnn.errors import UserError
from seq2rnn.files.corpora import catalogues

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


def test_an_escape_that_is_not_utf8_is_refused(read):
    with pytest.raises(UserError, match=r"line 2: an escape .* msgconv"):
        read("a.po", 'msgid "Door"\nmsgstr "T\\374r"')


@pytest.mark.parametrize("language", ["ar", "arb", "ar_EG.UTF-8"])
def test_a_header_without_plural_forms_has_those_of_its_language(read, language):
    forms = "".join(f'msgstr[{n}] "form {n}"\n' for n in range(6))
    content = f'msgid ""\nmsgstr "Language: {language}\\n"\nmsgid "one"\nmsgid_plural "many"\n'
    assert read("a.po", content + forms, ("en", "ar"))[0] == ("one", "form 1")


def test_the_header_tells_the_direction(read):
    assert read("a.po", CATALOGUE, ("de", "en")) == [pair[::-1] for pair in PAIRS]
    with pytest.raises(UserError, match="language is 'de_DE'"):
        read("a.po", CATALOGUE, ("en", "fr"))
    assert read("a.po", CATALOGUE, ("en", "fr"), columns=("msgid", "msgstr")) == PAIRS


def test_a_variant_of_a_language_is_that_language(read):
    assert read("a.po", CATALOGUE.replace("de_DE", "sr@latin"), ("en", "sr")) == PAIRS


def test_a_unicode_line_separator_ends_no_line(read):
    assert read("a.po", 'msgid "a\u2028b"\nmsgstr "c"') == [("a\u2028b", "c")]


@pytest.mark.parametrize(
    "line", ['msgstr "cut of', 'msgstr "a"b"', 'msgstr "b" msgid "c" msgid "d"']
)
def test_a_bad_line_is_named(read, line):
    with pytest.raises(UserError, match=r"a\.po, line 2: "):
        read("a.po", f'msgid "a"\n{line}')


def test_a_catalogue_has_a_limit(read, monkeypatch):
    monkeypatch.setattr(catalogues, "MAX_MEGABYTES", 0)
    with pytest.raises(UserError, match="limit of 0 MB"):
        read("a.po", CATALOGUE)


@pytest.mark.parametrize(
    ("rule", "forms", "pairs"),
    [
        ("n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : 3", ["none", "one", "two", "%d many"], [1, 3]),
        ("0", ["%d all"], [0]),
        ("n%10==1 ? 0 : 1", ["%d like one", "%d many"], [1]),
    ],
)
def test_plural_forms_are_matched_by_the_header(read, rule, forms, pairs):
    header = f'msgid ""\nmsgstr "Plural-Forms: nplurals={len(forms)}; plural={rule};"\n'
    strings = "".join(f'msgstr[{n}] "{text}"\n' for n, text in enumerate(forms))
    found = read("a.po", f'{header}\nmsgid "One file"\nmsgid_plural "%d files"\n{strings}')
    assert found == [("%d files" if "%d" in forms[n] else "One file", forms[n]) for n in pairs]


def test_all_of_gettexts_syntax_is_read_and_credits_are_no_pair(read):
    content = r"""domain "app"
msgid
"Do" "or"
msgstr "T\303\274r\x21"

msgid "translator-credits"
msgstr "Someone"
"""
    [pair] = read("a.po", content)
    assert (pair, pair.line) == (("Door", "Tür!"), 2)
