"""Steps on a sample of the vocabulary, beside steps on all of it and beside plain formulas."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf

import seq2rnn
from seq2rnn.config.resolved import Architecture, Hyperparameters
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.corpus.examples.encoding import Examples
from seq2rnn.hardware.device import Device
from seq2rnn.models import TranslationModel
from seq2rnn.models.base import Vocabularies, seeded
from seq2rnn.models.weights import values_of
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.registry import TASKS
from seq2rnn.training.objective import Objective
from seq2rnn.training.padded_batches import PaddedBatches
from seq2rnn.training.update import Updater
from seq2rnn.training.vocabulary_sampler import VocabularySampler, make_sampler

VOCAB, SIZE, ROWS = 60, 20, np.arange(3)
SHORTLIST = list(range(50))
SOURCES, TARGETS = [[55, 7], [4, 56, 4], [9]], [[3], [30, 8, 2], [3, 57]]
"""Of the targets' pieces, 57 is not on the shortlist."""
EXAMPLES = Examples(Encoded(SOURCES, 1), Encoded(TARGETS, 1), np.ones(3))
SECTIONS = SimpleNamespace(count=1, examples=lambda _: EXAMPLES)


def make_model(joint=True, **settings):
    architecture = Architecture(embedding_size=4, hidden_size=4, attention_size=4, **settings)
    with seeded(1):
        vocabularies = Vocabularies(VOCAB, VOCAB, joint=joint, shortlist=SHORTLIST)
        return TranslationModel(architecture, vocabularies)


def make_updater(model, size=SIZE, **settings):
    settings = {"replicas": 1, "optimizer": "adam"} | settings
    training = Hyperparameters(learning_rate=0.1, weight_decay=0.1, **settings)
    loss = partial(TASKS["translate"].loss, model, training)
    sampler = make_sampler(model, SECTIONS, size, seed=1)
    objective = Objective(model, PaddedBatches(SECTIONS, training, 1), loss, None, None, sampler)
    return Updater(objective, training, 1, Device("cpu", 1))


@pytest.fixture(scope="module")
def sampler():
    return VocabularySampler(make_model(), 10_000 // np.arange(1, VOCAB + 1) ** 2, SIZE, seed=1)


def test_a_sample_holds_the_batchs_pieces_and_on_average_counts_each_column_once(sampler):
    weights = np.zeros((4000, VOCAB))
    for step, row in enumerate(weights):
        sample = sampler.draw(np.array([3, 40]), np.array([45, 55]), step)
        assert len(set(sample.pieces)) == SIZE
        assert {0, 3, 40, 45, 55} <= set(sample.pieces)
        row[sample.pieces] = sample.weights
    assert (weights[:, [0, 3, 40, 45]] == 1).all()
    assert not weights[:, 50:].any()
    np.testing.assert_allclose(weights[:, :50].mean(0), 1, atol=0.15)  # Four standard errors.
    assert np.count_nonzero(weights[:, 5]) > 3 * np.count_nonzero(weights[:, 49])


@pytest.mark.parametrize(("own", "size"), [(16, 20), (17, 40), (33, VOCAB)])
def test_a_sample_grows_to_leave_room_beside_the_batchs_own_pieces(sampler, own, size):
    sample = sampler.draw(np.arange(own), None, step=0)
    assert len(sample.pieces) == size
    assert (sample.weights.max() == 1) == (size == VOCAB)


@pytest.mark.parametrize("size", [0, len(SHORTLIST)])
def test_there_is_no_sampler_where_a_sample_would_leave_nothing_out(size):
    assert make_sampler(make_model(), SECTIONS, size, seed=1) is None


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        ({}, {"replicas": 4}),
        ({"joint": False, "tie_embeddings": False}, {"accumulation": 2}),
        pytest.param({}, {"xla": True}, marks=[pytest.mark.slow, pytest.mark.compiles]),
    ],
)
def test_the_gradient_is_that_of_the_weighted_softmax_and_lies_in_the_sample(shape, settings):
    model = make_model(**shape)
    gradients = make_updater(model, **settings).gradients
    found = gradients.compute(ROWS, step=5, spent=0)

    sample = gradients.sampler.draw(*gradients.batches.pieces(ROWS), step=5)
    weights = np.zeros(VOCAB, "float32")
    weights[sample.pieces] = sample.weights
    source, target = (tf.nest.map_structure(tf.constant, x) for x in gradients.batches.get(ROWS))
    labels = tf.one_hot(np.where(target.ids < 50, target.ids, 0), VOCAB)
    with tf.GradientTape() as tape:
        readout, _ = model.teacher_forced(source, target.ids)
        logits = readout @ tf.transpose(model.output_embedding.table) + model.output_bias
        logits -= tf.math.log(tf.reduce_sum(weights * tf.exp(logits), 2, keepdims=True))
        smoothed = 0.9 * labels + 0.1 * weights / weights.sum()
        loss = -tf.reduce_sum(tf.reduce_sum(smoothed * logits, 2)[target.mask])
    wanted = []
    for name, part in tape.gradient(loss, gradients.weights).items():
        dense = tf.convert_to_tensor(part).numpy()
        if name in gradients.by_piece:
            assert not np.delete(dense, sample.pieces, 0).any()
            dense = dense[sample.pieces]
        wanted.append(dense.ravel())
    # The label 57 shares its column with ten other pieces.
    assert found.loss == pytest.approx(float(loss) + np.log(11), rel=1e-5)
    np.testing.assert_allclose(sum(found.parts), np.concatenate(wanted), atol=1e-4)


def test_with_scheduled_sampling_too_a_step_changes_only_the_rows_of_its_sample():
    updater = make_updater(make_model(tie_embeddings=False), teacher_forcing=0.5)
    before = values_of(updater.weights)
    updater.update(ROWS, step=0, rate=0.1, spent=0)
    pieces = updater.gradients.compute(ROWS, step=0, spent=0).pieces
    for name in ("source_embedding/table", "target_embedding/table", "output_embedding/table"):
        changed = (updater.weights[name].numpy() != before[name]).any(1)
        np.testing.assert_equal(np.flatnonzero(changed), pieces)


@pytest.fixture
def fit(tiny_config, tmp_path, only_training):
    """Trains a language model, which is the fastest to trace, and gives its last state."""

    def run(name, *settings, stop=False):
        settings += ("task=language_model", f"output={tmp_path / name}", "model.shortlist=false")
        settings += ("training.validate_every=3", "model.attention_size=null")
        folder = seq2rnn.fit(tiny_config, settings, callbacks=[lambda _: stop])
        return Run(folder).last_checkpoint().arrays

    return run


def test_a_run_that_samples_resumes_exactly(fit):
    settings = "training.vocabulary_sample=100", "training.optimizer=soap"
    assert fit("broken", *settings, stop=True)["optimizer/output_bias/waited"].max() == 3
    np.testing.assert_equal(fit("broken", *settings), fit("unbroken", *settings))


def test_a_run_may_begin_to_sample_when_it_resumes(fit):
    assert "optimizer/output_bias/waited" not in fit("run", stop=True)
    assert fit("run", "training.vocabulary_sample=100")["optimizer/output_bias/waited"].max() == 3
