import math

import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.hardware.cluster import Cluster
from seq2rnn.hardware.device import Device
from seq2rnn.models.weights import values_of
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


def test_each_shard_of_each_worker_has_rows_and_dropout_of_its_own(line_objective):
    objective, spec = line_objective(replicas=2, accumulation=2)
    loss, seen = objective.loss, {}
    objective.loss = lambda batch, dropout, spent: loss(batch, dropout, spent)._replace(
        carry=dropout(tf.ones(64), 0.5)
    )
    objective.store_carry = lambda rows, mask: seen.setdefault(tuple(mask.numpy()), []).extend(rows)
    for rank in range(2):
        cluster = Cluster(rank, size=2)
        cluster.sum = tf.identity
        Updater(objective, spec.config.training, 1, Device("cpu"), cluster).update(
            np.arange(8), 0, 0.1, 0
        )
    assert sorted(seen.values()) == [[row] for row in range(8)]


@pytest.mark.parametrize("poison", [math.nan, math.inf, 1e30])
def test_an_update_that_is_not_finite_changes_nothing(line_objective, poison):
    objective, spec = line_objective()
    updater = Updater(objective, spec.config.training, 1, Device("cpu"))
    before, objective.points[1] = values_of(updater.state), poison
    assert math.isnan(updater.update(np.arange(4), 0, rate=0.1, spent=0)[0])
    np.testing.assert_equal(values_of(updater.state), before)
