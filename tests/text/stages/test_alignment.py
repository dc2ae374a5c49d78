"""The stand-in's attention goes from each piece to its twin, wherever the model has put that."""

import pytest


@pytest.mark.parametrize(
    ("line", "translation"),
    [
        ("The <b>dog</b> sees a field.", "a field sees The <b>dog</b>."),
        ("<b>The dog</b> sees <i>a field</i>.", "<i>a field</i> sees <b>The dog</b>."),
        ("The dog <u>sees **a** field</u>.", "<u>**a** field sees</u> The dog."),
        ("The <b>dog </b>sees a field.", "a field sees The <b>dog</b>."),
        ("<i>The dog sees a field.</i>", "<i>a field sees The dog.</i>"),
        ("The dog sees 🐶 a FIELD.", "a FIELD sees 🐶 The dog."),
    ],
)
def test_markup_follows_its_words(says, line, translation):
    assert says("a field sees The dog.", line).text == translation


def test_tags_around_a_span_follow_its_slot(says):
    assert says("\x02 sees \x01", "<b>{a}</b> sees <i>{b}</i>").text == "<i>{b}</i> sees <b>{a}</b>"


def test_tags_with_no_word_left_for_them_are_kept_empty(says):
    assert says("dog", "<b>dog</b> <i>field</i> sees").text == "<b>dog</b><i></i>"


def test_without_attention_tags_go_by_position(stand_in):
    model = stand_in().spec.metadata.model.model_copy(update={"attention": "none"})
    line = "The dog sees <b>the red</b> ball."
    assert stand_in(model=model).translate([line]) == [line]
