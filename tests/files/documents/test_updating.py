"""An output that holds translations already."""

import gzip
import json

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2rnn import UserError
from seq2rnn.files.documents.registry import NAMED
from seq2rnn.files.documents.units import Languages
from seq2rnn.files.documents.updating import check_holds_no_work
from seq2rnn.files.loaded import LoadedFile

HEADER = 'msgid ""\nmsgstr ""\n"Language: es\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
REVISED = '\n# Ana chose this.\nmsgid "A dog"\nmsgstr "Un "\n"can"\n'
TEMPLATE = 'msgid "A dog"\nmsgstr ""\n\n#: a.c:2\nmsgctxt "pet"\nmsgid "A cat"\nmsgstr ""\n'
XLIFFS = {
    '<xliff version="1.2"><file original="a"><body>{}</body></file></xliff>': (
        '<trans-unit id="{}"><source>{}</source>{}</trans-unit>'
    ),
    '<xliff version="2.0"><file id="a">{}</file></xliff>': (
        '<unit id="{}"><segment><source>{}</source>{}</segment></unit>'
    ),
}


@pytest.fixture
def updated(model, tmp_path):
    """Translates a source onto an old output, twice, and returns what that then holds."""

    def run(ending, source, old, **options):
        paths = [tmp_path / f"{name}.{ending}" for name in ("source", "old")]
        for path, text in zip(paths, (source, old), strict=True):
            path.write_bytes(text.encode())
        try:
            model().translate_file(*paths, **options)
        except UserError:
            assert paths[1].read_bytes() == old.encode()
            raise
        first = paths[1].read_bytes()
        model().translate_file(*paths, **options)
        assert paths[1].read_bytes() == first
        return first.decode()

    return run


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_catalogue_keeps_all_it_has_and_gains_the_rest(updated, program, tmp_path, line_end):
    others = '\n#, fuzzy\nmsgid "A book"\nmsgstr "Un tomo"\n\n#~ msgid "A"\n#~ msgstr "Una"\n'
    old = HEADER + REVISED + others
    new = '\n#: a.c:2\n#, fuzzy\n#| msgid "A dog"\nmsgctxt "pet"\nmsgid "A cat"\nmsgstr "Un gato"\n'
    result = updated("po", TEMPLATE, old.replace("\n", line_end), memory={"A dog": "Un chucho"})
    assert result == (old + new).replace("\n", line_end)
    program("msgfmt", "--use-fuzzy", "-o", tmp_path / "a.mo", tmp_path / "old.po")


@pytest.mark.parametrize("flag", ["", "#, fuzzy\n"])
def test_an_empty_entry_takes_the_sources_translation_and_its_state(updated, flag):
    result = updated("po", f'{flag}msgid "A dog"\nmsgstr "Un can"', f"{HEADER}\n{TEMPLATE}")
    entries = [(entry.msgstr, entry.fuzzy) for entry in polib.pofile(result)]
    assert entries == [("Un can", bool(flag)), ("Un gato", True)]


def test_a_catalogue_is_filled_in_place(model, tmp_path):
    (path := tmp_path / "es.po").write_text(f'{HEADER}{REVISED}\nmsgid "A cat"\nmsgstr ""\n')
    assert model().translate_file(path, path).segments == 1
    assert path.read_text() == f'{HEADER}{REVISED}\n#, fuzzy\nmsgid "A cat"\nmsgstr "Un gato"\n'


@pytest.mark.parametrize(("file", "unit"), XLIFFS.items(), ids=["1.2", "2"])
def test_xliff_keeps_its_translated_units(updated, file, unit):
    kept = unit.format(1, "A dog", "<target>Un can</target>")
    kept += unit.format(9, "A park", "<target>Un prado</target>")
    units = [unit.format(n, text, "") for n, text in enumerate(["A book", "A dog", "A cat"])]
    hidden = f'<group translate="no">{unit.format(3, "red", "")}</group>'
    old = file.format(kept + unit.format(0, "A red book", ""))
    result = updated("xlf", file.format("".join(units) + hidden), old)
    assert kept in result
    targets = [part.rpartition(">")[2] for part in result.split("</target>")[:-1]]
    assert targets == ["Un can", "Un prado", "Un libro", "Un gato"]
    with pytest.raises(UserError, match="its unit '1' is the translation of another text"):
        updated("xlf", file.format(unit.format(1, "A cat", "")), old)


def test_json_keeps_its_values_and_its_layout(updated):
    source = '{\n  "a": "A dog",\n  "b": {"c": "A cat", "d": "A book"},\n  "e": "red"\n}'
    old = '{\n  "b": {"d": ""},\n  "a": "A can",\n  "a_few": 1.50\n}\n'
    assert updated("json", source, old) == (
        '{\n  "b": {"d": "Un libro","c": "Un gato"},\n  "a": "A can",\n  "a_few": 1.50,\n'
        '  "e": "rojo"\n}\n'
    )


def test_a_copy_of_the_source_holds_no_translations(updated):
    assert updated("json", '{"a": "A dog"}', '{"a":"A dog"}') == '{"a": "Un perro"}'


def test_notes_that_equal_their_sources_do_not_make_a_file_a_copy(updated):
    def messages(*texts):
        return json.dumps([{"message": text, "description": "A note"} for text in texts])

    old = messages("Un can", "Un minino", "park")
    assert updated("json", messages("A dog", "A cat", "park"), old) == old


TREES = st.recursive(
    st.sampled_from(["a", 'b",}']),
    lambda inner: st.dictionaries(st.sampled_from(["x", "y,", ":"]), inner, min_size=1),
    max_leaves=6,
)


@settings(deadline=None, max_examples=60)
@given(TREES, TREES, st.sampled_from([None, 1]))
def test_updating_json_is_merging_with_the_old_values_winning(old, new, indent):
    def merged(old, new):
        if isinstance(new, str):
            return old
        if isinstance(old, str):
            raise UserError
        return new | old | {key: merged(old[key], new[key]) for key in old.keys() & new.keys()}

    old, new = {"root": old}, {"root": new}
    sources = [LoadedFile("a", json.dumps(tree, indent=indent).encode()) for tree in (old, new)]
    try:
        expected = merged(old, new)
    except UserError:
        with pytest.raises(UserError):
            NAMED["json"].update(*sources)
    else:
        assert json.loads(NAMED["json"].update(*sources).write(Languages())) == expected


@pytest.mark.parametrize(
    ("ending", "source", "old", "message"),
    [
        ("po", TEMPLATE, f"{HEADER}<<<<<<< HEAD{REVISED}", "would be lost"),
        ("po", TEMPLATE, HEADER.replace("es", "fr") + REVISED, "into 'fr'"),
        ("po", TEMPLATE, f'{HEADER}\n#~ msgid "A dog"\n#~ msgstr "Un can"\n', "msgmerge"),
        ("json", '{"a": "A dog"}', '{"a": "Un can",}', "would be lost"),
        ("json", '{"a": ["A cat", "A dog"]}', '{"a": ["Un can"]}', "items at '/a'"),
        ("json", '{"en": {"a": "A dog"}}', '{"es": {"a": "Un can"}}', "do not match"),
        ("arb", '{"a": "A dog"}', '{"@@locale": "fr", "a": "Un chien"}', "into 'fr'"),
    ],
    ids=range(7),
)
def test_what_cannot_be_updated_without_loss_is_refused(updated, ending, source, old, message):
    with pytest.raises(UserError, match=message):
        updated(ending, source, old)


@pytest.mark.parametrize(("name", "source"), [("a.po", TEMPLATE), ("a.json", '{"a": "A dog"}')])
def test_a_draft_is_made_again_until_someone_revises_it(translate, translated, name, source):
    path = translate(name, source)
    assert "Un can" in translated(name, source, glossary={"dog": "can"})
    path.write_text(revised := path.read_text().replace("Un can", "Un chucho"))
    assert translated(name, source) == translated(name, source) == revised


def test_translations_that_came_from_the_source_are_no_draft(translate, translated):
    translate("a.po", HEADER + REVISED)
    assert REVISED in translated("a.po", TEMPLATE)


def test_python_refuses_the_glossary_and_a_write_protected_file(model, tmp_path):
    (source := tmp_path / "a.txt").write_text("A dog")
    (terms := tmp_path / "terms.txt").write_text("dog\tcan\n")
    with pytest.raises(UserError, match="also the glossary"):
        model().translate_file(source, terms, glossary=terms)
    terms.chmod(0o444)
    with pytest.raises(UserError, match="write-protected"):
        model().translate_file(source, terms)


def test_a_template_that_was_filled_in_place_keeps_its_comments(model, tmp_path):
    template, catalogue = tmp_path / "a.pot", tmp_path / "es.po"
    template.write_text(TEMPLATE)
    catalogue.write_text(f"# Ask Ana.\n{TEMPLATE}")
    for source in (catalogue, template):
        model().translate_file(source, catalogue)
    assert "# Ask Ana." in catalogue.read_text()


def test_a_message_that_has_gained_a_plural_is_not_passed_over(updated):
    plural = 'msgid "A dog"\nmsgid_plural "Dogs"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    with pytest.raises(UserError, match=r"other plural forms.*msgmerge"):
        updated("po", plural, HEADER + REVISED)


def test_a_note_on_a_unit_whose_source_has_changed_is_not_lost(updated):
    frame, unit = next(iter(XLIFFS.items()))
    old = frame.format(unit.format(1, "A dog", "<note>Ask Ana.</note>"))
    with pytest.raises(UserError, match="has a note"):
        updated("xlf", frame.format(unit.format(1, "A cat", "")), old)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["A dog", "A cat", "Mi libro"], ["Un perro", "Un gato", "Mi libro"]),
        (["A dog", "Mi gato", "Mi libro"], ["A dog", "Mi gato", "Mi libro"]),
    ],
)
def test_json_that_is_mostly_a_copy_of_its_source_is_translated(updated, old, new):
    source = json.dumps(["A dog", "A cat", "A book"])
    assert json.loads(updated("json", source, json.dumps(old))) == new


@pytest.mark.parametrize(
    ("name", "content"),
    [("es.json", b'{"a": "A mano",}'), ("es.po.gz", gzip.compress(REVISED.encode()))],
    ids=["damaged", "compressed"],
)
@pytest.mark.parametrize("source", ["a.txt", "a.pot"])
def test_a_damaged_or_compressed_catalogue_is_not_replaced(model, tmp_path, name, content, source):
    (tmp_path / source).write_text(TEMPLATE)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError):
        model().translate_file(tmp_path / source, tmp_path / name)
    assert (tmp_path / name).read_bytes() == content


def test_the_results_of_an_earlier_command_are_no_catalogue(tmp_path):
    (tmp_path / "results.json").write_text('{"source": "A dog", "translation": "Un perro"}\n')
    check_holds_no_work(tmp_path / "results.json")
    (tmp_path / "results.json").write_text('{"source": "Fuente", "target": "Destino"}\n')
    with pytest.raises(UserError, match="would be lost"):
        check_holds_no_work(tmp_path / "results.json")
