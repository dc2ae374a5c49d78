"""A translator whose model is a dictionary with faults, under the real search and word table."""

import random

import numpy as np
import pytest

from seq2rnn.corpus.aligning import learn_table
from seq2rnn.corpus.examples.profiling import describe_sources
from seq2rnn.decoding.engines.base import Stepped
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.hardware.threads import ThreadPool
from seq2rnn.inference.translator import Translator
from seq2rnn.shortlist import Shortlist
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model

NOUNS = {"dog": "hund", "horse": "pferd", "woman": "frau", "child": "kind", "field": "feld"}
VERBS = {"sees": "sieht", "finds": "findet", "follows": "folgt", "paints": "malt"}
ADJECTIVES = {"green": "grüne", "small": "kleine", "tired": "müde"}
WORDS = {
    "the": "das",
    "and": "und",
    "not": "nicht",
    "mark": "fleck",
    **NOUNS,
    **VERBS,
    **ADJECTIVES,
}


def word_for_word(text):
    """Unknown words are lost, and slots and marks stay."""
    words = text.replace(".", " .").replace(",", " ,").split(" ")
    written = [WORDS.get(x.lower(), "" if x.isalpha() else x) for x in words]
    text = " ".join(filter(None, written)).replace(" .", ".").replace(" ,", ",")
    return text[:1].upper() + text[1:]


def generated_pairs():
    chance = random.Random(0)

    def thing():
        adjective = [chance.choice(list(ADJECTIVES))] if chance.random() < 0.2 else []
        return ["the", *adjective, chance.choice(list(NOUNS))]

    def clause():
        negation = ["not"] if chance.random() < 0.05 else []
        return " ".join([*thing(), chance.choice(list(VERBS)), *negation, *thing()])

    texts = [" and ".join(clause() for _ in range(chance.choice([1, 1, 2]))) for _ in range(600)]
    texts += [f"the {noun} sees the mark" for noun in NOUNS]
    return [Pair(text, word_for_word(text)) for text in (f"T{text[1:]}." for text in texts)]


class ScriptedEngine:
    """It follows any of the texts that `say` gives for a source, each with its log-probability.

    A piece that is in no text costs `stray` nats, and the text then goes on where it was.
    """

    def __init__(self, tokenizer, say, stray):
        self.tokenizer, self.say, self.stray = tokenizer, say, stray
        self.shortlist = Shortlist(range(tokenizer.size), tokenizer.size, tokenizer.unknown_id)

    def encode(self, ids, length, shortlists=()):
        sources = [
            self.tokenizer.decode(row[: n - 1].tolist()) for row, n in zip(ids, length, strict=True)
        ]
        scripts = [
            {
                (*self.tokenizer.encode(text), self.tokenizer.end_id): x
                for text, x in self.say(source).items()
            }
            for source in sources
        ]
        return (scripts, ids.shape[1]), [np.fromiter([()] * len(ids), object)]

    def step(self, encoded, sentence, previous, state):
        gains = np.full((len(sentence), self.tokenizer.size), -self.stray, np.float32)
        followed = state[0].copy()
        for row, (number, piece) in enumerate(zip(sentence, previous.tolist(), strict=True)):
            scripts = encoded[0][number]
            if (
                self._chance(scripts, (*followed[row], piece)) is not None
                and piece != self.tokenizer.end_id
            ):
                followed[row] = (*followed[row], piece)
            so_far = followed[row]
            for ids in (ids for ids in scripts if ids[: len(so_far)] == so_far):
                longer = ids[: len(so_far) + 1]
                gains[row, longer[-1]] = self._chance(scripts, longer) - self._chance(
                    scripts, so_far
                )
        gains[gains[:, self.tokenizer.end_id] == -self.stray, self.tokenizer.end_id] = -99
        attention = np.full((len(sentence), encoded[1]), 1 / encoded[1])
        return Stepped(gains, attention, [followed], None)

    def _chance(self, scripts, start):
        return max((x for ids, x in scripts.items() if ids[: len(start)] == start), default=None)


@pytest.fixture(scope="session")
def careless():
    """Makes a translator whose model writes what `change` makes of the right translation."""
    pairs = generated_pairs()
    tokenizer = Tokenizer(learn_model([" ".join(x) for x in pairs], "bpe", 420, verbatim=False))
    tokenizers = Tokenizers(tokenizer, tokenizer)
    settings = {
        "source_language": "en",
        "target_language": "de",
        "model": {"embedding_size": 1, "hidden_size": 1},
        "longest_source": 30,
        "literals": KINDS,
        "shortlist": range(tokenizer.size),
        "source_text": describe_sources(pairs, list(KINDS), tokenizer, "en"),
        "word_table": learn_table(pairs, tokenizers).as_stored(),
    }

    def make(change=str, stray=12, **changes):
        def say(source):
            said = change(word_for_word(source))
            return said if isinstance(said, dict) else {said: 0}

        spec = ModelSpec(ModelMetadata.from_stored(settings | changes), tokenizers)
        engine = ScriptedEngine(tokenizer, say, stray)
        return Translator(spec, Searcher(spec, [engine], ThreadPool(1), None))

    return make
