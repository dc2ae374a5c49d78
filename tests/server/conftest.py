"""Real servers on loopback, whose translators have a word list in place of a model."""

import re
import threading
import time
from itertools import product

import numpy as np
import pytest
import requests

from seq2rnn.corpus.examples.profiling import describe_sources
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Hypothesis
from seq2rnn.inference.translator import Translator
from seq2rnn.server.directions import Directions
from seq2rnn.server.limits import Limits
from seq2rnn.server.running import listen, make_app, make_server
from seq2rnn.server.service import Service
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model

WORDS = {
    "en": "the dog cat bird sees hears maybe",
    "de": "der köter kater vogel sieht hört vielleicht",
    "ar": "هذا كلب قط طائر يرى يسمع ربما",
}
FILLERS = ["", " ja", " doch", " wohl", " nun", " eben"]
"""What tells each hypothesis from the best."""


def sentences(language):
    the, *nouns, sees, hears, maybe = WORDS[language].split()
    choices = product(nouns, (sees, hears, f"{maybe} {sees}"), nouns)
    return [f"{the} {one} {verb} {the} {other}.".capitalize() for one, verb, other in choices]


@pytest.fixture(autouse=True)
def _stand_in(without_votes):
    """The backend here has no readouts to vote with."""


class WordByWord(Searcher):
    """A backend that is unsure of `maybe`. It notes its batches, and waits while it is held."""

    def __init__(self, tokenizer, source, target):
        self.tokenizer, self.batches, self.failure = tokenizer, [], RuntimeError
        self.words = dict(zip(WORDS[source].split(), WORDS[target].split(), strict=True))
        self.free, self.busy = threading.Event(), threading.Event()
        self.free.set()

    def beam_search(self, sources, options):
        texts = [self.tokenizer.decode(source.pieces) for source in sources]
        self.batches.append(texts)
        self.busy.set()
        assert self.free.wait(20)
        return [[self.hypothesis(text, x) for x in FILLERS[: options.n_best]] for text in texts]

    def hypothesis(self, text, filler):
        if "boom" in text:
            raise self.failure(text)
        words = re.sub(r"\w+", lambda x: self.word(x[0]), text)
        ids = self.tokenizer.encode(re.sub(r"(\.?)$", rf"{filler}\1", words, count=1))
        attention = self.attention(self.tokenizer.encode(text), ids)
        return Hypothesis(ids, -9.0 if "maybe" in text else -0.01, attention)

    def word(self, given):
        found = self.words.get(given.lower(), given)
        return found.capitalize() if given.istitle() else found

    def attention(self, source, target):
        def word_numbers(ids):
            return [*np.cumsum([piece[0] == "▁" for piece in self.tokenizer.pieces(ids)]), 0]

        same = np.equal.outer(word_numbers(target), word_numbers(source)) + 1e-6
        return same / same.sum(1, keepdims=True)


@pytest.fixture(scope="session")
def word_model():
    """Makes a translator between two of the languages, under these labels or others."""
    return word_models()


def word_models():
    text = [line for language in WORDS for line in sentences(language)]
    tokenizer = Tokenizer(learn_model(text, "bpe", 400, verbatim=False))

    def make(source="en", target="de", **changes):
        pairs = [Pair(line, "x") for line in sentences(source)]
        settings = {
            "source_language": source,
            "target_language": target,
            "model": {"embedding_size": 1, "hidden_size": 1},
            "literals": KINDS,
            "shortlist": range(tokenizer.size),
            "source_text": describe_sources(pairs, list(KINDS), tokenizer, source),
        }
        spec = ModelSpec(
            ModelMetadata.from_stored(settings | changes), Tokenizers(tokenizer, tokenizer)
        )
        return Translator(spec, WordByWord(tokenizer, source, target))

    return make


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")


@pytest.fixture(scope="session")
def until():
    """Waits for something that another thread brings about."""

    def wait(condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    return wait


class Site:
    """A server on a thread. After it is stopped, it can start again on the same port."""

    def __init__(self, service, hosts):
        self.service, self.app, self.port = service, make_app(service, hosts), 0
        self.backend = service.directions.all[0].translator.backend

    def start(self):
        self.service.is_stopping = False
        listener = listen("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.url, self.server = f"http://127.0.0.1:{self.port}/", make_server(self.app)
        self.thread = threading.Thread(target=self.server.run, args=([listener],))
        self.thread.start()

    def ask_to_stop(self):
        self.backend.free.set()
        self.server.should_exit = True

    def stop(self):
        self.ask_to_stop()
        self.thread.join()

    def request(self, method, route, **arguments):
        return requests.request(method, self.url + route, timeout=20, **arguments)

    def translate(self, q, route="translate", **fields):
        return self.request("POST", route, json={"q": q, "source": "en", "target": "de"} | fields)

    def suggest(self, q, s, method="POST", headers=None, **fields):
        fields = {"q": q, "s": s, "source": "en", "target": "de"} | fields
        return self.request(method, "suggest", json=fields, headers=headers)

    def upload(self, name, content, route="translate_file", **fields):
        fields = {"source": "en", "target": "de"} | fields
        return self.request("POST", route, data=fields, files={"file": (name, content)})


@pytest.fixture(scope="session")
def make_site(word_model, tmp_path_factory):
    made = []

    def make(*models, key=None, hosts=(), memory=None, corrections=None, threads=1, **limits):
        directions = Directions(
            models or [word_model()], memory=memory, needs_memory=bool(corrections)
        )
        folder = tmp_path_factory.mktemp("served")
        limits.setdefault("grace_seconds", 0.1)
        service = Service(directions, folder, Limits(**limits), key, threads, corrections)
        site = Site(service, hosts)
        site.start()
        made.append(site)
        return site

    yield make
    for site in made:
        site.stop()


@pytest.fixture(scope="session")
def site(make_site, word_model):
    """A server that tests share. It translates English to German and Arabic, and German back."""
    return make_site(word_model(), word_model("de", "en"), word_model("en", "ar"))


@pytest.fixture
def own_site(make_site):
    """Starts a server for one test. The next test does not wait for it to stop."""
    sites = []

    def start(*models, **options):
        sites.append(make_site(*models, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.ask_to_stop()
