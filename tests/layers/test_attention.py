import keras
import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.layers import AdditiveAttention

RANDOM = np.random.default_rng(0)
QUERY, VALUES = (RANDOM.normal(size=shape).astype("float32") for shape in [(2, 3), (2, 5, 4)])


@pytest.mark.parametrize("mask_type", [tf.bool, tf.int32])
def test_attention_follows_its_equations_and_ignores_padding(mask_type):
    layer, mask = AdditiveAttention(6), tf.sequence_mask([5, 2], dtype=mask_type)
    context, weights = layer(tf.constant(QUERY), tf.constant(VALUES), values_mask=mask)

    query, keys = QUERY @ layer.from_query.kernel.numpy(), VALUES @ layer.from_values.kernel.numpy()
    odds = np.exp(np.tanh(query[:, None] + keys) @ layer.v.numpy())[..., 0] * mask.numpy()
    expected = odds / odds.sum(1, keepdims=True)
    np.testing.assert_allclose(weights, expected, atol=1e-6)
    np.testing.assert_allclose(context, np.einsum("bt,bth->bh", expected, VALUES), atol=1e-6)


def test_attention_takes_a_keras_mask_and_survives_a_save(tmp_path):
    query, values = keras.Input((3,)), keras.Input((None, 4))
    outputs = AdditiveAttention(6)(query, keras.layers.Masking()(values))
    model = keras.Model([query, values], list(outputs))
    model.save(tmp_path / "model.keras")

    inputs = [QUERY, VALUES * (np.arange(5) < 3)[:, None]]
    context, weights = keras.saving.load_model(tmp_path / "model.keras")(inputs)
    np.testing.assert_array_equal(context, model(inputs)[0])
    assert weights.numpy()[:, :3].all()
    assert not weights.numpy()[:, 3:].any()
