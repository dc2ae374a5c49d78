import time

import numpy as np
import pytest

import seq2rnn
from seq2rnn.text.coded import VALUE, Anchor, CodedText


@pytest.fixture
def with_worker(toy_run, toy_test, monkeypatch):
    """A translator that seems always to be busy, so that its worker takes whatever it may."""
    monkeypatch.setattr("seq2rnn.runs.loading.LINES_FOR_A_WORKER", 2)
    translator = seq2rnn.load(toy_run, threads=1, workers=1)
    translator.translate(toy_test[0][:2])
    deadline = time.monotonic() + 60
    while translator.workers._idle.empty():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    with translator.workers._working_here:
        yield translator


def test_a_worker_gives_the_same_results(with_worker, translator, toy_test, monkeypatch):
    monkeypatch.setattr(with_worker, "_search", None)
    coded = CodedText(f"{toy_test[0][3]} {VALUE}", [Anchor(VALUE, 0)])
    lines = [*toy_test[0][:2], f"<b>{toy_test[0][2]}</b> 12", "", coded]
    for options in ({}, {"n_best": 2}, {"sample": True, "start": 7}, {"attention": True}):
        found, expected = (x.search(lines, **options) for x in (with_worker, translator))
        np.testing.assert_equal(found, expected)


def test_what_a_worker_lacks_is_not_given_to_it(with_worker, toy_test):
    first, second = toy_test[0][:2]
    assert with_worker.translate([first], memory={first: "Approved."}) == ["Approved."]
    (before,) = with_worker.search([second])[0]
    with_worker.model.output_bias.assign(np.zeros(with_worker.model.output_bias.shape))
    assert with_worker.search([second])[0][0].score != before.score


@pytest.mark.parametrize(
    "options", [{"threads": 1}, {"workers": 0}, {"threads": 2, "engine": "onnx"}]
)
def test_one_thread_and_other_engines_have_no_workers(toy_run, options):
    assert seq2rnn.load(toy_run, **options).workers is None


def test_workers_end_as_soon_as_their_translator_is_dropped(toy_run, toy_test, monkeypatch):
    monkeypatch.setattr("seq2rnn.runs.loading.LINES_FOR_A_WORKER", 2)
    translator = seq2rnn.load(toy_run, threads=1, workers=1)
    translator.translate(toy_test[0][:2])
    (process,) = translator.workers._processes
    del translator
    assert process.returncode is not None
