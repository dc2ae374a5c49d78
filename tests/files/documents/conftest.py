"""Translators over a stand-in backend, and the programs that open what they write."""

import re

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

SPANISH = {
    "the": "el",
    "a": "un",
    "one": "uno",
    "dog": "perro",
    "dogs": "perros",
    "cat": "gato",
    "book": "libro",
    "red": "rojo",
    "sees": "ve",
    "finds": "encuentra",
    "runs": "corre",
    "sleeps": "duerme",
    "and": "y",
    "in": "en",
    "park": "parque",
}
SPANISH |= {english.capitalize(): spanish.capitalize() for english, spanish in SPANISH.items()}
OTHER_TEXT = "so it is, or is it: (quick) brown fox-jumps over lazy \"x\" 'y'; z/w & q? yes!"


def into_spanish(text):
    """Word for word, but that a colour follows its noun."""
    text = re.sub(r"\b(red) (dog|cat|book)\b", r"\2 \1", text)
    return re.sub(r"\w+", lambda word: SPANISH.get(word[0], word[0]), text)


@pytest.fixture(autouse=True)
def _stand_in(without_votes):
    """The backend here has no readouts to vote with."""


class Backend(Searcher):
    """Answers each source with `answer(text)`. A piece attends to its twin, or its English word."""

    def __init__(self, tokenizer, answer):
        self.tokenizer, self.answer, self.seen = tokenizer, answer, []
        self.english = {tokenizer.encode(b)[0]: tokenizer.encode(a)[0] for a, b in SPANISH.items()}

    def beam_search(self, sources, options):
        return [[self._hypothesis(source.pieces)] * options.n_best for source in sources]

    def _hypothesis(self, source):
        self.seen.append(self.tokenizer.decode(source))
        target = self.tokenizer.encode(self.answer(self.seen[-1]))
        return Hypothesis(target, -0.1, self._attention(source, target))

    def _attention(self, source, target):
        rows, columns = ([*(self.english.get(x, x) for x in ids), -1] for ids in (target, source))
        distances = np.abs(np.subtract.outer(range(len(rows)), range(len(columns))))
        weights = np.equal.outer(rows, columns) / (1 + distances) ** 4 + 1e-9
        return weights / weights.sum(1, keepdims=True)

    def log_probabilities(self, sources, targets):
        return [0.0] * len(targets)


@pytest.fixture(autouse=True)
def _empty_cache(cache):
    """No test knows the drafts that another has written."""


@pytest.fixture(scope="session")
def model():
    """Makes a translator, by default into Spanish. With `str`, its backend returns its input."""
    words = [*SPANISH, *SPANISH.values()]
    texts = [f"{word} {OTHER_TEXT} {' '.join(filter(str.islower, words))}." for word in words * 3]
    tokenizer = Tokenizer(learn_model(texts, "bpe", 800, verbatim=False))
    assert all(len(tokenizer.encode(word)) == 1 for word in words)
    settings = {
        "source_language": "en",
        "target_language": "es",
        "model": {"embedding_size": 1, "hidden_size": 1},
        "longest_source": 100,
        "literals": KINDS,
        "shortlist": range(tokenizer.size),
        "source_text": describe_sources(
            [Pair(x, "x") for x in texts], list(KINDS), tokenizer, "en"
        ),
    }

    def make(answer=into_spanish, **changes):
        spec = ModelSpec(
            ModelMetadata.from_stored(settings | changes), Tokenizers(tokenizer, tokenizer)
        )
        return Translator(spec, Backend(tokenizer, answer))

    return make


@pytest.fixture
def two_directions(model):
    """A translator from English into Spanish and into Polish."""
    polish = model().profile.model_copy(update={"target_language": "pl"})
    return model(others=[polish])


@pytest.fixture
def translate(model, tmp_path):
    """Translates a file with this name and content, and returns the path of the result."""

    def run(name, content, translator=None, **options):
        source, result = tmp_path / name, tmp_path / "translated" / name
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        (translator or model()).translate_file(source, result, **options)
        return result

    return run


@pytest.fixture
def translated(translate):
    """As `translate`, but returns the result's text, with its line ends as they are."""
    return lambda *arguments, **options: translate(*arguments, **options).read_bytes().decode()
