"""`seq2rnn translate` on documents, with the stand-in in place of a stored model."""

import gzip
import io
import json
import os
from pathlib import Path

import docx
import polib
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
        monkeypatch.setattr("seq2rnn.cli.options.inputs_of", lambda *_: {})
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


def test_a_link_from_another_file_still_finds_its_heading(command):
    Path("a.md").write_text("# A dog\n# A cat")
    Path("b.md").write_text("[A cat](a.md#a-cat)")
    assert command("a.md b.md --output-dir out")[0] == 0
    assert Path("out/a.md").read_text() == '# Un perro\n# <a id="a-cat"></a>Un gato'


@pytest.fixture
def pipe(monkeypatch):
    """Puts bytes into a pipe, which becomes standard input."""
    reading, writing = os.pipe()

    def fill(content):
        with open(writing, "wb") as file:  # noqa: PTH123
            file.write(content.encode() if isinstance(content, str) else content)

    with open(reading) as file:  # noqa: PTH123
        monkeypatch.setattr("sys.stdin", file)
        yield fill


def test_standard_output_gets_a_document_unless_lines_are_asked_for(command):
    assert command("a.json")[:2] == (0, DOCUMENT)
    assert command("a.json --format text") == (0, LINES, "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", JSON),
        ("a.json", '[{"the dog": "A cat"}]'.encode("utf-16")),
        ("a.json.gz", gzip.compress(JSON.encode())),
        ("a.po", '# The dog\n#, c-format\nmsgid "A cat"\nmsgstr ""\n'),
        ("a.xlf", '<?xml version="1.0"?>\n<xliff version="2.0"><file><unit id="a"><segment>'
         "<source>A cat</source></segment></unit></file></xliff>"),
        ("a.html", "<!DOCTYPE html>\n<script>\nthe dog\n</script>A cat"),
        ("a.html", "<div>\n<pre>\nthe dog\n</pre>A cat</div>"),
        ("a.srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nA cat\r\n"),
        ("a.vtt", "WEBVTT\n\nNOTE the dog\n\n00:01.000 --> 00:02.000\nA cat\n"),
    ],
    ids=range(9),
)  # fmt: skip
def test_a_document_from_a_pipe_gives_what_its_file_gives(command, pipe, name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    pipe(content)
    _, expected, _ = command(name)
    assert "Un gato" in expected and "perro" not in expected
    assert command("")[:2] == (0, expected)


def test_a_word_document_goes_from_a_pipe_to_a_pipe(command, pipe):
    document, data = docx.Document(), io.BytesIO()
    document.add_paragraph("A cat")
    document.save(data)
    pipe(data.getvalue())
    with Path("out").open("wb") as file:
        assert command(f"-o /dev/fd/{file.fileno()}")[0] == 0
    assert docx.Document("out").paragraphs[0].text == "Un gato"


def test_a_pipe_has_the_format_of_its_output(command, pipe):
    pipe("```\nthe dog\n```\nA cat\n")
    assert command("-o b.md")[0] == 0
    assert Path("b.md").read_text() == "```\nthe dog\n```\nUn gato\n"


@pytest.mark.parametrize("start", ["{name}", "[1]", "1\n", "#", "<b>1</b>", '["1" 2]'])
def test_plain_text_from_a_pipe_stays_lines(command, pipe, start):
    pipe(f"{start} A cat")
    assert command("") == (0, f"{start} Un gato\n", "")


def test_json_describes_the_lines_of_any_input_again_and_again(command, pipe):
    pipe("A cat\n")
    assert command("--json -o b.json")[0] == 0
    assert json.loads(Path("b.json").read_text())["translation"] == "Un gato"
    assert command("a.json --json -o b.json")[0] == 0
    records = map(json.loads, Path("b.json").read_text().splitlines())
    assert [record["translation"] for record in records] == LINES.splitlines()


def test_catalogues_are_filled_in_place_and_in_a_folder(command):
    approved = 'msgid "A dog"\nmsgstr "Un can"\n'
    Path("out").mkdir()
    Path("out/a.po").write_text(approved)
    Path("a.po").write_text('msgid "A dog"\nmsgstr ""\n\nmsgid "A cat"\nmsgstr ""\n')
    assert command("a.po --output-dir out")[0] == command("a.po -o a.po")[0] == 0
    for name, dog in (("out/a.po", "Un can"), ("a.po", "Un perro")):
        assert [entry.msgstr for entry in polib.pofile(name)] == [dog, "Un gato"]


@pytest.mark.parametrize(
    "arguments", ["a.txt", "a.json", "a.json --json", "b.po --format text", "b.po --json"]
)
def test_another_kind_of_output_never_replaces_a_catalogue(command, arguments):
    Path("a.txt").write_text("A cat")
    Path("b.po").write_text(approved := 'msgid "A dog"\nmsgstr "Un can"\n')
    assert command(f"{arguments} -o b.po")[0] == 2
    assert Path("b.po").read_text() == approved


def test_the_closing_count_shows_what_to_check(command, model):
    Path("a.html").write_text("<p>A dog<p>the <b>red</b> cat")
    looping = model(lambda text: text.replace("cat", "gato gato gato gato"))
    messages = command("a.html -o b.html", looping)[2]
    assert messages == "b.html: 2 segments translated, 1 to check (loop: 1): 'the red cat'.\n"


def test_the_closing_count_shows_what_was_skipped(command):
    Path("a.json").write_text('["A dog", "ltr"]')
    assert command("a.json -o b.json")[2].endswith(
        "0 to check. Skipped 1 text that may not be prose: 'ltr'.\n"
    )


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
        ("a.json --n-best 2 -o b.json", "leave out --n-best"),
        ("a.json a.json -o b.json", "give one file, or use --output-dir"),
        ("a.json -o b.srt", "Give a name that ends in .json"),
        ("a.json -o b.pdf", "Give a name that ends in .json"),
        ("a.json --attention b.html", "leave out --attention"),
        ("a.json -o a.json", "also an input"),
        ("b.json -o c.json", "b.json does not exist"),
    ],
)
def test_a_mistake_gives_one_line_and_no_file(command, tmp_path, arguments, message):
    status, output, messages = command(arguments)
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert message in messages
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]
