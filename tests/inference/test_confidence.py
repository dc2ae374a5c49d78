import numpy as np
import pytest
import sacrebleu

from seq2rnn.inference.confidence import fit_regression


def test_the_regression_finds_a_known_line_and_ignores_a_constant():
    x, noise = np.random.default_rng(0).uniform(size=(2, 5000))
    examples = [{"x": a, "noise": b, "same": 3} for a, b in zip(x, noise, strict=True)]
    regression = fit_regression(examples, 0.2 + 0.5 * x)
    weights = {name: weight for name, (weight, _, _) in regression.terms.items()}
    assert weights == pytest.approx({"x": 0.5, "noise": 0, "same": 0}, abs=0.01)
    assert regression.intercept == pytest.approx(0.2, abs=0.01)


def test_confidence_is_the_chrf_to_expect(translator, toy_test):
    sources, references = toy_test
    results = [best for (best,) in translator.search(sources)]
    confidence = np.array([result.confidence for result in results])
    pairs = zip(results, references, strict=True)
    chrf = np.array([sacrebleu.sentence_chrf(x.text, [y]).score / 100 for x, y in pairs])
    assert confidence.mean() == pytest.approx(chrf.mean(), abs=0.02)
    order = confidence.argsort()
    assert chrf[order[:75]].mean() < chrf[order[-75:]].mean()


def test_what_the_model_did_not_translate_is_certain_or_worthless(translator):
    lines = ["Hello.", "", "Собака спит на диване."]
    results = translator.search(lines, memory={"Hello.": "Hallo."})
    assert [best.confidence for (best,) in results] == [1, 1, 0]
