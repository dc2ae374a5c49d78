"""`seq2rnn translate` on documents, with the stand-in in place of a stored model."""

import json
from pathlib import Path

import pytest

from seq2rnn import cli

JSON, LINES = '{\n"the dog": "A cat"}', '{\n"el perro": "Un gato"}\n'
DOCUMENT = '{\n"the dog": "Un gato"}'


@pytest.fixture
def command(model, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.json").write_text(JSON)

    def run(arguments, translator=None):
        translator = translator or model()
        monkeypatch.setattr("seq2rnn.cli.options.metadata_of", lambda _: translator.spec.metadata)
        monkeypatch.setattr("seq2rnn.cli.options.Runtime.load", lambda *_: translator)
        return cli.run(["translate", "model", *arguments.split()]), *capsys.readouterr()

    return run


def test_the_ending_chooses_the_format(command):
    assert command("a.json -o b.json") == (0, "", "b.json: 1 segment translated, 0 to check.\n")
    assert Path("b.json").read_text() == DOCUMENT


def test_each_file_for_a_folder_has_its_own_format(command):
    Path("a.en").write_text(JSON)
    Path("a.md").write_text("`A dog` runs")
    Path("terms.tsv").write_text("runs\tanda\n")
    assert command("a.json a.en a.md --output-dir out --glossary terms.tsv")[0] == 0
    results = {path.name: path.read_text() for path in Path("out").iterdir()}
    assert results == {"a.json": DOCUMENT, "a.en": LINES, "a.md": "`A dog` anda"}


def test_standard_output_gets_lines_unless_a_format_is_named(command):
    status, output, messages = command("a.json")
    assert (status, output) == (0, LINES)
    assert "a.json is read as lines of text" in messages
    assert "--format json" in messages
    assert command("a.json --format json")[:2] == (0, DOCUMENT)
    assert command("a.json --format text") == (0, LINES, "")


def test_what_only_lines_can_have_still_gives_lines(command):
    assert "leave out --json" in command("a.json --json -o b.json")[2]
    records = map(json.loads, Path("b.json").read_text().splitlines())
    assert [record["translation"] for record in records] == LINES.splitlines()
    assert "--output-dir" in command("a.json a.json -o b.json")[2]
    assert Path("b.json").read_text() == LINES * 2


def test_the_closing_count_shows_what_to_check(command, model):
    Path("a.html").write_text("<p>A dog<p>the <b>red</b> cat")
    looping = model(lambda text: text.replace("cat", "gato gato gato gato"))
    messages = command("a.html -o b.html", looping)[2]
    assert messages == "b.html: 2 segments translated, 1 to check (loop: 1): 'the red cat'.\n"


def test_each_document_goes_in_its_own_direction(command, two_directions):
    for code in ("es", "pl"):
        header = f'msgid ""\nmsgstr "Language: {code}\\n"\n'
        Path(f"{code}.po").write_text(f'{header}msgid "a"\nmsgid_plural "b"\nmsgstr[0] ""')
    assert command("es.po pl.po --output-dir out", two_directions)[0] == 0
    assert [Path(f"out/{x}.po").read_text().count("msgstr[") for x in ("es", "pl")] == [2, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.json --format po -o b.po", "a.json, line 1: '{' is not gettext PO"),
        ("a.json --format json --n-best 2 -o b.json", "leave out --n-best"),
        ("a.json a.json --format json -o b.json", "give one file, or use --output-dir"),
        ("a.json -o b.srt", "Give a name that ends in .json"),
        ("a.json -o a.json", "also an input"),
        ("b.json -o c.json", "b.json does not exist"),
    ],
)
def test_a_mistake_gives_one_line_and_no_file(command, tmp_path, arguments, message):
    status, output, messages = command(arguments)
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert message in messages
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]
