"""The graph's stages beside Python's, around a search that gives back what it reads."""

import random
import string
from itertools import product

import numpy as np
import pytest
import tensorflow as tf
import tensorflow_text

from seq2rnn.corpus.aligning import learn_table
from seq2rnn.corpus.examples.profiling import describe_sources
from seq2rnn.export.graph import sentences, words
from seq2rnn.export.graph.coverage import coverage_cost
from seq2rnn.export.graph.pipeline import GraphPipeline, Translated
from seq2rnn.inference.coverage import CoverageCheck
from seq2rnn.text import known_words
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.pipeline import LONGEST_SENTENCE, Pipeline
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.scripts import has_letters
from seq2rnn.text.segment import GAP, Pair, Segment
from seq2rnn.text.stages import endings
from seq2rnn.text.stages.folding import PLAIN_FORMS
from seq2rnn.text.stages.spans import with_slots
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model

SUBJECTS = ["The dog", "A black cat", "My friend's horse", "An Asian man", "The große cat"]
VERBS = ["sees", "finds", "follows", "likes"]
OBJECTS = ["the red ball", "a field", "two dogs, and cats", "the TV", "Anna", '"it" (too) – now']
SENTENCES = [f"{' '.join(words)}." for words in product(SUBJECTS, VERBS, OBJECTS)]


def strings(tensor):
    return [text.decode() for text in tensor.numpy()]


@pytest.fixture(scope="module")
def pipeline():
    tokenizer = Tokenizer(learn_model(SENTENCES, "bpe", 500, verbatim=False))
    recorded = describe_sources([Pair(x, "x") for x in SENTENCES], list(KINDS), tokenizer, "en")
    profile = TextProfile(
        source_language="en", target_language="de", literals=KINDS, source_text=recorded
    )
    return Pipeline(profile, Tokenizers(tokenizer, tokenizer))


@pytest.fixture(scope="module")
def graph_tokenizer(pipeline):
    return tensorflow_text.SentencepieceTokenizer(pipeline.tokenizers.source.proto)


@pytest.fixture(scope="module")
def echo(pipeline, graph_tokenizer):
    """Gives the texts that the model reads of some lines, and the lines' translations."""

    def run(lines, pipeline=pipeline):
        read = []

        def search(text):
            read.extend(filter(has_letters, strings(text)))
            pieces = tf.constant(list(map(has_letters, strings(text))), tf.float32)
            return Translated(text, -pieces, pieces)

        found = GraphPipeline(pipeline, graph_tokenizer, search).translate(tf.constant(lines))
        return read, strings(found.text)

    return run


def test_the_graph_hashes_words_as_python_does():
    examples = ["", "a", "Dog", "STRASSE", "Straße", "İZMİR", "ılık", "ΟΔΟΣ", "狗", "я" * 50]
    hashes = words.hash_of(tf.constant(examples)).numpy().tolist()
    assert hashes == list(map(known_words.hash_of, examples))


@pytest.mark.parametrize("respells", [False, True])
def test_the_model_reads_what_it_reads_in_python(pipeline, echo, respells):
    profile = pipeline.profile.model_copy(update={"respells_openings": respells})
    pipeline = Pipeline(profile, pipeline.tokenizers)
    chance = random.Random(1)
    inserts = ["Zorblat", "Zorblat Black", "O'Brien", "Dr. Zorblat", "NATO", "Red", "田中", "12"]
    inserts += ["%s", "§", "“it’s”", "—", "1, 2, 3, 4, 5", "1 a 2 a 3 a 4 a 5 a 6 a 7 a 8 a 9"]

    def sentence():
        text = chance.choice(SENTENCES)
        if chance.random() < 0.5:
            text = text.replace("s ", f"s {chance.choice(inserts)} ", 1)
        return chance.choice([str, str, str.upper, string.capwords, str.lower])(text)

    starts, joints = ["", "", "- ", " 1. ", "Note: ", "<p>"], [" ", " ", "\t", "<br>", " 🐶 "]
    lines = [chance.choice(starts) + sentence() for _ in range(300)]
    lines += [sentence() + chance.choice(joints) + chance.choice(SENTENCES) for _ in range(200)]
    lines += [
        f"The dog sees a field{x} The cat sees a ball" for x in ("", ",", "?", " in the U.S.")
    ]
    lines += ['"Dogs" see ("cats").', "Anna sees it.", "Red dogs see it.", "(A dog) sees dog(s)."]
    lines += ["The dog " + " ".join(x for x in PLAIN_FORMS if not x.istitle()) + " se\xades."]
    segments = (x for line in lines for part in pipeline.encode_line(line) for x in part.sentences)
    assert echo(lines, pipeline)[0] == [with_slots(segment) for segment in segments if segment.ids]


@pytest.mark.parametrize(
    "marked",
    [
        'The dog sees "it." |"The cat sees it!" |- A dog sees 12. |The cat sees (a field.)',
        '"The dog!" sees the cat. |Prof. Zorblat sees J. K. Black, e.g. a dog. |12 cats see it.',
        "他说：|“走吧！”|“好？！”|真的（吗？）。",
    ],
)
def test_a_paragraph_is_cut_into_its_sentences(pipeline, graph_tokenizer, marked):
    text = tf.constant([marked.replace("|", "").replace("12", GAP)])
    lexicon = words.GraphLexicon(pipeline.lexicon, graph_tokenizer)
    parts = strings(sentences.split(text, lexicon, pipeline.profile).values)
    assert parts == [x.strip().replace("12", GAP) for x in marked.split("|")]


def test_capitals_spans_and_layout_come_back(echo):
    lines = [
        "THE DOG SEES {name} AND ZORBLAT.",
        "  - The dog sees Zorblat. 🐶 A cat sees it :-)\t<p>The TV</p>  ",
        "The dog sees " + " and ".join(map(str, range(20))) + ".",
        "你好。他说：“走吧！”好",
        "12",
    ]
    assert echo(lines)[1] == lines
    others = ["The dog sees 1,500.25 EUR or 2.5.", b"The\xff dog", " \t"]
    assert echo(others)[1] == ["The dog sees 1.500,25 EUR or 2.5.", "The dog", ""]


def test_a_long_text_is_read_in_short_parts_and_loses_nothing(pipeline, echo):
    lines = ["The dog " * 500, "The dog sees a field, " * 200, "a" * 3000, "a 1 " * 1000]
    read, written = echo(lines)
    assert max(len(pipeline.tokenizers.source.encode(x)) for x in read) < 1.25 * LONGEST_SENTENCE
    assert [x.replace(" ", "").lower() for x in written] == [
        x.replace(" ", "").lower() for x in lines
    ]


def test_the_graph_judges_coverage_as_python_does(pipeline, graph_tokenizer):
    table = learn_table([Pair(x, x) for x in SENTENCES], pipeline.tokenizers)
    check, chance = CoverageCheck(table, pipeline.lexicon), random.Random(2)
    sources = [*chance.sample(SENTENCES, 20), "Zorblat sees \x01."]
    beams = [[x, x.rpartition(" ")[0], "", f"{x} {x}", chance.choice(SENTENCES)] for x in sources]
    expected = [[x.cost for x in check.compare(*pair)] for pair in zip(sources, beams, strict=True)]
    costs = coverage_cost(tf.constant(sources), tf.constant(beams), check, [graph_tokenizer] * 2)
    assert np.ptp(expected) > 1
    np.testing.assert_allclose(costs, expected, atol=1e-4)


def test_the_graph_ends_a_label_as_python_does():
    words = ["Save", "é-ß 4", "(a b c d)", "a b c d e", "保存", "我喜欢小狗", "สุนัขวิ่งเร็ว"]
    sources = [word + end for word in words for end in ("", ":", "...", "…", ".", "?", "。", " +")]
    for output in ("Ja.", "(Ja).", "Ja...", "Ja!"):
        ended = sentences.end_like_source(tf.constant([output] * len(sources)), sources)
        expected = [endings.end_like_source(Segment(output), Segment(x, x)) for x in sources]
        assert strings(ended) == [segment.text for segment in expected]


def test_a_sentence_in_a_script_without_spaces_is_no_label():
    sources = ["保存", "我喜欢小狗"]
    ended = [endings.end_like_source(Segment("Ja."), Segment(x, x)).text for x in sources]
    assert ended == ["Ja", "Ja."]
