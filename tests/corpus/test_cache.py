"""A large corpus lives in the cache. Here the limit is so low that a small one counts as large."""

import os
import shutil
import threading

import numpy as np
import pytest

import seq2rnn
from seq2rnn.corpus import loading as corpus
from seq2rnn.corpus.cache import MAX_ENTRIES, MAX_OF_A_KIND
from seq2rnn.corpus.pair_file import PairFile
from seq2rnn.files.atomic import locked
from seq2rnn.hardware.choice import Hardware
from seq2rnn.runs.configuration import read_config
from seq2rnn.runs.new_run import plan_new_run
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.registry import TASKS

TEXTS = {
    "translate": "".join(f"I see {n % 90} cats.\tIch sehe {n % 90} Katzen.\n" for n in range(99)),
    "classify": "".join(f"cat number {n}\t{n % 3}\n" for n in range(99)),
    "tag": "".join(f"cat N\n{n} NUM\n\n" for n in range(99)),
    "language_model": "\tto be,  or 不\n\n" * 60,
}


@pytest.fixture
def prepare(tmp_path, cache, monkeypatch):
    """Gives the corpus, its digests, all its examples as lists and its metadata."""

    def run(*overrides, task="translate", large=True):
        if not (tmp_path / task).exists():
            (tmp_path / task).write_text(TEXTS[task], encoding="utf-8")
        monkeypatch.setattr(corpus, "LARGE_PAIRS", 1 if large else 1000)
        data = {"source_language": "en", "target_language": "de", "train": tmp_path / task}
        config = read_config({"task": task, "data": data}, overrides)
        loaded = corpus.load_corpus(config.data, TASKS[task].corpus_kind)
        spec, sections = plan_new_run(config, [loaded], Hardware("cpu"))
        made = sections.examples(0)
        rows = np.arange(len(made.weights))
        ids = [side.padded(rows)[0].tolist() for side in made[:2]]
        return loaded, spec.digests, ids, made.weights.tolist(), spec.model.metadata

    return run


def forbid_work(monkeypatch):
    for name in (
        "corpus.loading.SplitReader",
        "corpus.examples.encoding.write_encoded",
        "tasks.labelling.count_labels",
        "runs.new_run.build_tokenizers",
    ):
        monkeypatch.setattr(f"seq2rnn.{name}", None)


@pytest.mark.parametrize("task", TEXTS)
def test_the_cache_gives_what_memory_gives_and_is_used_again(prepare, cache, monkeypatch, task):
    small, *wanted = prepare(task=task, large=False)
    assert not cache.exists()
    assert list(prepare(task=task)[1:]) == wanted
    forbid_work(monkeypatch)
    large, *found = prepare("seed=2", task=task)
    assert found == wanted
    assert isinstance(large.train, PairFile)
    assert (list(large.train), large.train[3::7]) == (small.train, small.train[3::7])
    assert (large.dev, large.drops, large.part_counts) == (
        small.dev,
        small.drops,
        small.part_counts,
    )


def test_a_changed_file_is_read_anew_even_at_the_same_size_and_time(prepare, tmp_path, cache):
    prepare()
    path, before = tmp_path / "translate", (tmp_path / "translate").stat()
    path.write_text(TEXTS["translate"].replace("cats", "dogs"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "dogs" in prepare()[0].train[0].source
    assert len(list(cache.glob("prepared/*-*"))) == 1


@pytest.mark.parametrize("change", ["tokenizer.type=char", "data.copy_literals=false"])
def test_another_tokenizer_or_setting_gets_ids_of_its_own(prepare, change):
    wanted = prepare(change, large=False)[2]
    assert prepare()[2] != wanted == prepare(change)[2]


@pytest.mark.parametrize("name", ["train.tsv", "record.json", "source.ids", "target.npy"])
@pytest.mark.parametrize("damage", [lambda x: x[:40], lambda x: x[:-9] + x[-9:][::-1]])
def test_a_damaged_file_is_made_anew(prepare, cache, name, damage):
    wanted = prepare()[1:]
    [path] = cache.rglob(name)
    path.write_bytes(damage(path.read_bytes()))
    assert prepare()[1:] == wanted


def test_only_the_newest_entries_are_kept_and_those_in_use(prepare, cache):
    first = prepare()[0].cache.folder
    with locked(first):
        for limit in range(MAX_ENTRIES + 1):
            prepare(f"data.max_characters={100 + limit}")
    assert (first / "train.tsv").exists()
    assert len(list(cache.glob("prepared/*-*"))) == MAX_ENTRIES + 1


def test_an_entry_keeps_the_ids_of_only_the_newest_tokenizers(prepare, cache):
    for kind in ("unigram", "bpe", "char"):
        prepare(f"tokenizer.type={kind}")
    assert len(list(cache.rglob("source.ids"))) == MAX_OF_A_KIND


@pytest.mark.slow
def test_a_run_from_the_cache_resumes_in_the_state_of_one_from_memory(
    tiny_config, tmp_path, cache, monkeypatch, only_training
):
    def fit(name, steps):
        settings = [f"output={tmp_path / name}", f"training.max_steps={steps}"]
        settings += ["model.cell=vanilla", "model.attention=none"]
        return Run(seq2rnn.fit(tiny_config, settings)).last_checkpoint().arrays

    fit("small", 3)
    shutil.copytree(tmp_path / "small", tmp_path / "large")
    wanted = fit("small", 6)
    monkeypatch.setattr(corpus, "LARGE_PAIRS", 1)
    np.testing.assert_equal(fit("large", 6), wanted)
    forbid_work(monkeypatch)
    fit("large", 7)


def test_a_pipe_is_never_taken_for_the_last_one(prepare, tmp_path):
    os.mkfifo(tmp_path / "translate")
    for animal in ("cats", "dogs"):
        text = TEXTS["translate"].replace("cats", animal)
        threading.Thread(
            target=(tmp_path / "translate").write_text, args=[text], daemon=True
        ).start()
        assert animal in prepare()[0].train[0].source
