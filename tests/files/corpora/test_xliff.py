import pytest

from seq2rnn.errors import UserError

FIRST = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en-US" target-language="de"><body>
<trans-unit id="1"><source>Hi <x id="N" equiv-text="{{ name }}"/>, <g id="2">go</g></source>
<target>Hallo <x id="N" equiv-text="{{ name }}"/>, <g id="2">geh</g></target>
<alt-trans><target>Nein</target></alt-trans></trans-unit>
<trans-unit id="2"><source>a<x id="1" ctype="lb"/>b <x id="7"/></source>
<target state="final">c<ph id="1">&lt;br></ph>d <x id="7"/></target></trans-unit>
<trans-unit id="3"><source>No target</source></trans-unit>
<trans-unit id="4"><source>New</source><target state="needs-translation">New</target></trans-unit>
<group translate="no"><trans-unit id="5"><source>x</source><target>x</target></trans-unit></group>
</body></file></xliff>"""
SECOND = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en"
trgLang="de"><file id="f"><unit id="1"><originalData><data id="d">{{ name }}</data></originalData>
<segment><source>Hi <ph id="1" dataRef="d"/>, <pc id="2">go</pc></source>
<target>Hallo <ph id="1" dataRef="d"/>, <pc id="2">geh</pc></target></segment>
<ignorable><source> </source></ignorable>
<segment state="final"><source>a<ph id="3" subType="xlf:lb"/>b <ph id="7"/></source>
<target>c<ph id="3" subType="xlf:lb"/>d <ph id="7"/></target></segment></unit>
<unit id="2"><segment state="initial"><source>New</source><target>New</target></segment></unit>
</file></xliff>"""
PAIRS = [("Hi {{ name }}, go", "Hallo {{ name }}, geh"), ("a b {7}", "c d {7}")]


@pytest.mark.parametrize("content", [FIRST, SECOND])
@pytest.mark.parametrize("name", ["a.xlf", "a.xml"])
def test_finished_units_are_pairs_with_their_placeholders(read, name, content):
    assert read(name, content) == PAIRS
    assert read(name, content, ("de", "en")) == [pair[::-1] for pair in PAIRS]


def test_other_languages_are_refused_and_unstated_ones_are_trusted(read):
    with pytest.raises(UserError, match="'en-US', 'de'"):
        read("a.xliff", FIRST, ("en", "fr"))
    assert read("a.xliff", FIRST.replace('target-language="de"', ""), ("en", "fr")) == PAIRS
