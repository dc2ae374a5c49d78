import re

import pytest

from seq2rnn.text.known_words import KnownWords
from seq2rnn.text.stages.resources import NO_RESOURCES


def best(translator, line, **options):
    return translator.search([line], **options)[0][0]


def test_a_negation_is_put_in_even_if_the_model_resists_it(careless):
    result = best(careless(lambda x: x.replace(" nicht", "")), "The dog sees not the horse.")
    assert sorted(result.text.split()) == ["Das", "das", "hund", "nicht", "pferd.", "sieht"]
    assert (result.missing, result.warnings) == ([], ["word_inserted"])


def test_a_word_goes_where_the_model_minds_it_least(careless):
    def change(text):
        return {text.replace(" nicht", ""): 0, text: -6}

    assert careless(change).translate(["The dog sees not the horse."]) == [
        "Das hund sieht nicht das pferd."
    ]


@pytest.mark.parametrize(("cost", "missing"), [(2.5, []), (9, ["tired"])])
def test_a_longer_word_is_put_in_only_if_it_fits(careless, cost, missing):
    translator = careless(lambda text: {text.replace(" müde", ""): 0, text: -cost})
    result = best(translator, "The dog finds the tired horse.")
    assert (result.missing, "müde" in result.text) == (missing, not missing)


@pytest.mark.parametrize(
    ("line", "translation"),
    [
        (
            "The dog sees the field, the tired woman paints the small horse.",
            "Das hund sieht das feld, das müde frau malt das kleine pferd.",
        ),
        (
            "The dog sees the field and the tired woman paints the small horse.",
            "Das hund sieht das feld und das müde frau malt das kleine pferd.",
        ),
    ],
)
def test_a_sentence_whose_end_is_lost_is_translated_in_parts(careless, line, translation):
    result = best(careless(lambda text: re.sub(r"feld.+\.", "feld.", text)), line)
    assert (result.text, result.warnings) == (translation, [])


def test_sentences_that_went_to_the_model_together_are_tried_one_by_one(careless):
    translator = careless(lambda text: text.partition(".")[0] + ".", usual_sentences=2)
    assert translator.translate(["The dog sees the field. The tired woman paints the horse."]) == [
        "Das hund sieht das feld. Das müde frau malt das pferd."
    ]


def test_a_word_that_the_model_cannot_translate_is_copied_with_a_warning(careless):
    result = best(careless(), "The dog sees the zebra.")
    assert (result.text, result.warnings) == ("Das hund sieht das zebra.", ["unknown_word"])


def test_a_name_that_is_also_a_rare_word_is_copied(careless):
    result = best(careless(lambda x: x.replace("Fleck", "Das kind")), "Mark sees the dog.")
    assert result.text == "Mark sieht das hund."


def test_a_word_that_the_model_knows_and_the_table_lacks_stays_translated(careless):
    recorded = careless().profile.source_text
    known = recorded.model_copy(
        update={"words": recorded.words.merged(KnownWords.of(["zebra", "yak"]))}
    )
    translator = careless(lambda _: "Das eine sieht das andere.", source_text=known)
    result = best(translator, "The zebra sees the yak.")
    assert (result.text, result.warnings) == ("Das eine sieht das andere.", [])


def test_no_part_of_a_contraction_is_copied(careless):
    result = best(careless(lambda _: "Das hund sieht das pferd."), "The dog'll see the horse.")
    assert "'" not in result.text


def test_a_negation_is_not_put_in_where_one_word_may_say_it_with_the_next(careless):
    translator = careless(lambda _: "Das hund übersah das pferd.")
    result = best(translator, "The dog not sees the horse.")
    assert (result.text, result.missing[0]) == ("Das hund übersah das pferd.", "not")


def test_a_word_is_put_neither_inside_another_nor_outside_the_sentence(careless):
    def change(text):
        wrong = ["nicht Das hund sieht das pferd.", "Das hund sieht das pferd. nicht"]
        wrong += ["Das hund sieht das pferd nichtxx."]
        return {"Das hund sieht das pferdxx.": 0} | dict.fromkeys(wrong, -3)

    words = best(careless(change), "The dog sees not the horse.").text.split()
    assert (words[0], words[-1], words.count("nicht")) == ("Das", "pferdxx.", 1)


def test_a_sentence_is_not_split_inside_brackets(careless):
    line = "The dog sees the field (the tired woman, the small horse paints the child)."
    assert careless().pipeline.split_at_word(line, "small", NO_RESOURCES, anywhere=False) == []


def test_nothing_is_copied_if_the_corpus_copies_no_names(careless):
    recorded = careless().profile.source_text.model_copy(update={"name_kinds": []})
    result = best(careless(source_text=recorded), "The dog sees the zebra.")
    assert (result.text, result.missing) == ("Das hund sieht das.", ["zebra"])


def test_a_glossarys_term_is_not_missing_whatever_the_table_says(careless):
    result = best(careless(), "The dog sees the horse.", glossary={"dog": "köter"})
    assert ("köter" in result.text, result.missing) == (True, [])


def test_a_retry_that_brings_a_word_but_another_fault_is_not_taken(careless):
    def change(text):
        return f"{text[:-1]} feld feld feld." if "\x01" in text else text

    result = best(careless(change), "The dog sees the zebra.")
    assert (result.text, result.warnings) == ("Das hund sieht das.", ["omission"])
