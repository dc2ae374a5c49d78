"""The rules for fine-tuning and resuming, which are settled before any model is built."""

import json
import os
import warnings
from dataclasses import asdict

import pytest

from seq2rnn import Seq2RnnWarning, UserError
from seq2rnn.corpus.directions import load_directions
from seq2rnn.hardware.choice import Hardware
from seq2rnn.runs.configuration import read_config
from seq2rnn.runs.data_copies import naming_copies
from seq2rnn.runs.new_run import plan_new_run
from seq2rnn.runs.resumed_run import is_finished, plan_resumed_run
from seq2rnn.storage.checkpoints import Checkpoint
from seq2rnn.storage.model_folder import write_model
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.vocabulary import learn_model
from seq2rnn.training.progress import Progress


@pytest.fixture
def plan(tiny_config):
    """Gives the spec of a new run, or of one that goes on from the spec `stored`."""

    def make(*overrides, stored=None, **checkpoint):
        config = read_config(tiny_config, overrides)
        corpora = load_directions(config.data, TASKS[config.task].corpus_kind)
        if stored:
            return plan_resumed_run(config, corpora, Checkpoint(stored, {}, {}, **checkpoint))
        return plan_new_run(config, corpora, Hardware("cpu", 1))[0]

    return make


@pytest.fixture
def init_from(plan, tmp_path):
    """The setting that starts from an LSTM with much dropout, which has seen long sources."""
    model = plan("model.cell=lstm", "model.dropout=0.9").model
    profile = model.metadata.profiles[0].model_copy(update={"longest_source": 77})
    write_model(tmp_path / "parent", model.with_profiles([profile]), {}, {})
    return f"training.init_from={tmp_path / 'parent'}"


def test_a_fine_tuned_model_has_its_parents_shape_and_reach_but_its_own_dropout(plan, init_from):
    spec = plan(init_from, "model.dropout=0.2")
    assert (spec.config.model.cell, spec.config.model.dropout) == ("lstm", 0.2)
    assert spec.model.metadata.profiles[0].longest_source == 77


def test_fine_tuning_ignores_the_tokenizer_section_at_the_start_and_on_resuming(plan, init_from):
    settings = init_from, "tokenizer.type=char"
    with pytest.warns(Seq2RnnWarning, match="`tokenizer` section has no effect"):
        spec = plan(*settings)
    assert spec.config.tokenizer.type == "unigram"
    assert plan(*settings, stored=spec).config == spec.config


def test_a_tokenizer_file_may_move_but_not_change(plan, tmp_path):
    path = tmp_path / "first.model"
    path.write_bytes(learn_model(["a", "b"], "char", 300, verbatim=False))
    spec = plan(f"tokenizer.path={path}")
    moved = path.rename(tmp_path / "second.model")
    assert plan(f"tokenizer.path={moved}", stored=spec).digests == spec.digests
    moved.write_bytes(learn_model(["c", "d"], "char", 300, verbatim=False))
    with pytest.raises(UserError, match=r"the content of `tokenizer\.path` has changed"):
        plan(f"tokenizer.path={moved}", stored=spec)


def test_only_a_budget_of_over_four_times_the_first_gets_a_warning(plan):
    spec = plan("training.max_steps=10")
    with warnings.catch_warnings(action="error", category=Seq2RnnWarning):
        plan("training.max_steps=40", stored=spec)
    with pytest.warns(Seq2RnnWarning, match="chosen for its first budget"):
        plan("training.max_steps=41", stored=spec)


@pytest.mark.parametrize(
    ("budget", "finished"),
    [
        ({"max_steps": 10}, True),
        ({"max_steps": 9}, True),
        ({"max_steps": 11}, False),
        ({"max_steps": None, "max_epochs": 3}, False),
        ({"max_steps": None, "max_epochs": 2}, True),
    ],
)
def test_a_run_that_ended_early_goes_on_if_a_limit_is_raised_or_lifted(plan, budget, finished):
    spec = plan("training.max_steps=10")
    last = Checkpoint(spec, asdict(Progress(step=8, epochs=2, finished=True)), {})
    assert is_finished(last, spec.config.training.model_copy(update=budget)) == finished


def test_the_copy_of_pairs_in_memory_keeps_their_weight(tiny_config, tmp_path):
    config = json.loads(tiny_config.read_text())
    config["data"]["train"] = {"pairs": [("Yes.", "Ja.")], "weight": 3}
    [copy] = naming_copies(read_config(config), tmp_path).data.train
    assert (copy.pairs, copy.weight) == (None, 3)


def test_a_pair_too_large_for_attention_is_left_out(plan, tiny_config, printed, monkeypatch):
    monkeypatch.setattr("seq2rnn.tasks.translation_examples.MAX_ATTENTION_CELLS", 2000)
    with tiny_config.with_name("pairs.tsv").open("a") as file:
        file.writelines(f"{f'I see {n} cats ' * 40}\t{'Ich sehe Katzen ' * 40}\n" for n in "xyz")
    assert plan().model.metadata.profiles[0].longest_source < 40
    assert "pairs are left out, as they are over the limit of 2,000" in printed.readouterr().err


@pytest.fixture
def read_otherwise(plan, tmp_path):
    """A file from second 1000, and the spec of a run that got other pairs from it."""
    entries = "".join(f'msgid "Cat {n}"\nmsgstr "Katze {n}"\n' for n in range(20))
    (path := tmp_path / "de.po").write_text(entries)
    stored = plan(f"data.train={path}")
    path.write_text(entries + 'msgid "Dog"\nmsgstr "Hund"\n')
    os.utime(path, (1000, 1000))
    return path, stored


def test_a_run_goes_on_if_another_version_read_its_untouched_file(plan, read_otherwise, printed):
    path, stored = read_otherwise
    path.with_name("moved").mkdir()
    moved = path.rename(path.with_name("moved") / path.name)
    spec = plan(f"data.train={moved}", stored=stored._replace(reader_version=0), modified=2000)
    assert "goes on with other pairs" in printed.readouterr().err
    assert spec.digests != stored.digests and spec.reader_version == stored.reader_version


def test_an_edit_is_refused_whichever_version_read_the_file(plan, read_otherwise):
    path, stored = read_otherwise
    older = stored._replace(reader_version=0)
    with pytest.raises(UserError, match="has changed"):
        plan(f"data.train={path}", stored=stored, modified=2000)
    with pytest.raises(UserError, match="has changed"):
        plan(f"data.train={path}", stored=older, modified=999)
    with pytest.raises(UserError, match="has changed"):
        plan(f"data.train={{path: {path}, weight: 2}}", stored=older, modified=2000)
    with pytest.raises(UserError, match="has changed"):
        plan(f"data.train={path.rename(path.with_stem('other'))}", stored=older, modified=2000)
