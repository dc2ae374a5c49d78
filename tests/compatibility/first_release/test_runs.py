"""The first release's checkpoints resume, and a run's files keep their keys.

Dropout may draw other masks in a later release, so the weights after resuming are not compared.
"""

import json
import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import seq2rnn

STEPS = {"translate": 600, "classify": 300, "tag": 300, "language_model": 400}
RESUMED_TOLERANCE = 0.01
"""How far two tiny steps may move a score. A model that had lost its weights would be far off."""


def read(path):
    return Path(path).read_text(encoding="utf-8")


def keys(value):
    """Keeps the keys of nested objects, and drops their values."""
    return {key: keys(x) for key, x in value.items()} if isinstance(value, dict) else None


def contents(run):
    """What the files of a run should still hold after two more steps."""
    return {
        "texts": {f"{x.parent.name}/{x.name}": read(x) for x in run.glob("*/*.txt")},
        "model files": dict.fromkeys(path.name for path in (run / "model").iterdir()),
        "model.json": keys(json.loads(read(run / "model/model.json"))),
        "config.yaml": keys(YAML(typ="safe").load(read(run / "config.yaml"))),
        "metrics.jsonl": keys(json.loads(read(run / "metrics.jsonl").splitlines()[-1])),
        "scores.json": json.loads(read(run / "test/scores.json")),
    }


def fit_by_command(command, task, overrides):
    output = command(f"fit {task}.yaml --device cpu --threads 1 --verbose", *overrides)
    assert "100.00" in output


def fit_by_path(command, task, overrides):
    assert seq2rnn.fit(f"{task}.yaml", overrides).samefile(task)


def fit_by_stored_config(command, task, overrides):
    assert seq2rnn.fit(Path(task, "config.yaml"), overrides).samefile(task)


def fit_by_dict(command, task, overrides):
    config = YAML(typ="safe").load(read(f"{task}.yaml"))
    assert seq2rnn.fit(config=config, overrides=overrides, device="cpu", threads=1).samefile(task)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "fit"),
    [
        ("translate", fit_by_command),
        ("classify", fit_by_path),
        ("tag", fit_by_stored_config),
        ("language_model", fit_by_dict),
    ],
)
def test_a_checkpoint_resumes(command, assert_kept, assert_resumed, task, fit):
    run, steps = Path(task), STEPS[task] + 2
    released = contents(run)
    for folder in ("model", "dev", "test"):
        shutil.rmtree(run / folder)

    fit(command, task, [f"training.max_steps={steps}", "training.learning_rate=1e-6"])

    assert_kept(released, contents(run), task, tolerance=RESUMED_TOLERANCE)
    assert_resumed(run, steps)


@pytest.mark.parametrize("task", STEPS)
def test_a_finished_run_is_left_as_it_is(command, task):
    def files():
        return {path: path.read_bytes() for path in Path(task).glob("*/*")}

    Path(task, "report.html").touch()  # Otherwise `fit` would write the missing report.
    before = files()
    assert command(f"fit {task}.yaml")
    after = files()
    if task == "translate":  # It gains its word table.
        assert json.loads(after.pop(Path("translate/model/model.json")))["word_table"]
        del before[Path("translate/model/model.json")]
    assert after == before
