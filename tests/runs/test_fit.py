import json
import shutil

import pytest
import sacrebleu

import seq2rnn
from seq2rnn import UserError
from seq2rnn.runs.configuration import read_config
from seq2rnn.storage.run_folder import Run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def again(toy_run, tmp_path):
    """Runs `fit` once more, on a copy of the finished run."""
    folder = shutil.copytree(toy_run, tmp_path / "run")
    return lambda *overrides: seq2rnn.fit(toy_run / "config.yaml", [f"output={folder}", *overrides])


def test_a_run_holds_its_settings_its_metrics_and_its_test_scores(toy_run):
    config = read_config(toy_run / "config.yaml")
    assert config.tokenizer.vocab_size and config.training.replicas
    records = list(map(json.loads, (toy_run / "metrics.jsonl").read_text().splitlines()))
    assert all(
        {"step", "loss", "seconds", "train_seconds", "target_tokens"} <= set(r) for r in records
    )
    assert records[-1]["step"] == 250
    assert records[-1]["loss"] < records[0]["loss"]
    assert json.loads((toy_run / "test/scores.json").read_text())["sentences"] == 300
    assert len(list(toy_run.glob("checkpoints/*"))) == 2


def test_the_stored_model_has_the_dev_score_that_the_log_gives_for_its_step(toy_run, in_float32):
    sources, references = zip(*Run(toy_run).dev.read(), strict=True)
    scores = {x["step"]: x["dev_bleu"] for x in Run(toy_run).records() if "dev_bleu" in x}
    bleu = sacrebleu.corpus_bleu(in_float32.translate(sources, beam=1), [references])
    assert scores[Run(toy_run).best_step()] == pytest.approx(bleu.score)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("seed=1", "is finished. To train it on, raise `training.max_steps`."),
        ("training.max_steps=9", "is finished"),
        ("training={max_steps: 999, max_epochs: 0.1}", "raise `training.max_epochs`."),
        ("training.learning_rate=1", "The new learning_rate had no effect"),
    ],
)
def test_a_finished_run_says_so_and_is_left_alone(again, tmp_path, printed, override, message):
    before = contents(tmp_path)
    again(override)
    assert message in printed.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model.cell=lstm", "`model.cell` was gru and is now lstm"),
        ("tokenizer.vocab_size=777", "`tokenizer.vocab_size` was .* and is now 777"),
        ("seed=2", "`seed` was 1"),
        ("training.optimizer=adam", "`training.optimizer` was soap and is now adam"),
        ("training.init_from=another", "did not start from .*another"),
        ("data.copy_literals=false", "`data.copy_literals` was True and is now False"),
        ("data.train=toy:test", "content of `data.train`"),
        ("data.train.weight=2", "content of `data.train`"),
        ("data.dev=toy:test", "content of `data.dev`"),
    ],
)
def test_a_changed_run_is_refused_by_name(again, tmp_path, override, message):
    before = contents(tmp_path)
    with pytest.raises(UserError, match=message):
        again(override)
    assert contents(tmp_path) == before


@pytest.mark.usefixtures("only_training")
def test_a_larger_budget_goes_on_from_the_last_whole_checkpoint(again, tmp_path, printed):
    run = Run(tmp_path / "run")
    max(run.checkpoints.iterdir()).write_bytes(b"torn")
    (run.checkpoints / ".draft-1-step-000000251.npz").write_bytes(b"left by a kill")
    rank = run.best_rank()
    again("training.max_steps=260")
    log = printed.readouterr().err
    assert "is damaged" in log
    assert "Resuming from step 2" in log
    progress = run.last_checkpoint().progress
    assert (progress["budget_set_at"]["max_steps"], progress["step"]) == (200, 260)
    assert {path.name for path in run.checkpoints.iterdir()} == {
        "step-000000200.npz",
        "step-000000250.damaged",
        "step-000000260.npz",
    }
    assert not run.test.scores.exists()  # They were those of the earlier model.
    assert run.best_rank() >= rank
    steps = [json.loads(line)["step"] for line in run.metrics.read_text().splitlines()]
    assert steps == sorted(steps)


def test_a_run_without_a_whole_checkpoint_is_not_overwritten(again, tmp_path):
    for path in (tmp_path / "run/checkpoints").iterdir():
        path.write_bytes(b"")
    with pytest.raises(UserError, match="Every checkpoint"):
        again()
    shutil.rmtree(tmp_path / "run/checkpoints")
    with pytest.raises(UserError, match="Nothing was overwritten"):
        again()


def test_an_output_that_holds_the_users_own_config_is_refused(tiny_config):
    with pytest.raises(UserError, match=r"holds config\.yaml"):
        seq2rnn.fit(tiny_config, [f"output={tiny_config.parent}"])


def test_an_absurd_model_is_refused_before_it_is_made(tiny_config):
    overrides = ["model.hidden_size=2048", "model.decoder_layers=8", "model.encoder_layers=8"]
    with pytest.raises(UserError, match=r"parameters.*limit"):
        seq2rnn.fit(tiny_config, overrides)


def test_twenty_lines_train_the_plain_model_with_scheduled_sampling(tiny_config, printed):
    config = json.loads(tiny_config.read_text())
    config["tokenizer"] = {"type": "char", "joint": False, "vocab_size": 8000}
    config["model"] |= {"cell": "lstm", "attention": "none", "initial_state": "learned"}
    config["training"] = {"teacher_forcing": {"start": 1, "end": 0.5}}
    run = seq2rnn.fit(config, callbacks=[lambda record: True])
    assert "from the corpus: 400 steps. That takes roughly 2 minutes." in printed.readouterr().err
    [[result]] = seq2rnn.load(run).search(["I see 5 cats here."], attention=True)
    assert result.text
    assert result.attention is None


def test_pairs_in_memory_train_until_a_callback_stops_them_and_the_runs_config_goes_on(
    tiny_config, monkeypatch, printed
):
    monkeypatch.setattr("seq2rnn.runs.concluding.write_report", lambda *_: None)
    config, steps = json.loads(tiny_config.read_text()), []
    config["data"]["train"] = [(f"I see {n}\ncats.", f"Ich sehe {n} Katzen.") for n in range(20)]
    config["model"] |= {"cell": "vanilla", "attention": "none", "bidirectional": False}
    config["training"] |= {"validate_every": 2, "optimizer": "adam"}
    callbacks = [lambda record: steps.append(record["step"]), lambda record: record["step"] == 4]
    run = Run(seq2rnn.fit(config, callbacks=callbacks))
    assert steps == [2, 4]
    assert run.test.scores.exists()

    seq2rnn.fit(run.config, callbacks=callbacks)
    assert steps == [2, 4, 6]
    seq2rnn.fit(config)
    assert "is finished" in printed.readouterr().err
    before = contents(run.folder)
    config["data"]["train"].append(("One more.", "Noch eins."))
    with pytest.raises(UserError, match="the content of `data"):
        seq2rnn.fit(config)
    assert contents(run.folder) == before


@pytest.mark.parametrize("callbacks", [print, ["stop"], [dict]])
def test_callbacks_must_be_a_list_of_functions(tiny_config, callbacks):
    with pytest.raises(UserError, match="must be a list of functions"):
        seq2rnn.fit(tiny_config, callbacks=callbacks)


def test_a_finished_run_takes_up_a_new_search_even_if_that_is_interrupted(
    again, toy_run, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("seq2rnn.runs.concluding.calibrate", lambda *_: 1 / 0)
        again("search.consensus=2")
    assert (tmp_path / "run/unfinished").exists()
    monkeypatch.setattr("seq2rnn.runs.concluding.write_report", lambda *_: None)
    run = Run(again("search.consensus=2"))
    assert run.last_checkpoint().progress["step"] == 250 and not run.unfinished.exists()
    translator, odd = (
        seq2rnn.load(run.folder),
        ["Sleeps a small the dog dog.", "Why does a cat buy?"],
    )
    expected = seq2rnn.load(toy_run).translate(odd, consensus=2, temperature=9)
    assert translator.translate(odd, temperature=9) == expected


def test_without_a_test_split_dev_gets_the_verdict(tiny_config):
    overrides = [f"data.dev={tiny_config.with_name('pairs.tsv')}", "model.cell=vanilla"]
    with pytest.warns(seq2rnn.Seq2RnnWarning, match="does not beat the nearest"):
        run = seq2rnn.fit(tiny_config, overrides)
    report = (run / "report.html").read_text("utf-8")
    assert "<strong>Dev:</strong> BLEU" in report and "Verdict:" in report

    scores = (run / "dev/scores.json").read_bytes()
    (run / "dev/scores.json").unlink()
    with pytest.warns(seq2rnn.Seq2RnnWarning):
        seq2rnn.fit(tiny_config, overrides)
    assert (run / "dev/scores.json").read_bytes() == scores


@pytest.mark.usefixtures("only_training")
def test_the_patterns_to_keep_are_stored_with_the_model(tiny_config):
    run = seq2rnn.fit(tiny_config, ["data.keep=big cats?", "training.max_steps=1"])
    [[result]] = seq2rnn.load(run).search(["I see big cats here."], beam=1)
    assert result.spans == ["big cats"]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["data.keep=a(?=b)"], "RE2"),
        (["data.keep=a("], "not a regular expression"),
        (["data.keep=a", "data.copy_literals=false"], "needs a model with slots"),
    ],
)
def test_a_pattern_that_cannot_be_kept_is_refused(tiny_config, overrides, message):
    with pytest.raises(UserError, match=message):
        seq2rnn.fit(tiny_config, overrides)
