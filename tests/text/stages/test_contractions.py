import pytest
import tensorflow as tf
import tensorflow_text

from seq2rnn.corpus.examples.profiling import describe_sources
from seq2rnn.export.graph.pipeline import GraphPipeline
from seq2rnn.export.graph.spans import Segments
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model

FORMAL = ["We do not stop, and it is the dog's turn.", "Do they say that I will not go?"]
CASES = {
    "We won't stop, and they can't go.": "We will not stop, and they cannot go.",
    "Don’t say it isn't.": "Do not say it is not.",
    "WE DON'T STOP.": "We do not stop.",
    "We say it's the dog's turn, and I'm in.": "We say it is the dog's turn, and I am in.",
    "We've said they'll go if we're not.": "We have said they will go if we are not.",
}


def pipeline_of(sentences, language="en"):
    tokenizer = Tokenizer(learn_model(sentences * 20, "bpe", 400, verbatim=False))
    pairs = [Pair(text, "x") for text in sentences * 20]
    recorded = describe_sources(pairs, list(KINDS), tokenizer, language)
    profile = TextProfile(source_language=language, target_language="de", source_text=recorded)
    return Pipeline(profile, Tokenizers(tokenizer, tokenizer))


def test_a_model_of_formal_text_reads_full_forms_in_python_and_in_an_export():
    pipeline = pipeline_of(FORMAL)
    assert [pipeline.encode(line).text for line in CASES] == list(CASES.values())
    tokenizer = tensorflow_text.SentencepieceTokenizer(pipeline.tokenizers.source.proto)
    graph = GraphPipeline(pipeline, tokenizer, search=None)
    prepared, _ = graph._prepare(Segments.of(tf.constant(list(CASES))))
    assert [text.decode() for text in prepared.text.numpy()] == list(CASES.values())


@pytest.mark.parametrize(("more", "language"), [(["We say it doesn't stop."], "en"), ([], "nl")])
def test_a_model_that_knows_contractions_or_another_language_reads_them(more, language):
    assert pipeline_of(FORMAL + more, language).encode("We won't go.").text == "We won't go."
