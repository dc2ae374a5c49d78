import pytest

LINE = "The dog sees the red ball."


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("I see a dog dog dog.", "I see a dog."),
        ("I see a dog, a dog, a dog", "I see a dog"),
        ("I see the red ball the red ball.", "I see the red ball."),
        ("I see a 'dog+ 'dog+ 'dog+", "I see a 'dog+"),
        ("I see a dog..........", "I see a dog."),
        ("I see a dog!!", "I see a dog!"),
        ("I see a fieldfieldfield.", "I see a field."),
    ],
)
def test_a_loop_is_cut_and_reported(says, written, text):
    result = says(written, LINE)
    assert result.text == text
    assert "loop" in result.warnings


@pytest.mark.parametrize(
    ("written", "line"),
    [
        ("I see a red red ball...", LINE),
        ("Die, die die dog.", LINE),
        ("dog dog dog!", "ball ball ball!"),
        ("I see the red ball, the red ball.", "I see the red ball and the two black cats."),
    ],
)
def test_what_may_rightly_come_again_is_no_loop(says, written, line):
    result = says(written, line)
    assert (result.text, result.warnings) == (written, [])


@pytest.mark.parametrize(
    ("written", "line", "warning"),
    [
        ("!", "The dog!", "too_short"),
        ("dog", "The dog sees the red ball and two black cats too.", "too_short"),
        ("The dog sees the red ball and two black cats too.", "dog", "too_long"),
        ("\x01", "Собака видит мяч.", "wrong_script"),
        (
            "The dog sees the red ball and two black cats too.",
            "Le chien voit la balle.",
            "wrong_language",
        ),
        ("\x01", "Zorblat", "untranslated"),
    ],
)
def test_what_cannot_be_right_has_a_warning(says, written, line, warning):
    assert warning in says(written, line).warnings


@pytest.mark.parametrize("name", ["Zorblat", "Zorblat Quux", "WXYZ", "Иван"])
def test_a_name_that_is_copied_has_no_warning(says, name):
    assert says("\x01 sees the red ball.", f"{name} sees the red ball.").warnings == []
