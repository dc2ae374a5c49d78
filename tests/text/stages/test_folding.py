import pytest

from seq2rnn.text.stages.folding import remove_invisible


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("My friend’s ﬁeld sees “it”.", 'My friend\'s field sees "it".'),
        ("I see «it»…", 'I see "it"...'),
        ("I see ★ a → field.", "I see # a # field."),
        ("I see Нью Йорк and 東京.", "I see # and #."),
        ("I see a café.", "I see a café."),
    ],
)
def test_what_the_model_never_saw_is_folded_or_copied(seen, line, wanted):
    assert seen(line) == wanted


@pytest.mark.parametrize("text", ["می\u200cخواهم", "ශ්\u200dරී", "ខ្ញុំ\u200bចង់", "👩\u200d🚀"])
def test_a_joiner_that_a_script_needs_stays(text):
    assert remove_invisible(f"\u200e{text}\xad") == text
