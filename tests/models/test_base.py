"""Every task's model is an ordinary Keras model."""

import subprocess
import sys

import keras
import numpy as np
import pytest

import seq2rnn

IDS = np.array([[260, 262, 261, 1], [261, 1, 1, 1]])


@pytest.mark.slow
@pytest.mark.parametrize("task", ["translate", "ensemble", "classify", "tag", "language_model"])
def test_a_model_has_a_summary_and_survives_a_save(toy_run, task_run, task, tmp_path):
    runs = {"translate": [toy_run], "ensemble": [toy_run] * 2}.get(task)
    model, inputs = seq2rnn.load(*runs or [task_run(task)]).model, [IDS, IDS] if runs else IDS
    assert isinstance(model, keras.Model)
    lines = []
    model.summary(print_fn=lambda text, **_: lines.append(text), expand_nested=True)
    assert f"Total params: {model.count_params():,}" in "".join(lines)
    assert "unbuilt" not in "".join(lines)

    model.save(tmp_path / "m.keras")
    loaded = keras.saving.load_model(tmp_path / "m.keras")
    np.testing.assert_array_equal(loaded(inputs), model(inputs))
    np.testing.assert_allclose(np.exp(model.predict(inputs, verbose=0)).sum(-1), 1, rtol=1e-4)


@pytest.mark.slow
def test_a_saved_model_opens_in_another_program_and_scores_as_the_translator_does(
    translator, tmp_path
):
    pair = "The dog sleeps.", "Der Hund schläft."
    ids = [
        [*side.encode(text), 1] for side, text in zip(translator.spec.tokenizers, pair, strict=True)
    ]
    translator.model.save(tmp_path / "m.keras")
    program = f"""if True:
        import keras, numpy as np, seq2rnn.models
        keras.config.set_dtype_policy("mixed_float16")
        source, target = {ids}
        result = keras.saving.load_model("m.keras")([np.array([source]), np.array([target])])
        print(result.numpy()[0, range(len(target)), target].sum())
    """
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)
    [score] = translator.score(pair[:1], pair[1:])
    assert float(output) == pytest.approx(score.log_probability, abs=1e-4)


def test_the_translator_follows_a_change_of_its_models_weights(toy_run):
    translator = seq2rnn.load(toy_run)
    assert "Katze" not in translator.translate(["The dog sleeps."])[0]
    bias = translator.model.output_bias
    bias.assign(
        bias + 100 * np.eye(bias.shape[0])[translator.spec.tokenizers.target.encode("Katze")[0]]
    )
    assert "Kat" in translator.translate(["The dog sleeps."])[0]


def test_a_language_models_call_gives_the_loss_that_evaluate_reports(task_run):
    generator, text = seq2rnn.load(task_run("language_model")), "  cat and\tcat\n"
    ids = generator.spec.tokenizers.target.encode(text)
    called = generator.model(np.array([ids])).numpy()[0, range(len(ids)), ids]
    assert -called.mean() == pytest.approx(generator.evaluate(text).loss, abs=1e-5)


def test_a_taggers_call_gives_the_probabilities_that_it_predicts(task_run):
    tagger = seq2rnn.load(task_run("tag"))
    ids = [*tagger.spec.tokenizers.source.encode("dog red cat"), 1, 1, 1]
    called = np.exp(tagger.model(np.array([ids])))[0, :3]
    np.testing.assert_allclose(called, tagger.probabilities(["dog red cat"])[0], atol=1e-5)
