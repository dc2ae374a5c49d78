import pytest

from seq2rnn.config.schema import Part
from seq2rnn.corpus.reading.parts import open_part
from seq2rnn.errors import UserError
from seq2rnn.tasks.translation import TranslationTask


def catalogue(language, text):
    return f'msgid ""\nmsgstr "Language: {language}\\n"\n\nmsgid "Yes"\nmsgstr "{text}"\n'


FILES = {
    "locale/de/LC_MESSAGES/b.po": catalogue("de", "Jawohl"),
    "locale/de/LC_MESSAGES/a.po": catalogue("", "Ja"),
    "locale/de_CH/LC_MESSAGES/a.po": catalogue("de_CH", "Jo"),
    "locale/en/LC_MESSAGES/a.po": catalogue("en", "Yes"),
    "locale/fr/LC_MESSAGES/a.po": catalogue("", "Oui"),
    "locale/zh_CN.po": catalogue("zh_CN", "对"),
    "locale/zh_TW.po": catalogue("zh_TW", "對"),
    "all/a.jsonl": '{"en": "one", "fr": "un"}',
    "all/b.csv": "de,en\nzwei,two",
    "all/c.csv": "en,fr\nthree,trois",
    "all/d/book.en": "four\n\n",
    "all/d/book.de": "vier\nleer\n",
    "all/d/book.fr": "quatre\n\n",
    "all/README.txt": "Read me",
    "all/.hidden.tsv": "a\tb",
    "all/logo.png": "PNG",
    "xml/pom.xml": "<project/>",
    "xml/memory.xml": '<tmx><tu><tuv lang="en"><seg>five</seg></tuv>'
    '<tuv lang="de"><seg>fünf</seg></tuv></tu></tmx>',
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, "utf-8")
    return lambda languages=("en", "de"), **part: list(
        open_part(Part(**part), languages, TranslationTask.corpus_kind)
    )


@pytest.mark.parametrize("path", ["locale", "locale/**/*.po"])
def test_only_the_catalogues_of_the_language_are_read_in_order(read, path, printed):
    assert read(path=path) == [("Yes", "Ja"), ("Yes", "Jawohl")]
    assert "5 of 7 files are passed over" in printed.readouterr().err
    assert read(("de-CH", "en"), path=path) == [("Jo", "Yes")]
    with pytest.raises(UserError, match="'zh_CN', 'zh_TW', whose scripts differ"):
        read(("en", "zh"), path=path)


def test_a_catalogue_in_the_folder_of_the_language_may_state_a_region(read, tmp_path):
    (tmp_path / "locale/de/LC_MESSAGES/c.po").write_text(catalogue("de_DE", "Doch"), "utf-8")
    assert [target for _, target in read(path="locale")] == ["Ja", "Jawohl", "Doch"]


def test_a_folder_may_mix_formats_and_each_pair_knows_its_file(read, printed):
    pairs = read(path="all")
    assert pairs == [("two", "zwei"), ("four", "vier"), ("", "leer")]
    assert (pairs[0].file, pairs[0].line) == ("all/b.csv", 2)
    assert "4 of 7 files are passed over" in printed.readouterr().err


def test_two_patterns_are_paired(read):
    assert read(source="all/*/*.en", target="all/*/*.de")[0] == ("four", "vier")
    with pytest.raises(UserError, match=r"has 1 files, but .* has 2"):
        read(source="all/*/*.en", target="all/*.csv")
    with pytest.raises(UserError, match="no file of text"):
        read(path="all/*.tmx")


def test_in_a_folder_an_xml_file_counts_if_it_is_a_corpus(read, tmp_path):
    assert read(path="xml") == [("five", "fünf")]
    for name in ("memory.xml", "old.XML"):
        (tmp_path / "xml" / name).write_text(FILES["xml/memory.xml"], "cp1252")
    assert read(path="xml", encoding="cp1252") == [("five", "fünf")] * 2
    with pytest.raises(UserError, match=r"memory\.xml, line 1"):
        read(path="xml")


def test_two_translations_of_the_same_messages_are_not_taken_for_a_pair(read):
    with pytest.raises(UserError, match="seem to be in a third language"):
        read(("de", "fr"), path="locale")
