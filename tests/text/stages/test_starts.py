import pytest


@pytest.mark.parametrize(
    "first",
    [
        "The dog sees a field 😀",
        "The dog likes the U.S.",
        "The dog sees page M.",
        "The dog sees a field",
        "The dog sees a field,",
        "Page:",
        "<b>The red page:</b>",
    ],
)
def test_a_label_and_a_sentence_with_no_clear_end_are_translated_by_themselves(seen, first):
    assert seen(f"{first} A cat finds a ball.") == f"{seen(first)}|A cat finds a ball."


@pytest.mark.parametrize(
    "line",
    [
        "The dog Sees A Field",
        "The black dog follows A cat.",
        "The dog sees page A.",
        "The black dog sees the TV: a page.",
        "The dog sees a Zorblat® Ball in a field.",
        "The black dog sees J. A. Zorblat in a field.",
        "The dog :-) sees a field.",
        "(Page: the dog sees a field.)",
        "The dog sees 7:30 and https://example.org too.",
    ],
)
def test_a_capital_or_a_colon_alone_cuts_nothing(seen, line):
    assert "|" not in seen(line)


def test_each_sentence_may_have_a_label(seen):
    assert seen("The dog sees. Page: A cat sees.") == "The dog sees.|Page:|A cat sees."


def test_a_memorys_sentence_and_a_glossarys_term_keep_their_colons(stand_in):
    lines, memory = ["Page: the dog. A cat sees."], {"Page: the dog.": "Approved."}
    assert stand_in().translate(lines, memory=memory) == ["Approved. A cat sees."]
    [[result]] = stand_in().search(["Page: the dog sees."], glossary={"Page: the dog": "Term"})
    assert (result.terms, "Term" in result.text) == (["Term"], True)


@pytest.mark.parametrize("label", ["ZORBLAT:", "Page:", "**Page:**"])
def test_a_label_stays_before_its_sentence(stand_in, label):
    [[result]] = stand_in().search([f"{label} The dog sees a field."])
    assert (result.text, result.warnings) == (f"{label} The dog sees a field.", [])
