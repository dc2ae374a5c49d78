"""What holds for every format."""

import gzip
import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from seq2rnn import UserError

AWKWARD = "“The”  DOG’s ﬁne\u00ad red\xa0book… costs $5 — see a.Dog 🐶"
DOCUMENTS = {
    "a.txt": "  - {}\r\n\r\n",
    "a.json": '{{"a":  "{}"}}',
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n{}\n",
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n{}",
    "a.html": "<p>{}<hr>&#9; <i>&#x31;</i>",
    "a.md": "* {}\n\n***\n",
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_backend_that_returns_its_input_gives_the_same_file(translated, model, name):
    text = DOCUMENTS[name].format(AWKWARD)
    assert translated(name, text, translator := model(str)) == text
    assert translator.backend.seen


@pytest.mark.parametrize("name", DOCUMENTS)
def test_glossary_memory_and_patterns_apply(translated, name):
    text = DOCUMENTS[name].format("The dog sees a cat. A red book.")
    options = {"glossary": {"dog": "can"}, "keep": "a cat", "memory": {"A red book.": "Un tomo."}}
    assert translated(name, text, **options) == DOCUMENTS[name].format("El can ve a cat. Un tomo.")


def test_scripts_and_icons_stay_in_a_catalogue_too(translated):
    text = '<i class="material-icons">book</i> {}<script>\n  a(dog); // the\n  a(cat);</script>'
    source, expected = text.format("A dog runs."), text.format("Un perro corre.")
    assert json.loads(translated("a.json", json.dumps([source]))) == [expected]
    xliff = (
        '<xliff version="1.2"><file><body><trans-unit id="1">'
        f"<source><![CDATA[{source}]]></source></trans-unit></body></file></xliff>"
    )
    assert ElementTree.fromstring(translated("a.xlf", xliff)).findtext(".//target") == expected


def test_a_memory_may_change_only_the_capitals(translated):
    assert translated("a.json", '["OK"]', memory={"OK": "Ok"}) == '["Ok"]'


def test_the_summary_counts_all_segments_and_a_repeat_is_translated_once(model, tmp_path):
    (tmp_path / "a.json").write_text('["A dog", "A dog", "the cat", "12"]')
    translator = model(lambda text: text.replace("cat", "gato gato gato gato"))
    summary = translator.translate_file(tmp_path / "a.json", tmp_path / "b.json")
    assert (summary.segments, summary.doubtful) == (3, 1)
    assert translator.backend.seen.count("A dog") == 1


def test_a_long_document_is_translated_in_order(translated, monkeypatch):
    monkeypatch.setattr("seq2rnn.inference.documents.CHUNK_SEGMENTS", 3)
    source, expected = ("".join(f"{x} {n}\n" for n in range(10)) for x in ("dog", "perro"))
    assert translated("a.txt", source) == expected


def test_the_format_and_the_encoding_can_be_named(translated):
    assert translated("a.html", '["dog é"]'.encode("cp1252"), format="json", encoding="cp1252") == (
        '["perro é"]'
    )


def test_a_compressed_document_is_read(model, tmp_path):
    (tmp_path / "a.JSON.gz").write_bytes(gzip.compress(b'{"dog": "dog"}'))
    model().translate_file(tmp_path / "a.JSON.gz", tmp_path / "b.json")
    assert (tmp_path / "b.json").read_text() == '{"dog": "perro"}'


@pytest.mark.parametrize(
    ("content", "destination", "options", "message"),
    [
        (b"[", "old.json", {}, "not JSON"),
        (b'["\xe9"]', "old.json", {}, "--encoding"),
        (b'["a"]', "a.json", {}, "also an input"),
        (b'["a"]', ".", {}, "is a folder"),
        (b'["a"]', "b.po", {}, "another format's ending"),
        (b'["a"]', "b.json", {"format": "pdf"}, "Unknown format 'pdf'. Choose one of text, po"),
        (b'["a"]', "b.json", {"beam": 0}, "beam"),
        (b'["a"]', "b.json", {"target_language": "fr"}, "no direction to 'fr'"),
        (b'["' + b"dog " * 30_000 + b'"]', "old.json", {}, "limit of 100,000 characters"),
        (b" " * 5_000_001, "old.json", {}, "limit of 5 MB"),
        (b"<p>" * 400_001, "old.json", {"format": "html"}, "limit of 400,000 tags"),
        (b"<a>" * 1_000_001, "old.json", {"format": "xliff"}, "limit of 1,000,000 tags"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_leaves_no_file(model, tmp_path, content, destination, options, message):
    files = {"a.json": content, "old.json": b""}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=message):
        model().translate_file(tmp_path / "a.json", tmp_path / destination, **options)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_too_many_segments_are_refused_before_any_is_translated(translate, model, monkeypatch):
    monkeypatch.setattr("seq2rnn.files.documents.translating.MAX_SEGMENTS", 2)
    with pytest.raises(UserError, match="limit of 2 segments"):
        translate("a.txt", "a\nb\nc", translator := model())
    assert not translator.backend.seen


def test_a_document_chooses_among_a_models_directions(translated, two_directions):
    catalogue = 'msgid ""\nmsgstr "Language: {}\\n"\n\nmsgid "dog"\nmsgid_plural "a"\nmsgstr[0] ""'
    assert "nplurals=3" in translated("a.po", catalogue.format("pl"), two_directions)
    assert "nplurals=2" in translated("a.po", catalogue.format("es"), two_directions)
    assert "Language: pl" in translated(
        "a.po", catalogue.format(""), two_directions, target_language="pl"
    )
    with pytest.raises(UserError, match="Choose a direction"):
        translated("a.po", catalogue.format(""), two_directions)
    with pytest.raises(UserError, match="into 'es', but the model translates en to pl"):
        translated("a.po", catalogue.format("es"), two_directions, target_language="pl")


def test_starting_the_command_imports_no_formats_library():
    code = "import sys, seq2rnn.cli; print(sorted({'markdown_it', 'numpy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_label_ends_alike_in_a_line_and_in_a_file(translated, model):
    translator = model(lambda text: "perro.")
    long = "the dog sees a cat"
    assert translator.translate(["dog", "dog:", long]) == ["perro", "perro:", "perro."]
    assert translated("a.txt", f"dog\ndog:\n{long}", translator) == "perro\nperro:\nperro"


def test_a_heading_gets_no_full_stop_from_a_model_that_always_writes_one(translated, model):
    translator = model(lambda text: text.removesuffix(".") + ".")
    text = "# The dog\n\nThe dog runs.\n"
    assert translated("a.md", text, translator) == text


@pytest.mark.parametrize(
    "text",
    [
        "The dog:",
        "The dog...",
        "The dog…",
        "The **dog**",
        "The `dog`",
        "The (dog)",
        "The *dog*.",
        "The *dog:*",
    ],
)
def test_a_label_keeps_its_ending_from_a_model_that_writes_a_full_stop(translated, model, text):
    translator = model(lambda text: text.replace("dog", "perro").rstrip(".:…") + ".")
    expected = text if "`" in text else text.replace("dog", "perro")
    assert translated("a.md", text, translator) == expected
