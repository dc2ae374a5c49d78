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
        ("dog|dogs", "perro|perros"),
        ("{0} A cat|{1} A dog|[2,*] The dogs", "{0} Un gato|{1} Un perro|[2,*] El perros"),
        ("{1} a dog|]1,Inf[ the dogs", "{1} un perro|]1,Inf[ el perros"),
        ("A dog|[2,*] The dogs", "Un perro|[2,*] El perros"),
        (" {1} a dog | {2} the dogs", " {1} un perro | {2} el perros"),
        ("The dog's ''{a}'' and a cat's", "El perro's ''{a}'' y un gato's"),
        ("\x1b[1;32mThe dog\x1b[0m", "\x1b[1;32mEl perro\x1b[0m"),
        ("the https://a.org/?q=dog|cat", "el https://a.org/?q=dog|cat"),
        ("dog|dogs", "perro|perros"),
        ("the dog|cat|book", "el dog|cat|book"),
        ("one: a dog|more: the dogs", "one: un perro|more: el perros"),
        ("(1)[a dog];(2-inf)[the dogs];", "(1)[un perro];(2-inf)[el perros];"),
        ("the [dog|cat] {{dog|cat}}", "el [dog|cat] {{dog|cat}}"),
        ("The @:the.dog runs", "El @:the.dog corre"),
        ("The @:{'the.dog'} sees @:(a.cat)", "El @:{'the.dog'} ve @:(a.cat)"),
        ("The <a href='#'>dog</a>", "El <a href='#'>perro</a>"),
        ("The '{dog}' sees '{' and $$5", "El '{dog}' ve '{' y $$5"),
        ("The dog''s ''{name}'' runs", "El perro''s ''{name}'' corre"),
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


def test_apostrophes_are_doubled_where_the_source_doubles_them(translated, model):
    translator = model(lambda text: text.replace("the ", "l'").replace("dog's", "d'un"))
    result = translated("a.json", json.dumps(["the {a} dog''s ''{b}''"]), translator)
    assert json.loads(result) == ["l''{a} d''un ''{b}''"]
    assert "''" not in translator.backend.seen[0]


def test_each_plural_form_is_a_sentence_unless_a_memory_has_them_all(translated, model):
    translated("a.json", '["{0} dog runs|{0} dogs"]', translator := model())
    assert translator.backend.seen == ["\x01 dog runs", "\x01 dogs"]
    assert translated("b.json", '["dog|dogs"]', memory={"dog|dogs": "a|b|c"}) == '["a|b|c"]'


def test_what_a_program_may_read_stays_and_is_counted(model, tmp_path):
    settings = {"a": "true", "b": "ltr", "c": "en-US", "d": "MMM d, yyyy", "icon": "book"}
    settings |= {"locale": "en", "id": "dog", "parentId": "cat"}
    labels = {"type": "Book", "key": "the dog", "e": "dog", "f": "a cat"}
    (tmp_path / "a.json").write_text(json.dumps(settings | labels))
    summary = model(str.upper).translate_file(tmp_path / "a.json", tmp_path / "b.json")
    result = json.loads((tmp_path / "b.json").read_text())
    assert result == settings | {key: label.upper() for key, label in labels.items()}
    assert (summary.segments, summary.skipped) == (4, 8)


def test_the_notes_beside_a_message_stay(translated):
    notes = {"description": "The dog", "placeholders": {"x": {"content": "a $1 cat"}}}
    result = translated("a.json", json.dumps({"a": {"message": "A $X$ dog", **notes}}))
    assert json.loads(result) == {"a": {"message": "Un $X$ perro", **notes}}
    others = {"a": {"message": "dog", "description": "cat"}, "b": "book"}
    assert "gato" in translated("b.json", json.dumps(others))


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


def test_a_translation_does_not_cut_an_interval_of_i18next(model, translated):
    result = translated("a.json", '["(1)[a dog];(2-inf)[the dogs]"]', model(lambda _: "y; en"))
    assert result == '["(1)[y, en];(2-inf)[y, en]"]'
