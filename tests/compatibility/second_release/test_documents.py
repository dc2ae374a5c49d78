"""Each document format is translated under its name and its endings, and keeps its syntax."""

from pathlib import Path
from xml.etree import ElementTree

import docx
import polib
import pytest

ENGLISH, GERMAN = "The dog sees a ball.", "Der Hund sieht einen Ball."
APPROVED = "Die Mieze rennt."
TEMPLATES = {
    "json": '{\n  "@note": "The cat runs.",\n  "menu": {"title": "TEXT", "size": 3}\n}\n',
    "srt": "1\n00:00:01,000 --> 00:00:03,000\n<i>TEXT</i>\n",
    "vtt": "WEBVTT\n\nNOTE The cat runs.\n\n00:01.000 --> 00:03.000 align:start\n<v Ann>TEXT\n",
    "html": '<html lang="LANGUAGE"><head><meta charset="utf-8"/></head><body>\n'
    '<p>TEXT</p><img src="a.png" alt="TEXT"/><p translate="no">The cat runs.</p></body></html>\n',
    "markdown": "---\nid: The cat runs.\n---\n\n- **TEXT**\n\n```\nThe cat runs.\n```\n",
    "text": "TEXT\n\n  - TEXT\n",
}
ENDINGS = {
    "json": "json",
    "arb": "json",
    "srt": "srt",
    "vtt": "vtt",
    "html": "html",
    "htm": "html",
    "xhtml": "html",
    "md": "markdown",
    "markdown": "markdown",
    "txt": "text",
}
PO = f"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"

msgid "{ENGLISH}"
msgstr ""

msgid "The cat runs."
msgstr "{APPROVED}"
"""
XLIFF_1 = f"""<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" datatype="plaintext" source-language="en" target-language="de"><body>
<trans-unit id="1"><source>{ENGLISH}</source></trans-unit>
<trans-unit id="2"><source>The cat runs.</source><target>{APPROVED}</target></trans-unit>
</body></file></xliff>"""
XLIFF_2 = f"""<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en">
<file id="a"><unit id="1"><segment><source>{ENGLISH}</source></segment></unit></file></xliff>"""


def english(name):
    return TEMPLATES[name].replace("TEXT", ENGLISH).replace("LANGUAGE", "en")


def german(name):
    return TEMPLATES[name].replace("TEXT", GERMAN).replace("LANGUAGE", "de")


@pytest.fixture
def translated(command):
    """Translates a file with the given ending and content, and returns the result's content."""

    def translate(ending, text, options="--to de"):
        Path(f"in.{ending}").write_text(text, encoding="utf-8")
        assert command(f"translate export in.{ending} -o out.{ending} {options}") == ""
        return Path(f"out.{ending}").read_text(encoding="utf-8")

    return translate


@pytest.mark.parametrize(("ending", "name"), ENDINGS.items())
def test_the_ending_chooses_the_format(translated, ending, name):
    assert translated(ending, english(name)) == german(name)


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_named_format_works_in_a_pipe(command, name):
    assert command(f"translate export --to de --format {name}", stdin=english(name)) == german(name)


@pytest.mark.parametrize(("ending", "options"), [("po", ""), ("pot", ""), ("in", "--format po")])
def test_po(translated, ending, options):
    catalogue = polib.pofile(translated(ending, PO, f"--to de {options}"))
    assert [(x.msgstr, x.fuzzy) for x in catalogue] == [(GERMAN, True), (APPROVED, False)]
    assert catalogue.metadata["Language"] == "de"
    assert catalogue.metadata["Plural-Forms"].startswith("nplurals=2;")


@pytest.mark.parametrize(("ending", "options"), [("xlf", ""), ("in", "--format xliff")])
def test_xliff_1_declares_its_own_direction(translated, ending, options):
    root = ElementTree.fromstring(translated(ending, XLIFF_1, options))
    new, approved = root.findall(".//{*}target")
    assert new.text == GERMAN
    assert new.attrib == {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
    assert (approved.text, approved.attrib) == (APPROVED, {})


def test_xliff_2(translated):
    root = ElementTree.fromstring(translated("xliff", XLIFF_2))
    segment = root.find(".//{*}segment")
    assert root.get("trgLang") == "de"
    assert segment.findtext("{*}target") == GERMAN
    assert segment.attrib == {"state": "translated", "subState": "seq2rnn:needs-review"}


@pytest.mark.parametrize("options", ["", "--format docx"])
def test_word(command, options):
    document = docx.Document()
    document.add_paragraph(style="Quote").add_run(ENGLISH).bold = True
    document.save("in.docx")
    assert command(f"translate export in.docx --output-dir german --to de {options}") == ""
    [paragraph] = docx.Document("german/in.docx").paragraphs
    assert (paragraph.text, paragraph.style.name) == (GERMAN, "Quote")
    assert all(run.bold for run in paragraph.runs)
