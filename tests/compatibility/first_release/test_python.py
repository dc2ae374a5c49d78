"""The models of docs/python.md give what they gave in the first release.

`fit` is in test_runs.py, `export` in test_exports.py and the layers in test_layers.py.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import seq2rnn

SOURCES = [
    "The dog sleeps.",
    "The cat has 12 books.",
    "",
    "The bird reads https://example.org/news today.",
    "The horse writes to post@example.org today.",
    "The cat runs. The bird sings.",
]
REFERENCES = [
    "Der Hund schläft.",
    "Die Katze hat 12 Steine.",
    "",
    "Der Vogel liest heute https://example.org/news vor.",
    "Das Pferd schreibt an post@example.org zurück.",
    "Die Katze läuft. Der Vogel singt.",
]
# The training text translates "sleeps" in three ways, so the options of a search decide these.
AMBIGUOUS = ["The dog sleeps.", "The cat sleeps.", "The horse sleeps.", "The bird sleeps."]
SEARCHES = {
    "greedy": {"beam": 1},
    "n_best": {"beam": 2, "n_best": 3},
    "length_penalty": {"length_penalty": 0.2},
    "margin": {"margin": 0.05},
    "no_margin": {"margin": 0},
    "sample": {"sample": True},
    "seed": {"sample": True, "seed": 2},
    "temperature": {"sample": True, "temperature": 0.3},
    "top_k": {"sample": True, "top_k": 1},
    "top_p": {"sample": True, "top_p": 0.6},
}
GENERATIONS = {
    "length": {},
    "seed": {"seed": 7},
    "temperature": {"temperature": 0.1},
    "top_k": {"top_k": 2},
    "top_p": {"top_p": 0.5},
}
LABELLED = {
    "classify": (
        ["The dog sings.", "", "The cat jumps today.", "The bird sits in a café."],
        ["sound", "rest", "motion", "motion"],
    ),
    "tag": (
        ["The dog runs .", "", "The small cat sings today ."],
        [["DET", "NOUN", "VERB", "PUNCT"], [], ["DET", "NOUN", "NOUN", "VERB", "ADV", "PUNCT"]],
    ),
}
MISTAKES = {
    "missing model": lambda translator: seq2rnn.load("missing"),
    "missing config": lambda translator: seq2rnn.fit("missing.yaml"),
    "unknown setting": lambda translator: seq2rnn.fit("translate.yaml", ["model.unknown=1"]),
    "mixed ensemble": lambda translator: seq2rnn.load("translate", "classify"),
    "unknown option": lambda translator: translator.translate(AMBIGUOUS, unknown=1),
    "empty beam": lambda translator: translator.translate(AMBIGUOUS, beam=0),
    "unequal sides": lambda translator: translator.score(SOURCES, REFERENCES[:1]),
}


def fields(result, names):
    return {name: getattr(result, name) for name in names.split()}


def described(results):
    names = "text score pieces source_pieces attention"
    return [[fields(result, names) for result in n_best] for n_best in results]


@pytest.fixture(scope="module")
def translator(shared_copy):
    return seq2rnn.load(shared_copy / "translate", device="cpu", threads=1)


@pytest.fixture(scope="module", params=LABELLED)
def labeller(request, shared_copy):
    return request.param, seq2rnn.load(str(shared_copy / request.param / "model"))


@pytest.fixture(scope="module")
def language_model(shared_copy):
    return seq2rnn.load(model=shared_copy / "language_model")


def test_languages(translator):
    assert (translator.source_language, translator.target_language) == ("en", "de")


def test_translate(translator, assert_as_released):
    assert_as_released("python/translate", translator.translate(texts=SOURCES))


def test_translate_takes_the_beam_second(translator, assert_as_released):
    assert_as_released("python/translate/beam", translator.translate(AMBIGUOUS, 1))


def test_translate_from_several_threads(translator, assert_as_released):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda text: translator.translate([text])[0], SOURCES))
    assert_as_released("python/translate", results)


def test_search_with_attention(translator, assert_as_released):
    results = translator.search(texts=SOURCES, attention=True)
    assert isinstance(results[0][0].attention, np.ndarray)
    assert_as_released("python/search/attention", described(results))


@pytest.mark.parametrize("name", SEARCHES)
def test_search_options(translator, assert_as_released, name):
    results = translator.search(AMBIGUOUS, **SEARCHES[name])
    assert_as_released(f"python/search/{name}", described(results))
    assert translator.translate(AMBIGUOUS, **SEARCHES[name]) == [x[0].text for x in results]


def test_score(translator, assert_as_released):
    scores = translator.score(sources=SOURCES[:2], targets=REFERENCES[:2])
    assert_as_released("python/score", [fields(x, "log_probability tokens") for x in scores])


@pytest.mark.parametrize(
    ("name", "references", "options"),
    [
        ("one_reference", REFERENCES, {}),
        ("two_references", [REFERENCES, [x.replace("Steine", "Bücher") for x in REFERENCES]], {}),
        ("options", REFERENCES, {"ter": True, "moses": True, "beam": 1}),
    ],
    ids=["one_reference", "two_references", "options"],
)
def test_evaluate_translations(translator, assert_as_released, name, references, options):
    scores = translator.evaluate(sources=SOURCES, references=references, **options)
    names = "bleu chrf ter signature intervals sentences"
    assert_as_released(f"python/evaluate/{name}", fields(scores, names))


def test_ensemble(shared_copy, assert_as_released):
    ensemble = seq2rnn.load(shared_copy / "translate", shared_copy / "second-model")
    assert_as_released("python/ensemble", described(ensemble.search(SOURCES)))


def test_predict(labeller, assert_as_released):
    task, model = labeller
    assert_as_released(f"python/{task}/predict", model.predict(texts=LABELLED[task][0]))


def test_probabilities(labeller, assert_as_released):
    task, model = labeller
    arrays = model.probabilities(texts=LABELLED[task][0])
    found = {"labels": model.labels, "shapes": [x.shape for x in arrays], "values": arrays}
    assert_as_released(f"python/{task}/probabilities", found)


def test_evaluate_labels(labeller, assert_as_released):
    task, model = labeller
    texts, references = LABELLED[task]
    scores = model.evaluate(texts=texts, references=references)
    assert_as_released(f"python/{task}/evaluate", fields(scores, "accuracy labels classes"))


def test_generate_with_defaults(language_model, assert_as_released):
    assert_as_released("python/generate", language_model.generate())


@pytest.mark.parametrize("name", GENERATIONS)
def test_generate_options(language_model, assert_as_released, name):
    text = language_model.generate(prompt="The ho", length=60, **GENERATIONS[name])
    assert_as_released(f"python/generate/{name}", text)


@pytest.mark.parametrize(
    "text",
    ["The dog runs.\nThe cat sings.\n", ["The dog runs.", "The cat sings."]],
    ids=["string", "lines"],
)
def test_evaluate_text(language_model, assert_as_released, text):
    names = "loss perplexity bits_per_character tokens characters"
    scores = language_model.evaluate(text=text)
    assert_as_released("python/language_model/evaluate", fields(scores, names))


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_raises_a_user_error(translator, fresh_copy, name):
    with pytest.raises(seq2rnn.UserError) as caught:
        MISTAKES[name](translator)
    assert isinstance(caught.value, ValueError)
