import pytest

from seq2rnn import UserError
from seq2rnn.server.directions import Directions
from seq2rnn.server.languages import name_languages


@pytest.mark.parametrize(
    ("label", "code", "name"),
    [
        ("deu", "de", "German"),
        ("German", "de", "German"),
        ("pt_BR", "pt", "Portuguese (Brazil)"),
        ("zh-TW", "zh-Hant", "Chinese (Taiwan)"),
        ("zh_CN", "zh-Hans", "Chinese (China)"),
        ("zh", "zh", "Chinese"),
        ("eng_Latn", "en", "English"),
        ("nob", "nb", "Norwegian Bokmål"),
        ("no", "no", "Norwegian"),
        ("sr@latin", "sr-Latn", "Serbian (Latin)"),
        ("hch", "hch", "Huichol"),
        ("Our dialect", "our dialect", "Our dialect"),
    ],
)
def test_a_language_is_listed_under_its_plain_code(label, code, name):
    assert name_languages([label]) == {label: (code, name)}


def test_regions_tell_models_apart_and_scripts_are_never_mixed_up(word_model):
    models = [word_model(target_language=label) for label in ("pt_BR", "pt-PT", "cmn")]
    directions = Directions(models)
    assert str(directions) == "en to pt-BR, en to pt-PT, en to zh"
    assert directions.find("en-US", "pt_pt").translator is models[1]
    assert directions.find("eng", "zh_Hans").translator is models[2]
    assert directions.get("en", "zh_Hant") is None


@pytest.mark.parametrize(
    ("label", "asked", "refused"),
    [
        ("pt_BR", ["pb", "PB", "pt", "Portuguese"], ["zt"]),
        ("zh_TW", ["zt", "ZH-hant", "zh_Hant_HK"], ["zh", "zh-Hans"]),
        ("zh_CN", ["zh", "zh-Hans", "Chinese"], ["zt", "zh-TW"]),
        ("nb_NO", ["nb", "no"], ["nn"]),
        ("tl", ["tl", "fil"], []),
        ("kmr", ["kmr", "ku"], ["ckb"]),
        ("sr@latin", ["sr-Latn", "sr_RS@latin", "sr@latin"], ["sr", "sr-Cyrl"]),
    ],
)
def test_a_request_may_give_any_code_of_the_language_and_its_script(
    word_model, label, asked, refused
):
    directions = Directions([word_model(target_language=label)])
    assert [x for x in asked + refused if directions.get("en", x)] == asked


def test_two_models_for_one_direction_are_refused(word_model):
    with pytest.raises(UserError, match="Two of the models translate en to de"):
        Directions([word_model(), word_model(source_language="English")])


def test_each_direction_takes_its_own_columns_of_a_memory(word_model, tmp_path):
    models = [word_model(), word_model("de", "en"), word_model("en", "ar")]
    (memory := tmp_path / "memory.csv").write_text("en,de\nThe dog.,Der Hund.\n")
    directions = Directions(models, memory=str(memory)).all
    texts = ["The dog.", "Der Hund.", "The dog."]
    found = [x.search([text])[0][0].text for x, text in zip(directions, texts, strict=True)]
    assert found == ["Der Hund.", "The dog.", "هذا كلب."]


@pytest.mark.parametrize(
    ("content", "message"), [("dog\tHund\n", "does not say which"), ("fr\tit\nun\tuno\n", "terms")]
)
def test_a_glossary_must_be_for_some_direction(word_model, tmp_path, content, message):
    (glossary := tmp_path / "terms.tsv").write_text(content)
    with pytest.raises(UserError, match=message):
        Directions([word_model(), word_model("en", "ar")], glossary=str(glossary))
