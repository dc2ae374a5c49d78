import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.stages.sentences import cut_to_fit, join_sentences, split

FINDER = SpanFinder(KINDS)


def split_paragraph(text, fits, language="en"):
    sentences = split(text, language, FINDER.find(text), lambda word: word != "approx")
    return [part for x in sentences for part in cut_to_fit(x, fits, FINDER.find(x))]


def at_most(characters):
    return lambda text: len(text) <= characters


def test_a_sentence_that_fits_stays_whole():
    assert split_paragraph("One, two.", at_most(9)) == ["One, two."]


@pytest.mark.parametrize(
    "marked",
    [
        "A dog runs. |Does it?! |Yes... |It does",
        'She said "Go." |He went (slowly.) |"Stop!" she cried.',
        "Er rief: „Halt!“ |Sie blieb z. B. stehen. |»Gut.« |Ende.",
        "Il dit : « Bonjour. » |Ça va ? |Oui.",
        "J. K. Smith met Dr. Lee and Mrs. Ng in the U.S. Army. |I didn't. |Did I? |No.",
        "Pi is 3.14 or so. |See example.org/a?B=1 etc. for more. |Wait . . . |Now.",
        "你好。|他说：“走吧！”|“好？！”|我有３．１４元!|真的",
        "「行こう。」|今日は晴れです。|はい",
        "هل أنت بخير؟ |نعم. |شكرا",
        "यह घर है। |वह पेड़ है।",
        "ሰላም ነው። |ደህና ነኝ።",
        "비가 와. |집에 가. |응.",
        "Prof. Lee has No. 7 on Fifth Ave. in Jan. 5 boxes. |It is approx. 20 kg. |3 men left.",
        "a dog runs. |a cat sleeps by the lake.|it rains.|Go.",
        '<b>It ran.</b> |<i title="A. B">It sat.</i> 🐶 |See `a. B`. |%s left.',
    ],
)
def test_a_paragraph_is_cut_into_its_sentences(marked):
    text = marked.replace("|", "")
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert split_paragraph(text, at_most(len(text) - 1)) == expected


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("de", "Im 19. Jahrhundert wuchs sie. |Er traf in der 43. Minute. |Es sind 19. |Gut."),
        ("tr", "Ahmet 3. katta oturuyor. |Ben de."),
        ("hr", "Rođen je 1990. godine u Splitu."),
        ("sv", "Vi har t.ex. äpplen. |Kom in."),
        ("en", "Add approx. five eggs. |I am 19. |Stir."),
        ("km", "ខ្ញុំទៅផ្សារ។ |គាត់ទិញត្រី សាច់។ល។ នៅផ្ទះ។|យើងញ៉ាំបាយ។"),
    ],
)
def test_ordinals_and_abbreviations_end_no_sentence(language, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert split_paragraph(marked.replace("|", ""), bool, language) == expected


def test_armenian_may_be_typed_with_colons():
    assert split("Մարդը վազում է: Շունը քնած է:", "hy") == ["Մարդը վազում է:", "Շունը քնած է:"]


def test_the_rules_are_the_languages_own():
    assert len(split("Am 3. Oktober kauft er ca. 20 Äpfel bzw. Birnen.", "German")) == 1
    assert split("Τι κάνεις; Καλά.", "el") == ["Τι κάνεις;", "Καλά."]


@pytest.mark.parametrize(
    ("text", "limit", "parts"),
    [
        ("Hi. If so, we pay 1,000 now", 20, ["Hi.", "If so,", "we pay 1,000 now"]),
        ("a, b, c, d", 5, ["a, b,", "c, d"]),
        ("lower case. it goes on and on", 20, ["lower case.", "it goes on and on"]),
        ("如果下雨，我们就不去了", 8, ["如果下雨，", "我们就不去了"]),
        ("one two three four", 15, ["one two", "three four"]),
        ("far 10\xa0km", 6, ["far", "10\xa0km"]),
        ("abcdef", 4, ["abc", "def"]),
        ("किकिकि", 3, ["कि", "कि", "कि"]),
        ("a b", 0, ["a", "b"]),
        ("a<b c>d{e f}", 3, ["a", "<b c>", "d", "{e f}"]),
    ],
)
def test_a_long_sentence_is_cut_at_clauses_then_spaces_then_characters(text, limit, parts):
    assert split_paragraph(text, at_most(limit)) == parts


@given(st.text() | st.text('aB3 \xa0.!,"»。”好\u0301'), st.integers(1, 12))
def test_every_part_fits_and_only_spaces_are_lost(text, limit):
    parts = split_paragraph(text, at_most(limit))
    assert all(len(part) <= limit or FINDER.find(part) for part in parts)
    assert all(part and part == part.strip() for part in parts)
    assert "".join(join_sentences(parts).split()) == "".join(text.split())


@pytest.mark.parametrize("unit", ["A dog runs. ", "word ", "好", ".", '."', "\u0301"])
def test_the_work_grows_about_in_step_with_the_text(unit):
    text = unit * (100_000 // len(unit))
    measured = []
    split_paragraph(text, lambda part: measured.append(len(part)) or len(part) <= 200)
    assert sum(measured) <= len(text) * math.log2(len(text))


@pytest.mark.parametrize(
    ("parts", "joined"),
    [
        ([], ""),
        (["One.", "", "Two."], "One. Two."),
        (["你好。", "“走吧！”", "Tom来了。"], "你好。“走吧！”Tom来了。"),
        (["コーヒー", "です.", "はい"], "コーヒーです.はい"),
        (["비가 와.", "집에 가."], "비가 와. 집에 가."),
        (["It reads 好", "in Chinese."], "It reads 好 in Chinese."),
    ],
)
def test_parts_are_joined_as_their_script_wants(parts, joined):
    assert join_sentences(parts) == joined


@pytest.mark.parametrize("space", ["\xa0", "\u2003", "\u202f", "\u3000"])
def test_an_initial_before_a_wide_space_and_a_full_stop_loses_nothing(space):
    text = f"Plan A{space}. Then go."
    assert " ".join(split(text, "en")) == text
