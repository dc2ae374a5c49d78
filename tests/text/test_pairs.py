import pytest

from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.segment import Pair


@pytest.mark.parametrize(
    ("pair", "prepared"),
    [
        (
            ("2 a 15, and 15 a 5", "17 15 oder 15, 115"),
            ("2 a \x01, and \x02 a 5", "17 \x01 oder \x02, 115"),
        ),
        (("- I <b>see</b> {a} 🐶", "- <b>Ich</b> {a} 🐶"), ("I see \x01", "Ich \x01")),
        (("I Sees “Zorblat”.", "„Zorblats“ AZorblat"), ('I sees "\x01".', "„\x01s“ AZorblat")),
        (("<p>I see.</p><p>A dog.</p>", "<p>Ja.</p><p>Hund.</p>"), ("I see. A dog.", "Ja. Hund.")),
        (("I see Zu.", "Zum Zug, Zuerst"), ("I see \x01.", "\x01m Zug, Zuerst")),
        (("I see 1,500.5kg, a_b", "1.500,5 kg a_b'yi"), ("I see \x01, \x02", "\x01 \x02'yi")),
        (("I see Zu.", "Zuerst"), ("I see Zu.", "Zuerst")),
        (("THE RED BALL", "DER BALL"), ("THE RED BALL", "DER BALL")),
        (("The page (too)", "Die Seite [auch]"), ("The page (too)", "Die Seite [auch]")),
        (("I see Zorblat.", "Вижу Зорблата."), ("I see Zorblat.", "Вижу Зорблата.")),
    ],
)
def test_only_what_both_sides_have_becomes_a_slot(stand_in, pair, prepared):
    assert prepare_pair(stand_in().pipeline, Pair(*pair)) == prepared


def test_a_placeholder_is_never_shown_as_text(stand_in):
    pair = Pair("I see 7 %s", "7 %s")
    assert prepare_pair(stand_in().pipeline, pair, only_code=True) == ("I see 7 \x01", "7 \x01")
