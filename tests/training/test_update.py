import math

import keras
import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.hardware.cluster import Cluster
from seq2rnn.hardware.device import Device
from seq2rnn.models.weights import values_of
from seq2rnn.training.objective import Loss
from seq2rnn.training.update import Updater


@pytest.mark.parametrize(("replicas", "rounds"), [(1, 1), (3, 1), (9, 1), (1, 3), (2, 3)])
def test_shards_make_the_same_clipped_adamw_step_as_plain_numpy(line_objective, replicas, rounds):
    objective, spec = line_objective(
        replicas=replicas, accumulation=rounds, clip_norm=6, weight_decay=0.5
    )
    updater = Updater(objective, spec.config.training, 1, Device("cpu"))
    weights, mean, variance, norms = np.array([1.0, 0]), 0, 0, []
    for step, rows in enumerate([np.arange(8), np.arange(5), np.arange(4, 7)], start=1):
        x, y = objective.points[rows].T
        error = weights[0] * x + weights[1] - 9 * y
        loss, tokens, norm, clipped = updater.update(rows, step, rate=0.1, spent=0)
        assert (loss, tokens) == (pytest.approx(np.sum(error**2), rel=1e-4), len(rows))

        gradient = 2 * np.array([np.mean(error * x), np.mean(error)])
        norms.append(np.linalg.norm(gradient))
        assert (norm, clipped) == (pytest.approx(norms[-1], rel=1e-4), norms[-1] > 6)
        gradient *= min(1, 6 / norms[-1])
        mean, variance = 0.9 * mean + 0.1 * gradient, 0.99 * variance + 0.01 * gradient**2
        weights *= [1 - 0.1 * 0.5, 1]  # Only matrices decay.
        weights -= 0.1 * mean / (1 - 0.9**step) / np.sqrt(variance / (1 - 0.99**step))
    assert min(norms) < 6 < max(norms)
    np.testing.assert_allclose(
        [w.item() for w in objective.model.get_weights()], weights, atol=1e-5
    )


def test_each_shard_of_each_worker_has_rows_of_its_own_and_new_dropout_each_step(line_objective):
    objective, spec = line_objective(replicas=2, accumulation=2)
    loss, seen = objective.loss, {}
    objective.loss = lambda batch, dropout, *rest: loss(batch, dropout, *rest)._replace(
        carry=dropout(tf.ones(64), 0.5)
    )
    objective.store_carry = lambda rows, mask: seen.setdefault(tuple(mask.numpy()), []).extend(rows)
    for rank in range(2):
        cluster = Cluster(rank, size=2)
        cluster.sum = tf.identity
        updater = Updater(objective, spec.config.training, 1, Device("cpu"), cluster)
        for step in range(2):
            updater.update(np.arange(8), step, 0.1, 0)
    assert sorted(seen.values()) == [[row] for row in range(8) for _ in range(2)]


@pytest.mark.parametrize(
    ("optimizer", "expected"), [("soap", [1, 2, 4, 8, 16, 32, 40, 80]), ("adam", [])]
)
def test_soap_finds_its_axes_often_at_first_then_every_forty_steps(
    line_objective, optimizer, expected
):
    objective, spec = line_objective(optimizer=optimizer)
    objective.model = keras.layers.Dense(2, kernel_initializer="identity")
    objective.model.build((None, 2))
    objective.loss = lambda batch, *_: Loss(objective.model(batch) ** 2, tf.shape(batch)[0])
    updater, changed = Updater(objective, spec.config.training, 1, Device("cpu", 1)), []
    covariances = [x for name, x in updater.state.items() if name.endswith("/covariance")]
    for step in range(1, 82):
        before = [x.numpy() for x in covariances]
        updater.update(np.arange(8), step, rate=0.001, spent=0)
        if not np.array_equal(before, [x.numpy() for x in covariances]):
            changed.append(step)
    assert changed == expected


@pytest.mark.parametrize("poison", [math.nan, math.inf, 1e30])
def test_an_update_that_is_not_finite_changes_nothing(line_objective, poison):
    objective, spec = line_objective()
    updater = Updater(objective, spec.config.training, 1, Device("cpu"))
    before, objective.points[1] = values_of(updater.state), poison
    assert math.isnan(updater.update(np.arange(4), 0, rate=0.1, spent=0)[0])
    np.testing.assert_equal(values_of(updater.state), before)
