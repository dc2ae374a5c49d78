import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.corpus.synthetic_pairs import make_synthetic_pairs
from seq2rnn.text.cleaning import clean
from seq2rnn.text.segment import Pair, Segment
from seq2rnn.text.spans import PATTERNS, SLOTS, SpanFinder, copied_kinds, restore

EVERY = SpanFinder(PATTERNS)


@pytest.mark.parametrize(
    ("text", "literals"),
    [
        ("No. Nothing here.It is e.g. plain @ home.", []),
        ("In 1990, 3.5% of 1,250,000 left.", ["1990", "3.5", "1,250,000"]),
        ("At 10:30 on 2026-12-25, pay 1 000 or 2 5s.", ["10:30", "2026-12-25", "1 000", "2", "5"]),
        ("See https://example.org/a_b?x=1&y=%20#top.", ["https://example.org/a_b?x=1&y=%20#top"]),
        ("(HTTP://example.org/Köln_(Stadt)), too", ["HTTP://example.org/Köln_(Stadt)"]),
        ('"www.example.de", or example.com/7!', ["www.example.de", "example.com/7"]),
        ("Write to 1a.b+c@mail.example.org.", ["1a.b+c@mail.example.org"]),
        ("At bbc.co.uk/news or youtu.be/dQw4, p.ex. here", ["bbc.co.uk/news", "youtu.be/dQw4"]),
        ("WWW.Example.de: example.com:80/a?b[0]=1", ["WWW.Example.de", "example.com:80/a?b[0]=1"]),
        ("'o'brien@example.ie' sftp://h.vn/Việt", ["o'brien@example.ie", "sftp://h.vn/Việt"]),
        ("In 2019 300 left room 12 1000 times.", ["2019", "300", "12", "1000"]),
        ("请看http://example.org/a和42号。", ["http://example.org/a", "42"]),
        ("1 a 2 a 3 a 4 a 5 a 6 a 7 a 8 a 9", list("12345678")),
    ],
)
def test_literals_are_found_whole_and_without_their_punctuation(text, literals):
    assert list(EVERY.protect(Segment(text)).spans) == literals


@given(st.lists(st.sampled_from([*"a1 .@/\\é", "www.", ".com", "http://", "234"])).map("".join))
def test_restoring_undoes_hiding(text):
    assert restore(EVERY.protect(Segment(clean(text)))).text.replace(" ", "") == text.replace(
        " ", ""
    )


@pytest.mark.parametrize(
    ("written", "restored"),
    [
        ("\x02 vor \x01.", r"\1 vor 7."),
        ("\x01 und \x01\x02\x05", r"7 und \1"),
        ("\x02\x01", r"\1 7"),
        ("„\x01 Hallo.“", r"„7 Hallo \1.“"),
        ("Nur \x02?!", r"Nur \1 7?!"),
        ("Nichts", r"Nichts 7 \1"),
    ],
)
def test_each_literal_comes_back_exactly_once(written, restored):
    assert clean(restore(Segment(written, ("7", r"\1"))).text) == restored


def test_only_what_both_sides_have_is_hidden_in_a_pair():
    pair = Pair("2 of 15, or 15 at 5 pm", "Um 17 Uhr 15 oder 15, zwei von 115")
    assert EVERY.protect_pair(pair) == (
        "2 of \x02, or \x03 at 5 pm",
        "Um 17 Uhr \x02 oder \x03, zwei von 115",
    )


def test_numbers_are_translated_if_the_corpus_rewrites_them():
    bengali = str.maketrans("0123456789", "০১২৩৪৫৬৭৮৯")
    pairs = [Pair(f"page {n}", str(n).translate(bengali)) for n in range(60)]
    assert copied_kinds(pairs) == ["emails", "urls", "decimals"]
    assert "numbers" in copied_kinds(pairs[:10])
    assert "numbers" in copied_kinds([Pair(source, source) for source, _ in pairs])


def test_separators_are_translated_if_the_corpus_rewrites_them():
    kinds = copied_kinds([Pair(f"{n}.5 km", f"{n},5 km") for n in range(60)])
    assert SpanFinder(kinds).protect(Segment("7.25 km")) == Segment("\x01.\x02 km", ("7", "25"))


def test_a_synthetic_pair_puts_a_slot_in_place_of_a_word_and_of_its_translation():
    words = [f"{a}{b}" for a in "abcde" for b in "abcd"]
    pairs = [Pair(f"{a} {b}.", f"{b.upper()} {a.upper()}!") for a in words for b in words if a != b]
    synthetic = list(make_synthetic_pairs(pairs))
    assert synthetic == list(make_synthetic_pairs(pairs))
    assert len(synthetic) == len(pairs) // 5
    assert set(SLOTS) <= set("".join(source for source, _ in synthetic))
    replaced = [(s[:-1], t[:-1]) for s, t in synthetic if s.count(" ") == 1]
    assert len(replaced) > len(synthetic) / 2
    for source, target in replaced:
        assert set(source) & set(SLOTS)
        assert source.upper().split(" ") == target.split(" ")[::-1]
