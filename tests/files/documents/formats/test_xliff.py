import os
import re
from pathlib import Path

import pytest

from seq2rnn import UserError

SCHEMAS = Path("/usr/share/php/Symfony/Component/Translation/Resources/schemas")
"""OASIS's schemas, where Debian's package php-symfony-translation puts them."""

FIRST = """<?xml version='1.0' encoding='utf-8'?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
  <file original="a" datatype="plaintext" source-language="en-US"{}><body>
    <!-- the dog -->{}
  </body></file>
</xliff>
"""
SECOND = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"{}>
<file id="f">{}</file></xliff>"""
TO_REVIEW = '<target state="needs-review-translation" state-qualifier="mt-suggestion">'


@pytest.fixture
def valid(translate, program, tmp_path):
    """Translates, has xmllint check the result against the schema, and returns its text."""

    def run(text, *arguments, **options):
        if not (SCHEMAS.is_dir() or os.environ.get("CI")):
            pytest.skip("needs XLIFF's schemas")
        name = "xliff-core-2.0.xsd" if "srcLang" in text else "xliff-core-1.2-strict.xsd"
        schema = (SCHEMAS / name).read_text(encoding="utf-8")
        for address in ("http://www.w3.org/2001", "informativeCopiesOf3rdPartySchemas/w3c"):
            schema = schema.replace(f"{address}/xml.xsd", f"{SCHEMAS}/xml.xsd")
        (tmp_path / name).write_text(schema, encoding="utf-8")
        result = translate("a.xlf", text, *arguments, **options)
        program("xmllint", "--nonet", "--noout", "--schema", tmp_path / name, result)
        return result.read_text(encoding="utf-8")

    return run


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("The dog &amp; the cat &lt; é", "El perro &amp; el gato &lt; é"),
        (
            'A <g id="1">red</g> dog sees <x id="2"/>.',
            'Un perro <g id="1">rojo</g> ve <x id="2"/>.',
        ),
        (
            'A <bpt id="1">&lt;a></bpt>red<ept id="1">&lt;/a></ept> dog <ph id="2">the</ph>',
            'Un perro <bpt id="1">&lt;a></bpt>rojo<ept id="1">&lt;/a></ept> <ph id="2">the</ph>',
        ),
        (
            'A <x id="START_BOLD"/>red<x id="CLOSE_BOLD"/> dog',
            'Un perro <x id="START_BOLD"/>rojo<x id="CLOSE_BOLD"/>',
        ),
        ('The <mrk mtype="protected">dog</mrk>', 'El <mrk mtype="protected">dog</mrk>'),
        ("{n, plural, one {a dog} other {# dogs}}", "{n, plural, one {un perro} other {# perros}}"),
        ("A dog.|The {{ n }} dogs.", "Un perro.|El {{ n }} perros."),
        ("<![CDATA[A <b>red</b> dog]]>", "Un perro &lt;b&gt;rojo&lt;/b&gt;"),
    ],
)
def test_version_1_gets_targets_to_review(valid, source, target):
    unit = '<trans-unit id="1">\n <source>{}</source>{}\n <note>the dog</note></trans-unit>'
    expected = unit.format(source, f"\n {TO_REVIEW}{target}</target>")
    result = valid(FIRST.format("", unit.format(source, "")))
    assert result == FIRST.format(' target-language="es"', expected)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ('A <pc id="1">red</pc> dog <ph id="2"/>', 'Un perro <pc id="1">rojo</pc> <ph id="2"/>'),
        ('A <sc id="1"/>red<ec startRef="1"/> dog', 'Un perro <sc id="1"/>rojo<ec startRef="1"/>'),
        ('A <mrk id="1" translate="no">dog</mrk>', 'Un <mrk id="1" translate="no">dog</mrk>'),
        (
            'A <sm id="1" translate="no"/>dog<em startRef="1"/> runs',
            'Un <sm id="1" translate="no"/>dog<em startRef="1"/> corre',
        ),
    ],
)
def test_version_2_gets_targets_to_review(valid, source, target):
    unit = '<unit id="u"><segment{}><source>{}</source>{}</segment></unit>'
    state = ' state="translated" subState="seq2rnn:needs-review"'
    expected = unit.format(state, source, f"<target>{target}</target>")
    result = valid(SECOND.format("", unit.format("", source, "")))
    assert result == SECOND.format(' trgLang="es"', expected)


def test_finished_and_locked_units_stay(translated):
    units = """<trans-unit id="1"><source>A dog</source><target>Un can</target></trans-unit>
    <trans-unit id="2" translate="no"><source>A dog</source></trans-unit>
    <group translate="no"><trans-unit id="3"><source>A dog</source></trans-unit></group>
    <trans-unit id="4"><source>A dog</source><target state="final"/></trans-unit>"""
    assert translated("a.xlf", FIRST.format("", units)) == FIRST.format("", units)


@pytest.mark.parametrize("target", ["<target/>", '<target state="new">A dog</target>'])
def test_an_empty_target_or_a_new_copy_is_filled(valid, target):
    unit = '<trans-unit id="1"><source>A dog</source>{}</trans-unit>'
    result = valid(FIRST.format("", unit.format(target)))
    assert unit.format(f"{TO_REVIEW}Un perro</target>") in result


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FIRST.format("", "")[:-12], "line 5: the XML is damaged or cut off"),
        (FIRST.format("", '<trans-unit id="1"/>'), "line 4: the <trans-unit> has no <source>"),
        (FIRST.format(' target-language="de"', ""), "from 'en-US' into 'de', but the model"),
        (SECOND.format("", "").replace('"en"', '"fr"'), "from 'fr', but the model"),
        ("<tmx/>", "is not XLIFF"),
        ('<!DOCTYPE xliff [<!ENTITY a "b">]><xliff>&a;</xliff>', "entity 'a' is refused"),
        ("<xliff>" + "<group>" * 200, "limit of 100 levels"),
    ],
)
def test_what_cannot_be_translated_is_refused(translate, text, message):
    with pytest.raises(UserError, match=message):
        translate("a.xliff", text)


def test_a_copy_with_no_state_is_new_in_version_2(valid):
    unit = '<unit id="u"><segment><source>A dog</source><target>A dog</target></segment></unit>'
    assert "<target>Un perro</target>" in valid(SECOND.format("", unit))


@pytest.mark.parametrize(("other", "counts"), [("A cat", (2, 0)), ("Un minino", (0, 1))])
def test_copies_in_version_1_are_filled_only_if_most_targets_are(model, tmp_path, other, counts):
    unit = '<trans-unit id="{0}"><source>{0}</source><target>{1}</target></trans-unit>'.format
    (tmp_path / "a.xlf").write_text(FIRST.format("", unit("dog", "dog") + unit("A cat", other)))
    summary = model().translate_file(tmp_path / "a.xlf", tmp_path / "b.xlf")
    assert (summary.segments, summary.skipped) == counts


def segmented(*targets, extra=""):
    def marked(texts):
        marks = (f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in enumerate(texts))
        return f'<g id="1">{" ".join(marks)}</g>'.replace("></mrk>", "/>")

    source = f"<source>a</source><seg-source>{marked(['A dog.', 'A cat.', 'A book.'])}</seg-source>"
    unit = f'<trans-unit id="1">{source}<target>{marked(targets)}</target>{extra}</trans-unit>'
    return FIRST.format(' target-language="es"', unit)


@pytest.mark.parametrize(("old", "new"), [("", "Un gato."), ("Un minino.", "Un minino.")])
def test_each_empty_segment_of_a_target_is_filled(valid, old, new):
    expected = segmented("Un perro.", new, "Un libro.").replace("<target>", TO_REVIEW)
    assert valid(segmented("", old, "")) == expected


def test_trados_gets_drafts_and_keeps_its_locked_segments(translated):
    records = '<seg-defs xmlns="sdl"><seg id="0"{0}/><seg id="1" locked="true"/><seg id="2"{0}/>'
    old, new = (records.format(x) + "</seg-defs>" for x in ("", ' conf="Draft" origin="mt"'))
    result = translated("a.sdlxliff", segmented("", "", "", extra=old))
    assert result == segmented("Un perro.", "", "Un libro.", extra=new)


def test_codes_that_must_not_be_reordered_keep_their_order(valid):
    first, second = '<pc id="1" canReorder="firstNo">', '<pc id="2" canReorder="no">'
    source = f"<source>A {first}red</pc> {second}dog</pc></source>"
    result = valid(SECOND.format("", f'<unit id="u"><segment>{source}</segment></unit>'))
    assert f"<target>Un {first}perro</pc> {second}rojo</pc></target>" in result


def test_a_protected_range_may_span_segments(valid):
    texts = ['A cat <sm id="1" translate="no"/>dog.', "A dog.", 'A dog<em startRef="1"/> runs.']
    targets = [
        'Un gato <sm id="1" translate="no"/>dog.',
        "A dog.",
        'A dog<em startRef="1"/> corre.',
    ]
    segments = "".join(f"<segment><source>{text}</source></segment>" for text in texts)
    result = valid(SECOND.format("", f'<unit id="u">{segments}</unit>'))
    assert re.findall("<target>(.*?)</target>", result) == targets


@pytest.mark.parametrize(
    ("text", "record"),
    [
        (
            FIRST.format("", '<trans-unit id="1"><source>a & b 7</source><note/></trans-unit>'),
            '</target><alt-trans match-quality="100%" origin="memory">{}</alt-trans><note/>',
        ),
        (
            SECOND.format("", "<unit id='u'><segment><source>a & b 7</source></segment></unit>"),
            'ref="#match1" similarity="100.0">{}</mtc:match></mtc:matches><segment',
        ),
    ],
)
def test_a_target_from_the_memory_names_its_entry(valid, text, record):
    result = valid(text.replace("&", "&amp;"), memory={"A & b 7": "7 < x"})
    assert "7 &lt; x</target>" in result
    assert record.format("<source>A &amp; b 7</source><target>7 &lt; x</target>") in result
    assert ('id="match1"' in result) == ("srcLang" in text)
