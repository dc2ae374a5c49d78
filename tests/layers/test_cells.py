import keras
import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.layers import GRUCell, LSTMCell, Recurrence, VanillaCell

CELLS = [VanillaCell, GRUCell, LSTMCell]
X = np.random.default_rng(0).normal(size=(3, 5, 4)).astype("float32")


def shaken(layer):
    """Gains start at one and biases at zero, which would hide a mix-up."""
    random = np.random.default_rng(1)
    for weight in layer.weights:
        weight.assign(random.normal(scale=0.5, size=weight.shape))
    return layer


def built(kind, layer_norm=False):
    cell = kind(6, layer_norm=layer_norm)
    cell.build((None, 4))
    return shaken(cell)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def numpy_step(cell, x, h, c):
    def project(linear, value):
        y = value @ linear.kernel.numpy()
        if cell.layer_norm:
            y = linear.gain.numpy() * y / np.sqrt(np.mean(y**2, 1, keepdims=True) + 1e-6)
        return y

    a, b = project(cell.from_input, x) + cell.from_input.bias.numpy(), project(cell.from_state, h)
    if isinstance(cell, VanillaCell):
        return np.tanh(a + b), c
    if isinstance(cell, GRUCell):
        z, r = np.split(sigmoid(a + b)[:, :12], 2, 1)
        return z * h + (1 - z) * np.tanh(a[:, 12:] + r * b[:, 12:]), c
    i, f, g, o = np.split(a + b, 4, 1)
    c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
    return sigmoid(o) * np.tanh(c), c


@pytest.mark.parametrize("layer_norm", [False, True])
@pytest.mark.parametrize("kind", CELLS)
def test_a_cell_follows_its_equations_in_both_loops(kind, layer_norm):
    cell = built(kind, layer_norm)
    h = c = np.zeros((3, 6))
    expected = []
    for t in range(5):
        h, c = numpy_step(cell, X[:, t], h, c)
        expected.append(h)
    for loop in (Recurrence(cell), keras.layers.RNN(cell, return_sequences=True)):
        np.testing.assert_allclose(loop(X), np.stack(expected, 1), atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "stock"),
    [
        (VanillaCell, keras.layers.SimpleRNNCell),
        (GRUCell, keras.layers.GRUCell),
        (LSTMCell, keras.layers.LSTMCell),
    ],
)
def test_a_cell_equals_the_stock_keras_cell(kind, stock):
    cell, twin = built(kind), stock(6)
    twin.build((None, 4))
    bias = cell.from_input.bias.numpy()
    bias = np.stack([bias, 0 * bias]) if kind is GRUCell else bias
    twin.set_weights([cell.from_input.kernel.numpy(), cell.from_state.kernel.numpy(), bias])
    np.testing.assert_allclose(keras.layers.RNN(cell)(X), keras.layers.RNN(twin)(X), atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("kind", CELLS)
def test_a_keras_model_trains_and_survives_a_save(kind, tmp_path):
    keras.utils.set_random_seed(0)  # From a few starts, a first step of Adam overshoots.
    model = keras.Sequential(
        [
            keras.Input((None, 4)),
            Recurrence(kind(6), reverse=True, learned_state=True),
            keras.layers.Bidirectional(Recurrence(kind(3))),
            keras.layers.Bidirectional(keras.layers.RNN(kind(5, layer_norm=True))),
        ]
    )
    model.compile("adam", "mse")
    first, second = (model.train_on_batch(X, np.ones((3, 10))) for _ in range(2))
    assert second < first
    shaken(model).save(tmp_path / "model.keras")
    np.testing.assert_array_equal(keras.saving.load_model(tmp_path / "model.keras")(X), model(X))


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("kind", CELLS)
def test_padding_changes_nothing(kind, reverse):
    loop = Recurrence(built(kind, True), reverse=reverse, learned_state=True, return_state=True)
    outputs, *state = loop(tf.constant(X), mask=tf.sequence_mask([5, 2, 3]))
    short_outputs, *short_state = loop(X[1:2, :2])
    np.testing.assert_allclose(outputs[1, :2], short_outputs[0], atol=1e-5)
    np.testing.assert_allclose(np.array(state)[:, 1], np.array(short_state)[:, 0], atol=1e-5)
    assert not outputs[1, 2:].numpy().any()


def test_reversing_reads_from_the_end_and_keeps_the_order():
    cell = built(GRUCell)
    expected = Recurrence(cell)(X[:, ::-1])[:, ::-1]
    np.testing.assert_allclose(Recurrence(cell, reverse=True)(X), expected, atol=1e-6)


@pytest.mark.parametrize("kind", CELLS)
def test_a_sequence_goes_on_from_a_given_state(kind):
    loop = Recurrence(built(kind), return_state=True)
    _, *state = loop(X[:, :2])
    np.testing.assert_allclose(loop(X[:, 2:], initial_state=state)[0], loop(X)[0][:, 2:], atol=1e-6)


@pytest.mark.filterwarnings("ignore:Layer .*of type (RNN|Bidirectional)")
@pytest.mark.parametrize("return_sequences", [False, True])
@pytest.mark.parametrize("wrapper", ["none", "backwards", "bidirectional"])
def test_keras_arguments_and_wrapper_give_what_the_stock_loop_gives(wrapper, return_sequences):
    options = {"return_sequences": return_sequences, "go_backwards": wrapper == "backwards"}
    options["return_state"] = True
    loops = [
        Recurrence(LSTMCell(6), **options),
        keras.layers.RNN(LSTMCell(6), zero_output_for_mask=return_sequences, **options),
    ]
    if wrapper == "bidirectional":
        loops = list(map(keras.layers.Bidirectional, loops))
    for loop in loops:
        loop.build(X.shape)
    ours, stock = (shaken(x)(tf.constant(X), mask=tf.sequence_mask([5, 2, 3])) for x in loops)
    for found, expected in zip(ours, stock, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)
    assert list(loops[0].compute_output_shape(X.shape)) == [x.shape for x in ours]


def test_a_mask_reaches_a_loop_with_a_given_state_and_follows_its_flipped_outputs():
    loop, state = Recurrence(built(GRUCell), go_backwards=True), tf.ones([3, 6])
    padded = keras.layers.Masking()(X * (np.arange(5) < 2)[:, None])
    mean = keras.layers.GlobalAveragePooling1D()(loop(padded, initial_state=state))
    np.testing.assert_allclose(mean, np.mean(loop(X[:, :2], initial_state=state), 1), atol=1e-6)


@pytest.mark.parametrize("name", ["stateful", "unroll", "zero_output_for_mask", "dropout"])
def test_an_argument_that_only_keras_has_is_refused_with_the_way_out(name):
    with pytest.raises(ValueError, match=rf"no argument `{name}`.*keras\.layers\."):
        Recurrence(GRUCell(3), **{name: True})


def test_a_foreign_cell_is_refused_with_the_way_out():
    with pytest.raises(TypeError, match=r"keras\.layers\.RNN"):
        Recurrence(keras.layers.GRUCell(3))


@pytest.mark.slow
def test_a_recurrence_trains_under_xla_as_keras_does_on_a_gpu():
    model = keras.Sequential([keras.Input((None, 4)), Recurrence(GRUCell(2, layer_norm=True))])
    model.compile("adam", "mse", jit_compile=True)
    first, second = (model.train_on_batch(X, np.ones((3, 5, 2))) for _ in range(2))
    assert second < first


def test_a_cell_takes_another_dtype_and_a_mask_of_numbers():
    loop = Recurrence(LSTMCell(2, True, dtype="float64"), learned_state=True, dtype="float64")
    mask = np.tri(3, 5, dtype="int32")
    assert loop(X).dtype == tf.float64
    np.testing.assert_array_equal(loop(X, mask=mask), loop(X, mask=mask > 0))


def test_a_loops_dtype_reaches_its_cell_and_a_frozen_cell_stays_frozen():
    loop = Recurrence(LSTMCell(2, trainable=False), dtype="float64")
    assert loop(X).dtype == tf.float64
    assert len(loop.weights) == 3 and not loop.trainable_weights
