import re

import pytest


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
            "Das hund sieht das feld, Das müde frau malt das kleine pferd.",
        ),
        (
            "The dog sees the field and the tired woman paints the small horse.",
            "Das hund sieht das feld Und das müde frau malt das kleine pferd.",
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


def test_a_name_that_is_also_a_rare_word_is_copied_without_one(careless):
    result = best(careless(lambda x: x.replace("Fleck", "Das kind")), "Mark sees the dog.")
    assert (result.text, result.warnings) == ("Mark sieht das hund.", [])


def test_nothing_is_copied_if_the_corpus_copies_no_names(careless):
    recorded = careless().profile.source_text.model_copy(update={"name_kinds": []})
    result = best(careless(source_text=recorded), "The dog sees the zebra.")
    assert (result.text, result.missing) == ("Das hund sieht das.", ["zebra"])


def test_a_glossarys_term_stays_when_a_sentence_is_mended(careless):
    result = best(careless(), "The dog sees the zebra.", glossary={"dog": "köter"})
    assert ("köter" in result.text, "zebra" in result.text) == (True, True)
