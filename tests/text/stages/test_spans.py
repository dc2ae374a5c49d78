import pytest


@pytest.mark.parametrize(
    ("written", "restored", "appended"),
    [
        ("\x02 sees \x01.", "{b} sees 7.", False),
        ("\x01 and \x01\x02\x05", "7 and {b}", False),
        ("A \x02\x01", "A {b} 7", False),
        ("A \x01s \x02", "A 7s {b}", False),
        ("A5\x01 \x02", "A5 7 {b}", False),
        ('"\x01 sees."', '"7 sees {b}."', True),
        ("A \x02?!", "A {b} 7?!", True),
        ("A \x01 sees.\x02", "A 7 sees {b}.", True),
        ("A dog", "A dog 7 {b}", True),
    ],
)
def test_each_span_comes_back_exactly_once(says, written, restored, appended):
    result = says(written, "I 7 a {b}.")
    assert (result.text, "span_appended" in result.warnings) == (restored, appended)


def test_unnumbered_placeholders_keep_their_order_and_others_may_move(says):
    assert says("\x03 a \x02 the \x01", "%s sees {x} and %d").text == "%s a {x} the %d"


def test_weblates_stand_ins_keep_their_order_since_they_may_be_tags(says):
    assert says("\x02 dog \x01", "[X0X] dog [X9X]").text == "[X0X] dog [X9X]"


def test_a_placeholder_does_not_run_into_a_word(says):
    assert says("A \x01dog", "The $USER dog").text == "A $USER dog"


def test_a_users_own_pattern_comes_first(seen, stand_in):
    line, keep = "The dog sees AB-12 red and “a ball”.", [r"[A-Z]+-\d+ red", "“.*?”"]
    assert seen(line, keep=keep) == "The dog sees # and #."
    assert stand_in().translate([line], keep=keep) == [line]
