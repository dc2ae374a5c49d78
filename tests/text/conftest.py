"""A translator over a stand-in backend, which needs neither training nor TensorFlow."""

from itertools import product

import numpy as np
import pytest

from seq2rnn.corpus.examples.profiling import describe_sources
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Hypothesis
from seq2rnn.inference.translator import Translator
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model

SUBJECTS = ["The dog", "A black cat", "My friend's horse", "The fisherman", "An Asian man", "I"]
VERBS = ["sees", "finds", "follows", "likes"]
OBJECTS = [
    "the red ball",
    "a field",
    "two dogs, and cats",
    "the TV",
    "Anna",
    '"it" (too)',
    "a page",
]
SENTENCES = [f"{' '.join(words)}." for words in product(SUBJECTS, VERBS, OBJECTS)]


@pytest.fixture(autouse=True)
def _stand_in(without_votes):
    """The backend here has no readouts to vote with."""


class Backend(Searcher):
    """Answers each source with `answer(ids)`. Attention goes from a piece to its twin."""

    def __init__(self, answer):
        self.answer, self.sources = answer, []

    def beam_search(self, sources, options):
        self.sources += [source.pieces for source in sources]
        return [[self.hypothesis(source.pieces)] * options.n_best for source in sources]

    def hypothesis(self, source):
        target = self.answer(list(source))
        twins = np.equal.outer([*target, 1], [*source, 1]) + 1e-6
        return Hypothesis(target, -1.0, twins / twins.sum(1, keepdims=True))

    def log_probabilities(self, sources, targets):
        return [0.0] * len(targets)


@pytest.fixture(scope="session")
def tokenizer():
    return Tokenizer(learn_model(SENTENCES, "bpe", 500, verbatim=False))


@pytest.fixture(scope="session")
def stand_in(tokenizer):
    """Makes a translator whose model returns its input, or what `answer` makes of that."""
    pairs = [Pair(text, "x") for text in SENTENCES]
    recorded = describe_sources(pairs, list(KINDS), tokenizer, "en")
    settings = {
        "source_language": "en",
        "target_language": "en",
        "model": {"embedding_size": 1, "hidden_size": 1},
        "longest_source": 20,
        "literals": KINDS,
        "shortlist": range(tokenizer.size),
        "source_text": recorded,
    }

    def make(answer=list, **changes):
        spec = ModelSpec(
            ModelMetadata.from_stored(settings | changes), Tokenizers(tokenizer, tokenizer)
        )
        return Translator(spec, Backend(answer), None)

    return make


@pytest.fixture(scope="session")
def says(stand_in, tokenizer):
    """The result for a line, from a model that writes the given text whatever it reads."""

    def search(output, line, **options):
        return stand_in(lambda ids: tokenizer.encode(output)).search([line], **options)[0][0]

    return search


@pytest.fixture(scope="session")
def seen(stand_in, tokenizer):
    """What the model is given of a line, with `|` between sentences and `#` for a slot."""

    def read(line, changes=None, **options):
        translator = stand_in(**changes or {})
        translator.translate([line], beam=1, **options)
        text = "|".join(map(tokenizer.decode, translator.backend.sources))
        return text.translate(dict.fromkeys(range(1, 9), "#"))

    return read
