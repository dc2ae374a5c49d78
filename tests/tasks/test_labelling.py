import json
import shutil

import numpy as np
import pytest
import tensorflow as tf

import seq2rnn
from seq2rnn import UserError, cli

TEXTS = ["dog red cat", "", " 猫\tblue  dog cat dog ", "🦭 </s> cafe\u0301 10\xa0000", "<b>"]


@pytest.fixture(scope="module")
def classifier(task_run):
    return seq2rnn.load(task_run("classify"))


@pytest.fixture(scope="module")
def tagger(task_run):
    return seq2rnn.load(task_run("tag"))


def test_a_classifier_learns_its_classes_and_leaves_a_blank_blank(classifier):
    assert classifier.labels == ["<b>", "blue", "red"]
    assert classifier.predict(TEXTS[:3]) == ["red", "", "blue"]
    assert [x.sum() for x in classifier.probabilities(TEXTS)] == pytest.approx([1, 0, 1, 1, 1])


def test_a_tagger_learns_from_context_and_tags_every_word(tagger):
    tags = tagger.predict(TEXTS)
    assert tags[0] == ["FIRST", "ANIMAL", "COLOUR"]
    assert list(map(len, tags)) == [3, 0, 5, 4, 1]


@pytest.mark.parametrize("kind", ["classifier", "tagger"])
def test_a_text_gets_the_same_alone_and_padded(request, kind):
    labeller = request.getfixturevalue(kind)
    for text, together in zip(TEXTS, labeller.probabilities(TEXTS * 3), strict=False):
        np.testing.assert_allclose(labeller.probabilities([text])[0], together, atol=1e-5)
    assert labeller.predict([]) == []


def test_evaluating_counts_unknown_labels_and_blanks_as_mistakes(classifier, tagger):
    texts = ["dog red", "dog red", "", "dog red"]
    result = classifier.evaluate(texts, ["red", "green", "red", ""])
    assert (result.accuracy, result.labels) == (pytest.approx(100 / 3), 3)
    assert tagger.evaluate(["red dog cat"], [["FIRST", "COLOUR", "X"]]).labels == 3
    with pytest.raises(UserError, match="Sentence 1: 3 words but 2 tags"):
        tagger.evaluate(["red dog cat"], ["FIRST COLOUR"])


@pytest.mark.parametrize(("kind", "key"), [("classifier", "label"), ("tagger", "tags")])
def test_exports_equal_predict(request, kind, key, tmp_path):
    labeller = request.getfixturevalue(kind)
    labeller.export(tmp_path / "text")
    served = tf.saved_model.load(str(tmp_path / "text"))
    out = served.signatures["serving_default"](tf.constant(TEXTS))
    lines = [x if isinstance(x, str) else " ".join(x) for x in labeller.predict(TEXTS)]
    assert [x.decode() for x in out[key].numpy()] == lines
    for row, wanted in zip(out["probabilities"], labeller.probabilities(TEXTS), strict=True):
        np.testing.assert_allclose(row[: len(wanted)], wanted, atol=1e-5)
    for texts in ([], [""]):
        out = served.signatures["serving_default"](tf.constant(texts, tf.string))
        assert out[key].numpy().tolist() == [b""] * len(texts)


def test_an_ids_export_ignores_its_padding(tagger, tmp_path):
    tagger.export(tmp_path, ids=True)
    served, ids = (
        tf.saved_model.load(str(tmp_path)),
        tagger.spec.tokenizers.source.encode(TEXTS[0]),
    )
    out = served.signatures["serving_default"](
        ids=tf.constant([[*ids, -1]]), length=tf.constant([len(ids)])
    )
    np.testing.assert_allclose(out["probabilities"], tagger.probabilities(TEXTS[:1]), atol=1e-5)


def test_the_commands_predict_and_evaluate(task_run, tmp_path, capsys):
    def run(*arguments):
        capsys.readouterr()
        assert cli.run(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    (tmp_path / "in.txt").write_text("dog red cat\n\n")
    assert run("predict", task_run("tag"), tmp_path / "in.txt") == "FIRST ANIMAL COLOUR\n\n"
    first, _ = run("predict", task_run("classify"), tmp_path / "in.txt", "--json").splitlines()
    assert json.loads(first)["probabilities"][json.loads(first)["label"]] > 0.5

    scores = json.loads(run("evaluate", task_run("tag"), "--json"))
    assert scores == json.loads((task_run("tag") / "test/scores.json").read_text())
    assert scores["accuracy"] > 95
    (tmp_path / "own.tsv").write_text("text\tlabel\ndog red\tred\ndog blue\tred\n")
    table = run("evaluate", task_run("classify"), "--source", tmp_path / "own.tsv")
    assert table.startswith("Accuracy 50.00% on 2 labels")
    own = ["--source", str(tmp_path / "own.tsv"), "--columns", "label,1"]
    assert cli.run(["evaluate", str(task_run("classify")), *own]) == 0
    assert "100% of the labels are not the model's" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("translate RUN", "is a tagger. Use `seq2rnn predict` with this model"),
        ("generate RUN", "is a tagger"),
        ("evaluate RUN --beam 2", "--beam is for translation"),
        ("export RUN out --with RUN", "only translators can be"),
    ],
)
def test_what_is_for_another_task_is_refused(task_run, capsys, arguments, message):
    assert cli.run([str(task_run("tag")) if x == "RUN" else x for x in arguments.split()]) == 2
    assert message in capsys.readouterr().err


def test_fine_tuning_refuses_new_labels_and_other_tasks(task_run, tmp_path):
    (tmp_path / "new.tsv").write_text("a cat\tred\nthe dog\tred\na dog\tgreen\n")
    config = {
        "task": "classify",
        "output": tmp_path / "run",
        "data": dict.fromkeys(("train", "dev"), tmp_path / "new.tsv"),
    }
    with pytest.raises(UserError, match="lacks: 'green'"):
        seq2rnn.fit(config, [f"training.init_from={task_run('classify')}"])
    with pytest.raises(UserError, match="is a tagger"):
        seq2rnn.fit(config, [f"training.init_from={task_run('tag')}"])


def test_a_setting_that_the_task_does_not_use_gets_a_warning(task_run, tmp_path):
    run = shutil.copytree(task_run("tag"), tmp_path / "run")
    with pytest.warns(seq2rnn.Seq2RnnWarning, match="teacher_forcing` has no effect on a tagger"):
        seq2rnn.fit(run / "config.yaml", [f"output={run}", "training.teacher_forcing=0.5"])
