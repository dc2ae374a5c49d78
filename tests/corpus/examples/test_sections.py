"""A large corpus is encoded a section at a time. Here 12 pairs count as large."""

import shutil
from collections import Counter

import numpy as np
import pytest

import seq2rnn
from seq2rnn.corpus.directions import load_directions
from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.corpus.examples.tokenizers import build_tokenizers
from seq2rnn.hardware.subprocesses import using_processes
from seq2rnn.runs.configuration import read_config
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.translation import TranslationTask
from seq2rnn.tasks.translation_examples import make_examples, profile_directions


@pytest.fixture(autouse=True)
def low_limits(cache, monkeypatch):
    monkeypatch.setattr("seq2rnn.corpus.loading.LARGE_PAIRS", 12)
    monkeypatch.setattr("seq2rnn.corpus.examples.sections.MIN_PAIRS", 6)


def test_an_epoch_shows_each_pair_as_often_as_its_weight_says():
    def part(word, count, **settings):
        return {"pairs": [(f"{word} {n}", f"{n} {word}") for n in range(count)], **settings}

    train = [part("a", 30), part("b", 7, weight=2), part("c", 25, target_language="fr")]
    dev = [part("d", 1), part("e", 1, target_language="fr")]
    data = {"source_language": "en", "target_language": "de", "train": train, "dev": dev}
    corpora = load_directions(read_config({"data": data}).data, TranslationTask.corpus_kind)
    sections, shown = Sections(corpora, lambda section: section), Counter()
    for number in range(sections.count):
        for section in sections.examples(number):
            shown.update(dict(zip(section.train, section.weights, strict=True)))
    assert (sections.count, len(shown)) == (6, 62)
    assert shown == pytest.approx({pair: 2 if "b" in pair.source else 1 for pair in shown})


def test_no_section_follows_the_files_order_and_heavy_pairs_come_early(monkeypatch):
    monkeypatch.setattr("seq2rnn.corpus.examples.sections.MIN_PAIRS", 100)
    general = [(f"{'ab'[n % 2]} {n}", "x") for n in range(400)]
    heavy = [(f"c {n}", "x") for n in range(10)]
    train = [{"pairs": general}, {"pairs": heavy, "weight": 8}]
    data = {"source_language": "en", "target_language": "de", "train": train, "dev": heavy[:1]}
    corpora = load_directions(read_config({"data": data}).data, TranslationTask.corpus_kind)
    [first] = Sections(corpora, lambda section: section).examples(0)
    kinds = Counter(pair.source[0] for pair in first.train)
    assert min(kinds["a"], kinds["b"]) > 30
    assert (kinds["c"], first.weights[-1]) == (10, 2)


def test_other_processes_make_the_same_ids(tiny_config, cache, monkeypatch):
    config, kind = (
        read_config(tiny_config, ["tokenizer.vocab_size=400"]),
        TranslationTask.corpus_kind,
    )
    corpora = load_directions(config.data, kind)
    tokenizers = build_tokenizers(config.tokenizer, corpora[0].train, kind)
    profiles = profile_directions(corpora, tokenizers, config.data, None)

    def encode():
        examples = make_examples(corpora, tokenizers, profiles)
        return examples.source.flat(), examples.target.flat()

    alone = encode()
    shutil.rmtree(next(cache.rglob("source.ids")).parent)
    monkeypatch.setattr("seq2rnn.tasks.chunks.CHUNK_PAIRS", 4)
    with using_processes(2):
        np.testing.assert_equal(encode(), alone)


@pytest.mark.slow
def test_a_run_encodes_only_what_it_reaches_and_resumes_exactly(
    tiny_config, tmp_path, cache, only_training
):
    def fit(name, *callbacks):
        budget = "training={max_epochs: 1.5, batch_tokens: 30, validate_every: 1, replicas: 1}"
        plain = ["model.cell=vanilla", "model.attention=none", "training.optimizer=adam"]
        settings = [f"output={tmp_path / name}", budget, *plain, "training.patience=99"]
        return Run(seq2rnn.fit(tiny_config, settings, callbacks=callbacks))

    fit("broken", lambda record: record["epochs"] > 0.4)
    assert len(list(cache.rglob("source.ids"))) == 2
    resumed, unbroken = (fit(name).last_checkpoint() for name in ("broken", "unbroken"))
    assert len(list(cache.rglob("source.ids"))) == 3
    assert 1.5 <= resumed.progress["epochs"] < 1.7
    assert resumed.progress["epoch"] == 4
    np.testing.assert_equal(resumed.arrays, unbroken.arrays)
