import random
import string

import pytest
import tensorflow as tf

from seq2rnn.errors import UserError
from seq2rnn.export.graph import spans as graph
from seq2rnn.export.graph.sentences import trim_spaces
from seq2rnn.text.cleaning import clean
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.patterns import KINDS, SLOTS
from seq2rnn.text.profile import Copying
from seq2rnn.text.segment import Edit, Segment, edited
from seq2rnn.text.stages import spans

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
    assert {len(source.spans) for source in sources} >= set(range(10))
    marked = graph.mark_spans(tf.constant(texts), finder.shapes)
    protected = graph.Segments.of(tf.constant(texts)).protect(marked)
    assert strings(graph.with_slots(protected.text)) == list(map(spans.with_slots, sources))

    words = ["a", "b.", "\x01", "\x02", "\x03", "\x08"]
    written = [" ".join(chance.choices(words, k=chance.randint(1, 9))) + "." for _ in texts]
    restored = strings(trim_spaces(graph.from_slots(tf.constant(written), protected).restore()))
    for text, source, graph_text in zip(written, sources, restored, strict=True):
        expected = clean(spans.restore(spans.from_slots(Segment(text), source)).text)
        assert sorted(graph_text) == sorted(expected)
        if len(source.spans) <= len(
            SLOTS
        ):  # Beyond that, lost spans are appended in another order.
            assert graph_text == expected


@pytest.mark.parametrize(
    ("kinds", "copying"),
    [
        (KINDS, Copying()),
        (["decimals"], Copying(letters="+:", words=["Acme", "A-B"], translated_units=["kg"])),
        (["numbers"], Copying(keep=[r"\bb \w+", r"(?i)(ac)me\s?", r"\p{Han}[\d.]", "é| "])),
    ],
)
def test_the_graph_finds_the_same_spans_in_any_mixture_of_signs_and_words(kinds, copying, capfd):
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
    start, end = graph.START, graph.END
    marked = [
        edited(text, [Edit(a, b, start + x.text + end) for a, b, x in finder.find(text)])
        for text in texts
    ]
    assert strings(graph.mark_spans(tf.constant(texts), finder.shapes)) == marked
    assert "DFA out of memory" not in capfd.readouterr().err


@pytest.mark.parametrize("pattern", ["a(?=b)", r"(a)\1", "a++"])
def test_a_pattern_that_the_graph_cannot_run_is_refused(pattern):
    with pytest.raises(UserError, match="cannot run"):
        graph.check_pattern(pattern)
