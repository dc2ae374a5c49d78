"""The corpus is generated: the source's word `sN` is translated by the target's `tN`."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

import seq2rnn
from seq2rnn.corpus.aligning import stored_table
from seq2rnn.corpus.directions import load_directions
from seq2rnn.corpus.examples.tokenizers import build_tokenizers
from seq2rnn.errors import UserError
from seq2rnn.runs.configuration import read_config
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.selection import select_pairs
from seq2rnn.tasks.translation import TranslationTask
from seq2rnn.tasks.translation_examples import make_examples, select_directions
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair

COMMON, RARE = "abcdefghijkl", [x + y for x in "mnopqr" for y in "uvwxyz"]


def pair(sources, targets):
    return " ".join(f"s{x}" for x in sources), " ".join(f"t{x}" for x in targets)


@pytest.fixture(scope="module")
def kinds():
    draw = random.Random(0).sample
    return {
        "stock": [pair(x, x) for x in (draw(COMMON, 4) for _ in range(400))],
        "varied": [pair(x, x) for x in (draw(RARE, 4) for _ in range(150))],
        "wrong": [pair(draw(COMMON[:6], 4), draw(COMMON[6:], 4)) for _ in range(20)],
    }


@pytest.fixture(scope="module")
def config(kinds):
    train = [x for pairs in kinds.values() for x in pairs]
    data = {"source_language": "en", "target_language": "de", "train": train, "dev": [("sa", "ta")]}
    return {"data": data, "tokenizer": {"vocab_size": 400}, "model": {"hidden_size": 16}}


@pytest.fixture(scope="module")
def prepared(config):
    checked, kind = read_config(config, []), TranslationTask.corpus_kind
    (corpus,) = load_directions(checked.data, kind)
    tokenizers = build_tokenizers(checked.tokenizer, corpus.train, kind)
    return corpus, stored_table(corpus, tokenizers), tokenizers


def test_wrong_pairs_go_first_and_pairs_of_rare_words_last(prepared, kinds):
    assert set(select_pairs(*prepared, 0.9).train).isdisjoint(kinds["wrong"])
    assert set(select_pairs(*prepared, 0.2).train) <= set(kinds["varied"])


def test_a_pair_in_another_script_is_not_taken_for_one_of_rare_words(prepared):
    corpus, *others = prepared
    foreign = Pair("Большая собака видит кошку", "Маленькая кошка спит")
    corpus = replace(corpus, train=[*corpus.train, foreign], weights=np.ones(corpus.size + 1))
    assert foreign not in select_pairs(corpus, *others, 0.7).train


def test_the_selected_pairs_keep_their_order_and_their_weights(prepared):
    corpus, *others = prepared
    corpus = replace(corpus, weights=np.arange(len(corpus.train)))
    selected = select_pairs(corpus, *others, 0.5)
    assert selected.size == len(selected.train) == (len(corpus.train) + 1) // 2
    assert selected.train == [corpus.train[row] for row in sorted(selected.weights)]


def test_a_small_direction_stays_whole(prepared):
    large, table, tokenizers = prepared
    small = replace(large, train=large.train[:100], weights=large.weights[:100])
    profiles = [TextProfile(word_table=table)] * 2
    first, second = select_directions([large, small], tokenizers, profiles, 0.25)
    assert first.size == pytest.approx(large.size / 4, abs=1)
    assert second is small


@pytest.fixture
def fit(config, tmp_path, only_training, monkeypatch):
    monkeypatch.setattr("seq2rnn.config.recipe.MUCH_TEXT", 1000)

    def run(name, *settings, callbacks=(), **data):
        budget = "training={max_steps: 6, batch_tokens: 200, validate_every: 3, replicas: 1}"
        changed = config | {"data": config["data"] | data}
        settings = [f"output={tmp_path / name}", budget, "training.optimizer=adam", *settings]
        return Run(seq2rnn.fit(changed, settings, callbacks=callbacks)).last_checkpoint()

    return run


@pytest.mark.slow
def test_a_run_selects_what_its_budget_covers_and_resumes_exactly(fit, prepared, monkeypatch):
    sizes = []

    def counting(corpora, *others):
        sizes.append(len(corpora[0].train))
        return make_examples(corpora, *others)

    monkeypatch.setattr("seq2rnn.tasks.translation.make_examples", counting)
    fit("broken", callbacks=[lambda record: True])
    resumed, unbroken = fit("broken"), fit("unbroken")
    share = resumed.spec.config.training.selected_share
    assert 0.3 <= share < 0.5
    assert sizes == [math.ceil(share * len(prepared[0].train))] * 3
    np.testing.assert_equal(resumed.arrays, unbroken.arrays)
    with pytest.raises(UserError, match=r"`training\.selected_share` was 0\.\d+ and is now 1"):
        fit("broken", "training.selected_share=1")


def test_nothing_is_left_out_of_a_corpus_that_the_user_has_weighted(fit, kinds):
    train = [{"pairs": kinds["stock"], "weight": 2}, {"pairs": kinds["varied"]}]
    assert fit("weighted", train=train).spec.config.training.selected_share == 1
