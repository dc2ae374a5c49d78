import random

import tensorflow as tf

from seq2rnn.export import text_graph
from seq2rnn.text.cleaning import clean
from seq2rnn.text.segment import Segment
from seq2rnn.text.spans import PATTERNS, SpanFinder, restore


def jumbles(parts):
    chance = random.Random(1)
    return ["".join(chance.choices(parts, k=chance.randrange(60))) for _ in range(2000)]


def strings(tensor):
    return [text.decode() for text in tensor.numpy()]


def test_the_graph_hides_and_restores_literals_as_python_does():
    finder = SpanFinder(PATTERNS)
    parts = [
        *"aZ10  .,:-@/()\\é狗я\xa0?",
        "www.",
        ".com",
        ".uk",
        "http://",
        "HTTPS://",
        "234",
        "de",
    ]
    texts = list(map(clean, jumbles(parts)))
    hidden, literals, _ = zip(*map(finder.protect, map(Segment, texts)), strict=True)
    assert {len(found) for found in literals} == set(range(9))
    graph_hidden, graph_literals = text_graph.protect(tf.constant(texts), finder.pattern)
    assert strings(graph_hidden) == list(hidden)

    written = jumbles([*"ab .!。\x01\x02\x03\x08"])
    restored = text_graph.restore(tf.constant(written), graph_literals)
    assert strings(text_graph.clean(restored)) == [
        clean(restore(x).text) for x in map(Segment, written, literals)
    ]
