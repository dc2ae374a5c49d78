import json
import math
import signal

import numpy as np
import pytest
import tensorflow as tf

import seq2rnn
from seq2rnn import UserError, cli
from seq2rnn.storage.run_folder import Run
from seq2rnn.training.update import Updater

LINES = {f"  {word} and\t{word}" for word in ("cat", "dog", "猫")}


@pytest.fixture(scope="module")
def run(task_run):
    return task_run("language_model")


@pytest.fixture(scope="module")
def generator(run):
    return seq2rnn.load(run)


def test_the_loss_nears_the_texts_own_entropy_and_a_token_is_a_character(run, generator, capsys):
    assert cli.run(["evaluate", str(run), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["tokens"] == scores["characters"] == len((run / "test/source.txt").read_text())
    # Each line is one choice of three, and three lines have 38 characters.
    assert generator.evaluate(sorted(LINES) * 9).loss == pytest.approx(
        3 * math.log(3) / 38, rel=0.3
    )
    assert scores["perplexity"] == pytest.approx(math.exp(scores["loss"]))


def test_scoring_in_lanes_and_windows_is_scoring_each_lane_at_once(generator):
    text = "".join(f"{line}\n" for line in sorted(LINES)) * 111 + "🦭\n"
    ids = generator.spec.tokenizers.target.encode(f"\n{text}")
    half = len(ids) // 2
    assert half > 2000 and len(ids) % 2 == 0  # Two lanes, of which the second is shorter.
    score, blank = tf.function(generator.model.score, autograph=False), np.zeros((1, 64), "f")
    nats = sum(np.sum(score(tf.constant([x]), blank)[0]) for x in (ids[: half + 1], ids[half:]))
    assert generator.evaluate(text).loss == pytest.approx(nats / (len(ids) - 1), rel=1e-4)


def test_it_writes_what_it_learned_with_spaces_tabs_and_line_ends(generator):
    assert generator.generate("  cat and\tcat\r\n  dog", length=9, top_k=1) == " and\tdog\n"
    assert set(generator.generate(length=99, temperature=0.3).split("\n")[:-1]) <= LINES


def test_a_sample_follows_its_seed_and_is_text(generator):
    first, again, other = (generator.generate(seed=n, temperature=50) for n in (1, 1, 2))
    assert first == again != other
    assert len(first) == 500
    assert set(first) == set("\n".join(LINES))
    with pytest.raises(UserError, match="`length` is 0"):
        generator.generate(length=0)


def test_the_command_prints_the_prompt_and_its_sequel(run, capsys):
    assert cli.run(["generate", str(run), "--prompt", "  cat", "--length=8", "--top-k=1"]) == 0
    assert capsys.readouterr().out == "  cat and\tcat\n"


def test_an_export_equals_generate(generator, tmp_path):
    prompts = ["  do", "", "  cat and\tcat\r\n\x00🦭e\u0301"]
    generator.export(tmp_path / "out")
    served = tf.saved_model.load(str(tmp_path / "out"))
    plain = served.signatures["serving_default"](tf.constant(prompts))
    assert [x.decode() for x in plain["continuation"].numpy()] == list(
        map(generator.generate, prompts)
    )
    own = served.signatures["controlled"](
        text=tf.constant(prompts[:1]),
        pieces=tf.constant(30),
        seed=tf.constant(7, tf.int64),
        temperature=tf.constant(3.0),
    )
    wanted = generator.generate(prompts[0], length=30, seed=7, temperature=3)
    assert own["continuation"][0].numpy().decode() == wanted


def test_a_finished_run_keeps_its_window_and_has_nothing_to_complain_of(run, printed):
    config = {"task": "language_model", "output": run, "data": {"train": run.parent / "text.txt"}}
    settings = ["tokenizer.type=char", "training.batch_tokens=200"]
    seq2rnn.fit(config, settings)
    *_, finished, score = printed.readouterr().err.splitlines()
    assert finished.endswith("raise `training.max_steps`.") and score.startswith("Test: Loss")


def test_two_windows_have_the_loss_of_both_at_once(trainer):
    made = trainer("language_model", "model.embedding_dropout=0", "model.word_dropout=0")
    batches, (first, second, *_) = made.objective.batches, made.objective.batches.plan(0)
    start, ids = batches.get(first)
    whole, _ = made.objective.model.score(np.hstack([ids, batches.get(second)[1][:, 1:]]), start)
    losses = [
        made.updater.gradients.compute(rows, step=0, spent=0).loss for rows in (first, second)
    ]
    assert sum(losses) == pytest.approx(np.sum(whole), rel=1e-4)


def test_readers_go_on_where_they_stopped_and_resuming_keeps_their_states(
    run, tmp_path, monkeypatch, only_training
):
    def fit(name):
        settings = ["training.max_steps=6", "training.optimizer=adam"]
        seq2rnn.fit(run / "config.yaml", [f"output={tmp_path / name}", *settings])
        return Run(tmp_path / name).last_checkpoint().arrays

    windows, update = [], Updater.update

    def watched(updater, rows, step, *rest):
        windows.append(updater.gradients.batches.get(rows)[1])
        if len(windows) == 9:
            signal.raise_signal(signal.SIGINT)
        return update(updater, rows, step, *rest)

    monkeypatch.setattr(Updater, "update", watched)
    unbroken = fit("unbroken")
    with pytest.raises(KeyboardInterrupt):
        fit("broken")
    np.testing.assert_equal(fit("broken"), unbroken)
    assert unbroken["carried/10"].any()
    np.testing.assert_equal(np.array(windows)[:5, :, -1], np.array(windows)[1:6, :, 0])
