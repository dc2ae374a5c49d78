import keras
import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.training.optimizer import Adam, RowOptimizer, Soap, basis_update_due


def descend(optimizer, gradient_at, steps, rate):
    for count in range(1, steps + 1):
        gradient = tf.constant(gradient_at(optimizer.weight.numpy()), tf.float32)
        optimizer.step(gradient, rate * (1 - count / (steps + 1)), float(count))
        if isinstance(optimizer, Soap) and basis_update_due(count):
            optimizer.update_basis()
    return optimizer.weight.numpy()


def zeros(*shape):
    return keras.Variable(np.zeros(shape, "float32"))


@pytest.mark.parametrize(("axis", "shape"), [(0, (4, 5)), (1, (5, 4))])
def test_between_turns_soap_is_adam_on_the_rotated_weight(axis, shape):
    random = np.random.default_rng(0)
    basis = np.linalg.qr(random.normal(size=(4, 4)))[0].astype("float32")
    soap, adam = Soap(zeros(*shape), 0.1), Adam(zeros(*shape), 0.1)
    soap.basis.assign(basis)
    for count in (1.0, 2.0, 3.0):
        gradient = random.normal(size=shape).astype("float32")
        soap.step(gradient, 0.1, count)
        adam.step(gradient @ basis if axis else basis.T @ gradient, 0.1, count)
    rotated = adam.weight.numpy()
    expected = rotated @ basis.T if axis else basis @ rotated
    np.testing.assert_allclose(soap.weight.numpy(), expected, atol=1e-5)


def test_a_turn_finds_the_principal_axes_and_loses_nothing_of_the_moments():
    gradient = np.random.default_rng(0).normal(size=(4, 9)).astype("float32")
    soap = Soap(zeros(4, 9), 0)
    soap.step(gradient, 0.1, 1.0)
    mean, variance = soap.mean.numpy(), soap.variance.numpy()
    soap.update_basis()
    axes = np.linalg.svd(gradient)[0][:, ::-1]
    np.testing.assert_allclose(np.abs(soap.basis.numpy().T @ axes), np.eye(4), atol=1e-3)
    np.testing.assert_allclose(soap.basis.numpy() @ soap.mean.numpy(), mean, atol=1e-6)
    np.testing.assert_allclose(soap.variance.numpy().sum(0), variance.sum(0), rtol=1e-4)


@pytest.mark.parametrize(("kind", "shape"), [(Soap, (5, 3)), (Adam, (5,))])
def test_a_row_that_has_waited_takes_the_plain_steps_that_it_missed(kind, shape):
    """Each row's twin takes a step with its gradient, then one without for each step missed."""
    random = np.random.default_rng(0)
    start = random.normal(size=shape).astype("float32")
    basis = np.linalg.qr(random.normal(size=(3, 3)))[0]
    whole, *twins = (kind(keras.Variable(start), 0.5) for _ in range(6))
    if kind is Soap:
        for optimizer in (whole, *twins):
            optimizer.basis.assign(basis)
    by_row, last = RowOptimizer(whole), np.full(5, -1)
    rate, count = 1e-3, 1000.0  # So late, the correction of the moments' bias hardly changes.
    for step, rows in enumerate([[0, 1], [0, 2], [0], [0, 1, 3], [0, 2], [0, 1, 3]]):
        gradient = random.normal(size=shape).astype("float32")
        by_row.step(tf.constant(rows), gradient[rows], rate, count)
        for row in rows:
            for given in [gradient] + [0 * gradient] * (step - last[row] - 1):
                twins[row].step(given, rate, count)
            last[row] = step
    # The twin also decays what the first of its steps has added, which is a thousandth of that.
    for part, error in (("weight", 1e-5), ("mean", 1e-7), ("variance", 1e-7)):
        wanted = [getattr(twin, part).numpy()[row] for row, twin in enumerate(twins)]
        np.testing.assert_allclose(getattr(whole, part).numpy(), wanted, atol=error)


def test_a_weight_without_a_gradient_stays_where_it_is():
    assert not descend(Soap(zeros(3, 2), 0), np.zeros_like, steps=3, rate=0.1).any()


def test_soap_gets_further_than_adam_in_a_regression_on_correlated_inputs():
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 1)) + 0.15 * random.normal(size=(200, 8))
    truth = random.normal(size=(8, 16))
    errors = [
        np.abs(descend(optimizer, lambda w: x.T @ x @ (w - truth), 120, 0.15) - truth).mean()
        for optimizer in (Soap(zeros(8, 16), 0), Adam(zeros(8, 16), 0))
    ]
    assert errors[0] < 0.7 * errors[1]
