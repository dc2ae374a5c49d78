import pytest

FILES = "{n, plural, one {# dog} other {# dogs}}"


@pytest.mark.parametrize(
    ("line", "sentences"),
    [
        (f"I see {FILES} too.", "# dog|# dogs|I see # too."),
        (f"{{g, select, a {{I see {FILES} too}} b {{a cat}}}}", "# dog|# dogs|I see # too|a cat"),
        (f"I see {FILES} and {FILES}.", "# dog|# dogs|# dog|# dogs|I see # and #."),
        ("{n, plural, one {#} other {a cat, #1}}", "a cat, #"),
        ("I see {n, plural, one {# dog} other {a cat", "I see|dog|a cat"),
        (f"I see `{FILES}` too.", "I see # too."),
        ("{n, plural, =0.5 {a cat} other {two cats}}", "a cat|two cats"),
        ("I see {0,choice,0#a cat|1<{0,number} cats} too.", "a cat|# cats|I see # too."),
        ("I see {{PLURAL:$1|0=a cat|$1 [[a|b]] cats}} too.", "a cat|# # cats|I see # too."),
    ],
)
def test_a_message_is_a_span_and_its_branches_are_sentences(stand_in, seen, line, sentences):
    assert seen(line) == sentences
    [[result]] = stand_in().search([line])
    assert result.text == line
    assert all(span in line for span in result.spans)


def test_the_model_may_move_a_message_and_its_number(stand_in, tokenizer):
    def reverse(ids):
        return tokenizer.encode(" ".join(reversed(tokenizer.decode(ids).split())))

    translation = "{n, plural, one {dog #} other {dogs #}} see I"
    assert stand_in(reverse).translate([f"I see {FILES}"]) == [translation]


def test_a_model_without_slots_keeps_the_syntax(stand_in, seen):
    line = f"I see {FILES} too."
    assert seen(line, {"literals": []}) == "I see|dog|dogs|too."
    assert stand_in(literals=[]).translate([line]) == [line]


def test_a_memory_entry_with_a_placeholder_takes_the_message(stand_in):
    memory = {"I see {0} too.": "Auch {0} sehe ich."}
    [text] = stand_in().translate([f"I see {FILES} too."], memory=memory)
    assert text == f"Auch {FILES} sehe ich."


def test_a_branch_gains_no_full_stop(says):
    line = "{n, plural, one {a dog} other {The dogs.}}"
    assert says("A cat.", line).text == "{n, plural, one {A cat} other {A cat.}}"
