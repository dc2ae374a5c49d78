import json

import pytest

from seq2rnn import UserError


def test_only_strings_change(translated):
    text = (
        '{ "the dog" : {"b": ["%s", 1.50, null],\r\n\t"a":"%s"}, "é": "\\u00e9 http://a.org/dog" }'
    )
    assert translated("a.json", text % ("A dog", "The cat")) == text % ("Un perro", "El gato")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('The "dog"\nA \\ cat ', 'El "perro"\nUn \\ gato '),
        ("{{dog}} sees <1>a red cat</1> $t(the.dog)", "{{dog}} ve <1>un gato rojo</1> $t(the.dog)"),
        ("a dog | {n} dogs", "un perro | {n} perros"),
        ("The @:the.dog runs", "El @:the.dog corre"),
        (
            "{a, select, one {The dog} other {{n, plural, =0 {a cat} one {# dog} other {# dogs}}}}",
            "{a, select, one {El perro} other {{n, plural, =0 {un gato} one {# perro} other "
            "{# perros}}}}",
        ),
        (
            "{n, plural,\n  one {a dog}\n  other {# dogs}\n}",
            "{n, plural, one {un perro} other {# perros} }",
        ),
    ],
)
def test_a_librarys_syntax_stays(translated, source, expected):
    assert json.loads(translated("a.json", json.dumps([source]))) == [expected]


def test_an_apostrophe_does_not_quote_a_placeholder(translated):
    assert translated("a.json", '["the {dog}"]', memory={"the {dog}": "l'{dog}"}) == '["l’{dog}"]'


def test_notes_for_translators_stay_and_the_locale_changes(translated):
    notes = {"@dog": {"description": "A dog", "placeholders": {"n": {"example": "one"}}}}
    result = translated("a.arb", json.dumps({"@@locale": "en", **notes, "dog": "A dog"}))
    assert json.loads(result) == {"@@locale": "es", **notes, "dog": "Un perro"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": "The dog",\n"b": "The', "line 2: this is not JSON, or it is cut off"),
        ("The dog.\n", "line 1: this is not JSON.*--format text"),
        ("[" * 5000, "limit of 100 levels"),
        ('{"@@locale": "fr"}', "from 'fr'"),
    ],
)
def test_what_cannot_be_translated_is_refused(translate, text, message):
    with pytest.raises(UserError, match=message):
        translate("a.json", text)
