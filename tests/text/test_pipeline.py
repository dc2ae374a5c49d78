"""The promises of the stages taken together, whatever the model does."""

import itertools
import random
import re
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from seq2rnn.storage.migrations import migrate_metadata
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.tokenizer import Tokenizers

PLAIN = "The dog sees the red ball."
WORDS = ["the", "dog", "sees", "a", "red", "ball", "field", "likes", "two", "cats,"]
SPANS = [
    *(
        "%(name)s",
        "%1$s",
        "{0}",
        "{x:.1f}",
        "${total}",
        "{{user}}",
        "[X7X]",
        "{n, number}",
        "$HOME",
    ),
    *("&amp;", '<x id="9"/>', "@anna_b", "#summer", "notes.pdf", "https://example.org/a?b=c"),
    *("-58", "€2,450.75", "13–17", "٤٢", "২০২৬", "Москва", "你好", "Zorblat", "🐶", "→"),
]


@st.composite
def lines(draw):
    """Sentences with spans, each of which occurs once, and with tags that nest."""
    spans = draw(st.lists(st.sampled_from(SPANS), unique=True, max_size=14))
    words = draw(
        st.permutations([*spans, "%s", "%d", *draw(st.lists(st.sampled_from(WORDS), max_size=3))])
    )
    words = ["The", *(x for word in words for x in (word, draw(st.sampled_from(["dog", "dog."]))))]
    for name in draw(st.lists(st.sampled_from("biu"), unique=True)):
        start = draw(st.integers(0, len(words) - 1))
        end = draw(st.integers(start + 1, len(words)))
        words[start:end] = [f"<{name}>{' '.join(words[start:end])}</{name}>"]
    return " ".join(words), spans


@pytest.mark.parametrize(
    "line",
    [
        "THE DOG SEES THE RED BALL.",
        "The Dog Sees The Red Ball.",
        "The Dog Sees the Red Ball.",
        "the dog sees the red ball.",
        "The dog sees the RED ball.",
        "The\xa0dog sees\u2009the red\u3000ball.",
        "\u200eThe d\xadog\u200b sees the re\u200dd ball.\u200f",
        "Ｔｈｅ dog sees the red ball.",
        "\t  • The dog sees the red ball.  ",
        "> - [x] The dog sees the red ball.",
        *(f"{marker}{PLAIN}" for marker in ("12. ", "1.", "b. ", "b.\t", "o\t", "ii. ", "B) ")),
        *(f"{marker}{PLAIN}" for marker in ("(iv) ", "-", "•", "– ", ">")),
        "🐶 The dog 👩🏽‍🚀 sees the red ball. :)",
        '<p><i>The dog <a href="x.html?a=1">sees</a> the **red** ball.</i></p>',
        "The [dog](https://example.org/dog) sees the _red ball_.",
        "<b>The dog sees the red ball.",
    ],
)
@pytest.mark.parametrize("is_estimated", [False, True], ids=["recorded", "estimated"])
def test_a_change_that_means_nothing_does_not_reach_the_model(seen, format_1, line, is_estimated):
    assert seen(line, format_1 if is_estimated else {}) == PLAIN


@pytest.fixture(scope="module")
def format_1(tokenizer):
    """What a model of the first format knows of its sources."""
    stored = {"source_language": "en", "shortlist": range(tokenizer.size)}
    return migrate_metadata(stored, 1, Tokenizers(tokenizer, tokenizer))


@pytest.mark.parametrize(
    ("line", "read"),
    [("Now the dog sees.", "Now the dog sees."), ("The dog sees Zorblat.", "The dog sees #.")],
)
def test_with_no_record_of_its_words_a_model_gets_the_first_word(seen, format_1, line, read):
    assert seen(line, format_1) == read


@pytest.mark.parametrize(
    "line",
    [
        "THE DOG SEES %(name)s AND 7 CATS.",
        "The dog sees the RED BALL, and cats.",
        "\t  • The dog sees a field.  ",
        "The dog sees.\tA cat follows.<br/>I find it.",
        "🐶 The dog 👩🏽‍🚀 sees the red ball 😊😊. 🇳🇿",
        '<i>The dog <a href="x?a=1&b=%s">sees <b>two</b></a> **red** cats.</i>',
        "<i>The dog sees. A cat <b>follows</b>.</i>",
        "The dog <i>sees. A cat</i> follows.",
        "The <b>%(a)s</b><i>%(b)s</i> sees <name> and `<b>`.",
        "I see {n, plural, =0 {a cat} one {# dog} other {# dogs and {x}}} too.",
        "I see 11, 22, 33, 44, 55, 66, 77, 88, 941 and 1073.",
        "I see 1 a 2 the 3 red 4 dog 5 and 6 two 7 cats 8 too 9 black 10 field.",
    ],
)
def test_with_a_model_that_returns_its_input_the_line_comes_back_the_same(stand_in, line):
    [[result]] = stand_in().search([line])
    assert (result.text, result.warnings) == (line, [])


@pytest.mark.parametrize(
    "line", ["***", "3.", " 12:30", "€", "• • •", ":)", "https://example.org/a", "%s: {0}", "<br/>"]
)
def test_a_line_with_no_words_comes_back_as_it_is(says, line):
    assert says("A field.", line).text == line


def test_a_lines_end_is_dropped_and_a_blank_stays_blank(stand_in):
    assert stand_in().translate([f"{PLAIN}\r\n", " \t", ""]) == [PLAIN, "", ""]


@given(lines(), st.integers(0, 10**6))
@settings(max_examples=80)
def test_whatever_the_model_writes_each_span_is_there_once_and_tags_nest(
    stand_in, tokenizer, drawn, seed
):
    chance, (line, spans) = random.Random(seed), drawn
    junk = [*WORDS, *SLOTS, *SLOTS, *"  .{}<>%", "%s", "</b>", "{y}", "&lt;", "\u2028", "\n"]

    def answer(ids):
        return tokenizer.encode("".join(chance.choices(junk, k=chance.randrange(1, 30))))

    [text] = stand_in(answer).translate([line])
    assert {span: text.count(span) for span in spans} == dict.fromkeys(spans, 1)
    assert re.findall("%[sd]", text) == re.findall("%[sd]", line)
    assert Counter(re.findall("[<>{}]", text)) == Counter(re.findall("[<>{}]", line))
    assert len(text.splitlines()) == 1
    etree.fromstring(f"<line>{''.join(re.findall('<[^>]*>', text))}</line>")


@given(st.text() | st.text("aA1 .<>/b{}%s*_[]()#\t\xa0\u200b🐶,你"))
@settings(max_examples=300)
def test_any_text_gives_one_line_that_is_blank_only_for_a_blank(stand_in, line):
    [text] = stand_in().translate([line])
    assert not re.search("[\x00-\x08\x0a-\x1f\x85\u2028]", text)
    assert text.encode() or not any(map(str.isalnum, line))


@pytest.mark.parametrize(
    "unit",
    [
        "The dog sees. ",
        "dog ",
        "7 ",
        "<b>dog</b> ",
        "<b>",
        "DOG ",
        "*a ",
        "🐶 a",
        "{a, plural, b {",
    ],
)
def test_the_work_grows_about_in_step_with_the_line(stand_in, unit):
    """Counts the calls of functions, which unlike seconds are the same on every machine."""
    translator, calls = stand_in(), []
    for characters in (4000, 16_000):
        counter = itertools.count()
        sys.setprofile(lambda *_, counter=counter: next(counter))
        try:
            translator.translate([f"I see {unit * (characters // len(unit))}"], beam=1)
        finally:
            sys.setprofile(None)
        calls.append(next(counter))
    assert calls[1] < 6 * calls[0]


@pytest.mark.parametrize(
    "line",
    [
        "The dog sees `<br>` too.",
        '<p title="a > b">The dog sees the ball.</p>',
        "The dog sees <code>a<br>b</code> too.",
        "The dog sees [b]the ball[/b] too.",
        "The dog sees [the ball][ref] too.",
        "The dog sees the ball<sup>a</sup> too.",
        'The dog sees: <b id="x"></b>.',
        "The dog sees .NET too.",
        "The dog.sees the ball.",
    ],
)
def test_a_model_that_returns_its_input_gives_the_line_back(stand_in, line):
    assert stand_in().translate([line]) == [line]


@pytest.mark.parametrize(
    ("written", "line", "text"),
    [
        ("Ó:nen kwa`a ni`i", "The dog sees.", "Ó:nen kwa`a ni`i"),
        ("The dog \x01:lle", "The dog sees {name}", "The dog {name}:lle"),
        ("%50 the dog", "The dog sees.", "%50 the dog"),
        ("\x01 the dog :other", "The dog sees :name", ":name the dog"),
        ("\x02 the dog \x01", "{% if x %} the dog {% endif %}", "{% if x %} the dog {% endif %}"),
    ],
)
def test_only_code_is_removed_or_put_back_in_order(says, written, line, text):
    assert says(written, line).text == text


@pytest.mark.parametrize("span", ["https://example.org/name/a", "%(name)s", '<x id="name"/>'])
def test_a_pattern_to_keep_does_not_cut_another_span(seen, span):
    assert seen(f"The dog sees {span} too.", keep="name") == "The dog sees # too."


def test_a_term_with_a_capital_further_on_gets_none_at_the_start(says):
    assert says("\x01 sees.", "Dog sees.", glossary={"dog": "iDog"}, n_best=2).text == "iDog sees."
