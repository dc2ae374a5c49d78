import random
import string

import pytest
import tensorflow as tf

from seq2rnn.errors import UserError
from seq2rnn.export import text_graph
from seq2rnn.text.cleaning import clean
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.profile import Copying
from seq2rnn.text.segment import Edit, Segment, edited
from seq2rnn.text.stages import endings, spans
from seq2rnn.text.stages.folding import PLAIN_FORMS

SPANS = [
    "12",
    "-3.5%",
    "$7",
    "٤٢",
    "MP3",
    "%(a)s",
    "{b}",
    "<i a='b'>",
    "&lt;",
    "@c",
    "#лето",
    "a_b",
]
SPANS += ["www.example.org/é", "a@b.de", "notes.PDF", "10–12", "[X7X]", "`c d`"]


def strings(tensor):
    return [text.decode() for text in tensor.numpy()]


def test_the_graph_protects_and_restores_spans_as_python_does():
    chance, finder = random.Random(1), SpanFinder(KINDS)
    parts = [*SPANS, *["a", "狗", "я.", "(", "?"] * 4]
    texts = [" ".join(chance.choices(parts, k=chance.randrange(12))) for _ in range(2000)]
    sources = [spans.protect(Segment(text), finder.find(text)) for text in texts]
    texts, sources = zip(
        *(x for x in zip(texts, sources, strict=True) if len(x[1].spans) <= 8), strict=True
    )
    assert {len(source.spans) for source in sources} == set(range(9))
    protected, found = text_graph.protect(tf.constant(texts), finder.shapes)
    assert strings(protected) == list(map(spans.with_slots, sources))

    words = ["a", "b.", "\x01", "\x02", "\x03", "\x08"]
    written = [" ".join(chance.choices(words, k=chance.randint(1, 9))) + "." for _ in texts]
    restored = strings(text_graph.clean(text_graph.restore(tf.constant(written), protected, found)))
    for text, source, graph_text in zip(written, sources, restored, strict=True):
        assert clean(spans.restore(spans.from_slots(Segment(text), source)).text) == graph_text


@pytest.mark.parametrize(
    ("kinds", "copying"),
    [
        (KINDS, Copying()),
        (["decimals"], Copying(letters="+:", words=["Acme", "A-B"], translated_units=["kg"])),
        (["numbers"], Copying(keep=[r"\bb \w+", r"(?i)(ac)me\s?", r"\p{Han}[\d.]", "é| "])),
    ],
)
def test_the_graph_finds_the_same_spans_in_any_mixture_of_signs_and_words(kinds, copying):
    chance, finder = random.Random(2), SpanFinder(kinds, copying)
    words = [
        "a",
        "b",
        "dog",
        "The",
        "größer",
        "é",
        "я",
        "狗",
        "Acme",
        "A",
        "B",
        "kg",
        "µg",
        "x",
        "7",
    ]
    parts = [*SPANS, *words * 3, *string.punctuation, *"²°–’”€🐶\xa0", *"-." * 3, *" " * 25]
    texts = ["".join(chance.choices(parts, k=chance.randrange(12))) for _ in range(5000)]
    start, end = text_graph.SPAN_START, text_graph.SPAN_END
    marked = [
        edited(text, [Edit(a, b, start + x.text + end) for a, b, x in finder.find(text)])
        for text in texts
    ]
    assert strings(text_graph.mark_spans(tf.constant(texts), finder.shapes)) == marked


@pytest.mark.parametrize("pattern", ["a(?=b)", r"(a)\1", "a++"])
def test_a_pattern_that_the_graph_cannot_run_is_refused(pattern):
    with pytest.raises(UserError, match="cannot run"):
        text_graph.check_pattern(pattern)


def test_the_graph_ends_a_label_as_python_does():
    words = ["Save", "é-ß 4", "(a b c d)", "a b c d e", "保存", "我喜欢小狗", "สุนัขวิ่งเร็ว"]
    sources = [word + end for word in words for end in ("", ":", "...", "…", ".", "?", "。", " +")]
    for output in ("Ja.", "(Ja).", "Ja...", "Ja!"):
        ended = text_graph.end_like_source(tf.constant([output] * len(sources)), sources)
        expected = [endings.end_like_source(Segment(output), Segment(x, x)) for x in sources]
        assert strings(ended) == [segment.text for segment in expected]


def test_a_sentence_in_a_script_without_spaces_is_no_label():
    sources = ["保存", "我喜欢小狗"]
    ended = [endings.end_like_source(Segment("Ja."), Segment(x, x)).text for x in sources]
    assert ended == ["Ja", "Ja."]


def test_the_graph_folds_by_the_same_table():
    text = " ".join(PLAIN_FORMS)
    folded = text_graph.fold(text_graph.remove_invisible(tf.constant([f"\xad{text}"])), PLAIN_FORMS)
    assert strings(folded) == [text.translate(str.maketrans(PLAIN_FORMS))]
