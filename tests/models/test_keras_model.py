"""Keras's own `compile`, `fit` and `summary`, on the models of every task."""

import re
import shutil

import keras
import numpy as np
import pytest

import seq2rnn
from seq2rnn import Seq2RnnWarning, UserError
from seq2rnn.models.weights import assign, named_weights

SOURCES = ["I feed the dogs.", "My friend has seen the 7 black dogs."]
TARGETS = ["Ich sehe die Katzen.", "Mein Freund hat die 7 schwarzen Hunde gesehen."]
TEXTS = ["dog red cat cat dog", "blue cat"]
TAGS = [["FIRST", "ANIMAL", "ANIMAL", "ANIMAL", "ANIMAL"], ["FIRST", "COLOUR"]]


@pytest.mark.parametrize("members", [1, 2])
def test_the_loss_and_the_metrics_leave_out_the_padding(toy_run, members):
    translator = seq2rnn.load(*[toy_run] * members)
    model, (x, y) = translator.model, translator.arrays(SOURCES, TARGETS)
    scores = translator.score(SOURCES, TARGETS)
    loss = -sum(score.log_probability for score in scores) / sum(score.tokens for score in scores)
    is_right = np.argmax(model(x), 2) == y
    accuracy = np.mean([*is_right[0, : scores[0].tokens], *is_right[1]])

    model.compile(metrics=["accuracy", "sparse_categorical_crossentropy"], run_eagerly=True)
    found = model.evaluate(x, y, verbose=0, return_dict=True)
    expected = {"loss": loss, "accuracy": accuracy, "sparse_categorical_crossentropy": loss}
    assert found == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    "loss",
    [
        "sparse_categorical_crossentropy",
        "SparseCategoricalCrossentropy",
        keras.losses.sparse_categorical_crossentropy,
        keras.losses.SparseCategoricalCrossentropy(),
        keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    ],
)
def test_a_cross_entropy_is_right_however_it_is_given(task_run, loss):
    classifier = seq2rnn.load(task_run("classify"))
    x, y = classifier.arrays(TEXTS, ["blue", "blue"])
    expected = -np.log(classifier.probabilities(TEXTS))[:, y[0, 0]].mean()
    classifier.model.compile(loss=loss, run_eagerly=True)
    assert classifier.model.evaluate(x, y[:, 0], verbose=0) == pytest.approx(expected, rel=1e-4)


def test_a_tagger_is_judged_on_its_words_in_batches_of_any_length(task_run):
    tagger = seq2rnn.load(task_run("tag"))
    x, y = tagger.arrays(TEXTS, TAGS)
    tagger.model.compile(metrics=["accuracy"])
    rows = zip(tagger.probabilities(TEXTS), y, strict=True)
    losses = [-np.log(p[range(len(p)), tags[: len(p)]]) for p, tags in rows]
    for first in (0, 1):
        loss = np.concatenate(losses[first:]).mean()
        accuracy = tagger.evaluate(TEXTS[first:], TAGS[first:]).accuracy / 100
        found = tagger.model.evaluate(x[first:], y[first:], verbose=0)
        assert found == pytest.approx([loss, accuracy], rel=1e-4)


def test_a_language_models_arrays_give_the_loss_that_it_reports(task_run):
    generator, text = seq2rnn.load(task_run("language_model")), "  cat and\tcat\n  dog and\tdog\n"
    scores = generator.evaluate(text)
    generator.model.compile(run_eagerly=True)
    loss = generator.model.evaluate(*generator.arrays(text, scores.tokens), verbose=0)
    assert loss == pytest.approx(scores.loss, rel=1e-4)


@pytest.mark.parametrize("task", ["translate", "tag", "language_model"])
def test_dropout_is_on_only_in_training_and_follows_keras_seed(toy_run, task_run, task):
    trained = seq2rnn.load(toy_run if task == "translate" else task_run(task)).model
    model = type(trained)(
        trained.architecture.model_copy(update={"dropout": 0.5}), trained.vocabularies
    )
    assign(named_weights(model), trained.get_named_weights())
    ids = np.array([[260, 262, 261, 1]])
    inputs, outputs = [ids, ids] if task == "translate" else ids, []
    np.testing.assert_array_equal(model(inputs), trained(inputs))
    for _ in range(2):
        keras.utils.set_random_seed(0)
        outputs.append([model(inputs, training=True).numpy() for _ in range(2)])
    np.testing.assert_array_equal(*outputs)
    assert not np.array_equal(*outputs[0])


def test_what_keras_trains_is_saved_as_a_model_that_the_commands_take(toy_run, command, tmp_path):
    translator = seq2rnn.load(toy_run)
    assert translator.translate(SOURCES[:1]) != TARGETS[:1]
    translator.model.compile(keras.optimizers.Adam(0.003), "sparse_categorical_crossentropy")
    translator.model.fit(*translator.arrays(SOURCES, TARGETS), epochs=15, verbose=0)
    scores = translator.score(SOURCES, TARGETS)
    assert np.exp(scores[0].log_probability) > 0.5

    translator.save("tuned")
    for engine in ("auto", "onnx", "tensorflow"):
        found = seq2rnn.load("tuned", engine=engine).score(SOURCES, TARGETS)
        np.testing.assert_allclose(found, scores, atol=1e-3)
    (tmp_path / "in.txt").write_text("\n".join(SOURCES))
    lines = command("translate", "tuned", "in.txt").splitlines()
    assert lines == translator.translate(SOURCES)
    assert (tmp_path / "tuned/graphs.npz").exists()


def test_a_keras_file_keeps_the_loss_and_the_optimizers_state(task_run, tmp_path):
    classifier = seq2rnn.load(task_run("classify"))
    model, examples = classifier.model, classifier.arrays(TEXTS, ["blue", "blue"])
    model.compile("adam", run_eagerly=True)
    model.train_on_batch(*examples)
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    assert loaded.optimizer.iterations == 1
    assert loaded.evaluate(*examples, verbose=0) == model.evaluate(*examples, verbose=0)


def test_a_save_replaces_nothing_but_an_earlier_save(task_run, tmp_path):
    run = task_run("classify")
    classifier = seq2rnn.load(run)
    classifier.save(tmp_path / "saved")
    bias = classifier.model.chooser.bias
    bias.assign(bias + 100 * np.eye(3)[classifier.labels.index("red")])
    classifier.save(tmp_path / "saved")
    assert seq2rnn.load(tmp_path / "saved").predict(["blue cat"]) == ["red"]

    shutil.copytree(run / "model", tmp_path / "trained")
    (tmp_path / "saved/notes.txt").write_text("Mine.")
    for folder in (run, run / "model", tmp_path / "trained", tmp_path / "saved", tmp_path):
        with pytest.raises(UserError, match="Give a new folder"):
            classifier.save(folder)
    assert seq2rnn.load(tmp_path / "trained").predict(["blue cat"]) == ["blue"]


def test_an_ensemble_is_not_saved(toy_run, tmp_path):
    with pytest.raises(UserError, match="one by one"):
        seq2rnn.load(toy_run, toy_run).save(tmp_path / "saved")


def test_examples_that_do_not_fit_are_refused(translator, task_run):
    tagger, generator = (seq2rnn.load(task_run(task)) for task in ("tag", "language_model"))
    for predictor, arguments, message in [
        (translator, (SOURCES, TARGETS[:1]), "2 sources but 1 targets"),
        (translator, ([], []), "no examples"),
        (tagger, (["cat"], ["VERB"]), "only these labels"),
        (tagger, (["cat dog"], ["FIRST"]), "Sentence 1"),
        (generator, ([],), "not blank"),
    ]:
        with pytest.raises(UserError, match=message):
            predictor.arrays(*arguments)


def test_targets_that_the_model_could_never_write_get_a_warning(translator):
    with pytest.warns(Seq2RnnWarning, match="1 of the 2 targets"):
        translator.arrays(SOURCES, ["Жук.", TARGETS[1]])


def test_the_summary_shows_the_cells_and_attention_with_their_shapes(translator):
    printed = []
    translator.model.summary(print_fn=printed.append)
    rows = [re.split(r"\s*│\s*", line)[1:-1] for line in printed[0].splitlines() if "│" in line]
    attention = 128 * 64 + 128 * 64 + 64 + 64
    assert ["decoder.attention (AdditiveAttention)", "(None, None, 128)", f"{attention:,}"] in rows
    assert [shape for name, shape, _ in rows if "cell" in name] == ["(None, None, 128)"] * 4
    assert printed[0].count("(GRUCell)") == 4
    assert sum(int(row[2].replace(",", "") or 0) for row in rows) == translator.model.count_params()
