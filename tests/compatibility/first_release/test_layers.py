"""The public layers take the first release's arguments, and its `.keras` file still loads."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.layers import AdditiveAttention, GRUCell, LSTMCell, Recurrence, VanillaCell

INPUTS = np.sin(np.arange(24, dtype=np.float32)).reshape(2, 4, 3)
MASK = np.array([[True, True, True, True], [True, True, False, False]])


def build_model():
    """Builds the model of `layers.keras` as a user's program would, from the documented names."""
    inputs, mask = keras.Input((None, 3)), keras.Input((None,), dtype="bool")
    vanilla = Recurrence(cell=VanillaCell(units=4), learned_state=True)(inputs=inputs, mask=mask)
    gru, gru_state = Recurrence(GRUCell(4, layer_norm=True), reverse=True, return_state=True)(
        vanilla, mask=mask
    )
    lstm, lstm_state, lstm_memory = Recurrence(LSTMCell(4, True), False, False, True, 2)(
        gru, initial_state=[gru_state, gru_state], mask=mask
    )
    context, weights = AdditiveAttention(units=5)(query=lstm_state, values=lstm, values_mask=mask)
    outputs = {
        "vanilla": vanilla,
        "gru": gru,
        "gru_state": gru_state,
        "lstm": lstm,
        "lstm_state": lstm_state,
        "lstm_memory": lstm_memory,
        "stock": keras.layers.RNN(GRUCell(3))(inputs),
        "context": context,
        "weights": weights,
    }
    return keras.Model([inputs, mask], outputs)


@pytest.fixture(scope="module")
def stored(shared_copy):
    return keras.saving.load_model(shared_copy / "layers.keras")


def test_the_keras_file_gives_the_same_outputs(stored, assert_as_released):
    assert_as_released("layers/outputs", stored([INPUTS, MASK]))


def test_the_keras_file_gives_the_same_truncated_gradient(stored, assert_as_released):
    inputs = tf.constant(INPUTS)
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        total = tf.reduce_sum(stored([inputs, tf.constant(MASK)])["context"])
    assert_as_released("layers/gradient", tape.gradient(total, inputs))


def test_the_stored_weights_fit_a_model_that_is_built_anew(shared_copy, assert_as_released):
    model = build_model()
    model.load_weights(shared_copy / "layers.keras")
    assert_as_released("layers/outputs", model([INPUTS, MASK]))


def test_attention_needs_no_mask(stored, assert_as_released):
    values = np.cos(np.arange(24, dtype=np.float32)).reshape(2, 3, 4)
    assert_as_released("layers/attention", stored.get_layer("attention")(values[:, 0], values))


@pytest.mark.parametrize("cell", [VanillaCell, GRUCell, LSTMCell])
def test_each_cell_runs_in_both_loops(cell):
    ours = Recurrence(cell(units=5, layer_norm=True), bptt_window=2)
    outputs = keras.Sequential([keras.Input((None, 3)), ours])(INPUTS)
    stock = keras.layers.RNN(ours.cell, return_sequences=True)(INPUTS)
    np.testing.assert_allclose(outputs, stock, atol=1e-5)
