"""Dev and test hold nothing that a parent or its ancestors were trained on. No model is built."""

import shutil

import pytest

from seq2rnn.config.loading import dump_config
from seq2rnn.corpus.directions import load_directions
from seq2rnn.corpus.reading.carving import text_key
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.hardware.choice import Hardware
from seq2rnn.runs.ancestry import explain_splits, record_trained_text, start_ancestry, text_to_avoid
from seq2rnn.runs.assessing import assess
from seq2rnn.runs.configuration import read_config
from seq2rnn.runs.new_run import plan_new_run
from seq2rnn.runs.run_corpus import read_run_corpus
from seq2rnn.storage.checkpoints import Checkpoint, write_checkpoint
from seq2rnn.storage.model_folder import write_model
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.segment import Pair

OLD, NEW, NEWER, OTHER = (
    [Pair(f"I see {n} {english}.", f"Ich sehe {n} {german}.") for n in range(100)]
    for english, german in (("cats", "Katzen"), ("dogs", "Hunde"), ("cows", "Kühe"), ("a", "b"))
)


@pytest.fixture
def configure(tmp_path):
    def make(name, parent=None, task="translate", languages=("en", "de"), **splits):
        data = dict(zip(("source_language", "target_language"), languages, strict=True))
        for split, pairs in splits.items():
            data[split] = tmp_path / f"{name}-{split}.tsv"
            lines = ("\t".join(pair) + "\n" for pair in pairs)
            data[split].write_text("".join(lines), encoding="utf-8")
        return read_config(
            {
                "task": task,
                "output": tmp_path / name,
                "data": data,
                "tokenizer": {} if parent else {"type": "char"},
                "training": {"init_from": parent and tmp_path / parent},
            }
        )

    return make


def splits_of(config):
    kind = TASKS[config.task].corpus_kind
    return load_directions(config.data, kind, text_to_avoid(config).keys)[0]


def store(config, ends=True):
    """Leaves the folder that `fit` would, but with no weights."""
    run, corpus = Run(config.output), splits_of(config)
    spec = plan_new_run(config, [corpus], Hardware("cpu", 1))[0]
    start_ancestry(run, config.training.init_from, text_to_avoid(config))
    write_checkpoint(run.checkpoints, 0, Checkpoint(spec, {}, {}))
    run.config.write_text(dump_config(spec.config), encoding="utf-8")
    write_model(run.model, spec.model, {}, {})
    if ends:
        record_trained_text(run, [corpus])
    return corpus


def verdict(config, pairs):
    sources, targets = zip(*pairs, strict=True)
    scorer = Scorer("de")
    scores = scorer.evaluate(targets, [targets])
    return assess(scores, scorer, sources, [targets], Run(config.output), None).verdict


def test_only_new_text_is_carved_even_if_the_ancestors_files_have_gone(configure, tmp_path):
    store(configure("first", train=OLD, dev=OTHER))
    store(configure("second", "first", train=NEW, dev=OTHER))
    for path in tmp_path.glob("*.tsv"):
        path.unlink()
    shutil.rmtree(tmp_path / "first")
    corpus = splits_of(configure("third", "second", train=OLD + NEW + NEWER))
    assert set(corpus.dev + corpus.test) <= set(NEWER)
    assert min(len(corpus.dev), len(corpus.test)) >= 5
    assert len(corpus.train + corpus.dev + corpus.test) == 300
    assert len(set(NEWER) & set(corpus.train)) >= 80


def test_more_training_on_the_same_corpus_keeps_its_splits(configure):
    before = store(configure("parent", train=OLD))
    after = splits_of(configure("child", "parent", train=OLD))
    assert (after.dev, after.test) == (before.dev, before.test)


def test_given_splits_lose_what_the_parent_saw_on_either_side(configure):
    store(configure("parent", train=OLD[:50], dev=OTHER, dictionary=[Pair("cow", "Kuh")]))
    seen = [OLD[0], Pair("i see 1 CATS!", "Neu."), Pair("New.", OLD[2].target), Pair("cow", "Kuh")]
    given = [pair.swapped() for pair in seen + NEW[:3]]
    config = configure(
        "child", "parent", languages=("de", "en"), train=NEWER, dev=given, test=given
    )
    corpus = splits_of(config)
    assert corpus.dev == corpus.test == given[-3:]


def test_a_shared_label_is_not_shared_text(configure):
    old, new = ([Pair(x.source, "ab"[n % 2]) for n, x in enumerate(pairs)] for pairs in (OLD, NEW))
    store(configure("parent", task="classify", train=old, dev=old))
    config = configure("child", "parent", "classify", train=new, dev=old[:5] + new[:5])
    assert splits_of(config).dev == new[:5]


@pytest.mark.parametrize("splits", [{"train": OLD[:50]}, {"train": NEW, "test": OLD}])
def test_with_no_new_text_a_run_trains_but_gets_no_verdict(configure, splits):
    store(configure("parent", train=OLD, dev=OTHER))
    corpus = store(child := configure("child", "parent", **splits))
    assert "scores will be too high" in next(explain_splits([corpus], text_to_avoid(child)))
    assert verdict(child, corpus.test).startswith("No verdict. The parent model or an ancestor")


def test_a_run_with_no_record_is_known_by_its_corpus_until_that_changes(configure):
    store(configure("parent", train=OLD, dev=OTHER), ends=False)
    child = configure("child", "parent", train=OLD + NEW)
    assert text_to_avoid(child).is_complete
    assert set(splits_of(child).test) <= set(NEW)
    configure("parent", train=OLD[1:], dev=OTHER)
    assert not text_to_avoid(child).is_complete


def test_a_run_keeps_its_splits_when_its_parent_has_gone(configure, tmp_path):
    store(configure("parent", train=OLD, dev=OTHER))
    child = configure("child", "parent", train=OLD + NEW)
    splits = store(child).splits
    shutil.rmtree(tmp_path / "parent")
    assert splits_of(child).splits == read_run_corpus(Run(child.output))[1][0].splits == splits
    assert "good drafts" in verdict(child, NEWER)
    assert "No verdict. The parent model or an ancestor was trained on 50%" in verdict(
        child, OLD + NEWER
    )


def test_a_run_that_began_without_its_parents_text_keeps_its_splits(configure):
    """That is how the second release fine-tuned."""
    store(configure("parent", train=OLD, dev=OTHER))
    child = configure("child", "parent", train=OLD + NEW)
    store(child)
    Run(child.output).parent_text.unlink()
    assert splits_of(child).splits == splits_of(configure("alone", train=OLD + NEW)).splits
    assert verdict(child, NEWER).startswith("No verdict. It is not known")


def test_no_descendant_of_a_bare_model_gets_a_verdict(configure, tmp_path):
    store(configure("first", train=OLD))
    shutil.copytree(tmp_path / "first/model", tmp_path / "bare")
    store(configure("second", "bare", train=NEW))
    store(third := configure("third", "second", train=NEWER))
    assert verdict(third, OTHER).startswith("No verdict. It is not known")


def test_a_key_stays_as_the_stored_records_have_it():
    assert text_key("Grüße, 2 Welt!") == 17803532395360463748
