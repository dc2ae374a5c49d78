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


QUERIES = RANDOM.normal(size=(2, 7, 3)).astype("float32")


def test_keras_list_of_inputs_gives_what_one_query_at_a_time_gives():
    layer, masks = AdditiveAttention(6), [tf.sequence_mask([7, 4]), tf.sequence_mask([5, 2])]
    context, weights = layer([QUERIES, VALUES], mask=masks, return_attention_scores=True)
    for time in range(7):
        expected, expected_weights = layer(QUERIES[:, time], VALUES, values_mask=masks[1])
        expected = np.where(masks[0][:, time, None], expected, 0)
        np.testing.assert_allclose(context[:, time], expected, atol=1e-6)
        np.testing.assert_allclose(weights[:, time], expected_weights, atol=1e-6)
    np.testing.assert_array_equal(layer([QUERIES, VALUES], mask=masks), context)


def test_with_nothing_to_project_it_is_the_stock_keras_layer():
    inputs = [QUERIES, VALUES, RANDOM.normal(size=(2, 5, 3)).astype("float32")]
    layer, stock = AdditiveAttention(), keras.layers.AdditiveAttention(use_scale=False)
    layer(inputs)
    layer.set_weights([np.ones((3, 1)), np.eye(3), np.eye(3), np.zeros(3)])
    np.testing.assert_allclose(layer(inputs), stock(inputs), atol=1e-6)


def test_keras_list_of_inputs_brings_its_masks_and_survives_a_save(tmp_path):
    inputs = [keras.Input((None, 3)), keras.Input((5, 4))]
    layer, masked = AdditiveAttention(6), [keras.layers.Masking()(x) for x in inputs]
    context, weights = layer(masked, return_attention_scores=True)
    assert (context.shape, weights.shape) == ((None, None, 4), (None, None, 5))
    mean = keras.layers.GlobalAveragePooling1D()(layer(masked))
    keras.Model(inputs, mean).save(tmp_path / "model.keras")

    padded = [x * (np.arange(x.shape[1]) < 3)[:, None] for x in (QUERIES, VALUES)]
    expected = layer([QUERIES[:, :3], VALUES[:, :3]]).numpy().mean(1)
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_allclose(loaded(padded), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("inputs", "masks"),
    [
        ([QUERY], {}),
        ([[QUERIES]], {}),
        ([QUERY, VALUES], {"mask": np.ones((2, 5), bool)}),
        ([[QUERIES, VALUES]], {"values_mask": np.ones((2, 5), bool)}),
    ],
)
def test_a_mix_of_the_two_calls_is_refused(inputs, masks):
    with pytest.raises(ValueError, match=r"\[query, value\]"):
        AdditiveAttention(6)(*inputs, **masks)
