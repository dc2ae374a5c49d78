import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.config.resolved import Architecture
from seq2rnn.layers.dropout import Dropout
from seq2rnn.layers.operations import forward_only
from seq2rnn.layers.scan import recording_states
from seq2rnn.models.base import Vocabularies, seeded
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.models.translation import TranslationModel
from seq2rnn.models.weights import named_weights, values_of

END = 1
SOURCE = PaddedBatch(tf.constant([[4, 7, 4, 9, END], [5, 4, END, 8, 8]]), tf.constant([5, 3]))
TARGET = PaddedBatch(tf.constant([[3, END, 6, 6], [3, 8, 2, END]]), tf.constant([2, 4]))
SHAPES = [
    {},
    {"cell": "lstm", "encoder_layers": 2, "decoder_layers": 3, "initial_state": "learned"},
    {"cell": "vanilla", "bidirectional": False, "layer_norm": False, "tie_embeddings": False},
    {"attention": "none", "decoder_layers": 2},
]
every_shape = pytest.mark.parametrize("shape", SHAPES)


def make(joint=True, seed=1, shortlist=range(10), window=None, **shape):
    rates = {"dropout": 0.25, "embedding_dropout": 0.15, "word_dropout": 0.05}
    config = Architecture(embedding_size=4, hidden_size=6, attention_size=5, **rates, **shape)
    with seeded(seed):
        return TranslationModel(
            config, Vocabularies(10, 10, joint=joint, shortlist=list(shortlist)), window
        )


@every_shape
def test_free_running_steps_equal_teacher_forcing(shape):
    model = make(**shape)
    with forward_only():
        step, state = model.start_decoding(SOURCE, model.lookup_tables())
    previous, losses = tf.constant([END, END]), []
    for piece in tf.unstack(TARGET.ids, axis=1):
        logits, state = step(previous, tf.range(2), state)
        losses.append(-tf.gather(tf.nn.log_softmax(logits), piece, batch_dims=1))
        previous = piece
    expected = np.stack(losses, 1) * TARGET.mask.numpy()
    np.testing.assert_allclose(model.score(SOURCE, TARGET).loss, expected, atol=1e-5)


@every_shape
def test_calling_the_model_gives_the_probabilities_that_training_learns_from(shape):
    model = make(shortlist=[END, 3, 8], **shape)
    called = model([SOURCE.ids, TARGET.ids])
    np.testing.assert_allclose(np.exp(called).sum(2), 1, rtol=1e-5)
    loss = -tf.gather(called, TARGET.ids, batch_dims=2) * TARGET.mask.numpy()
    np.testing.assert_allclose(model.score(SOURCE, TARGET).loss, loss, atol=1e-5)


@every_shape
def test_a_pair_scores_the_same_padded_and_alone(shape):
    model = make(**shape)
    together = model.score(SOURCE, TARGET).loss
    for row in range(2):
        alone = [
            PaddedBatch(ids[row : row + 1, : length[row]], length[row : row + 1])
            for ids, length in (SOURCE, TARGET)
        ]
        expected = together[row, : TARGET.length[row]]
        np.testing.assert_allclose(model.score(*alone).loss[0], expected, atol=1e-5)


@every_shape
def test_every_weight_has_a_name_and_the_gradient_of_finite_differences(shape):
    model = make(shortlist=[END, 3, 8], **shape)
    weights = [weight.value for weight in named_weights(model).values()]
    assert len(weights) == len(model.weights)

    @tf.function(autograph=False)
    def evaluate():
        with tf.GradientTape() as tape:
            dropout = Dropout(tf.constant([1, 1], tf.int64))
            loss = tf.reduce_sum(model.score(SOURCE, TARGET, dropout=dropout, smoothing=0.1).loss)
        return loss, [tf.convert_to_tensor(g) for g in tape.gradient(loss, weights)]

    for weight, gradient in zip(weights, evaluate()[1], strict=True):
        start, norm = weight.numpy(), np.linalg.norm(gradient)
        assert norm > 0
        losses = []
        for distance in (1e-3, -1e-3):
            weight.assign(start + distance * gradient / norm)
            losses.append(float(evaluate()[0]))
        weight.assign(start)
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(norm, rel=0.03, abs=0.005)


def test_a_window_keeps_the_loss_and_cuts_the_encoder_and_the_decoder():
    def run(window):
        """The loss, and the gradient of its last piece for both sides' first states."""
        model = make(window=window, bidirectional=False, initial_state="learned")
        with recording_states() as loops, tf.GradientTape() as tape:
            loss = model.score(SOURCE, TARGET).loss
            last = loss[1, 3]
        encoder, decoder = tape.gradient(last, loops, unconnected_gradients="zero")
        return loss.numpy(), np.array(encoder)[:3, 0, 1], np.array(decoder)[:, 0, 0, 1]

    full, long, short = map(run, (None, 5, 2))
    for ours, theirs in zip(long, full, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)
    np.testing.assert_equal(short[0], full[0])
    assert full[1].any(1).all() and full[2].any(1).all()
    assert short[1].any(1).tolist() == [True, True, False]
    assert short[2].any(1).tolist() == [False, False, False, True]


def first_piece_probabilities(model):
    source = PaddedBatch(*(tf.repeat(x[:1], 10, 0) for x in SOURCE))
    every_piece = PaddedBatch(tf.range(10)[:, None], tf.ones(10, tf.int32))
    return np.exp(-model.score(source, every_piece).loss[:, 0])


def test_a_shortlist_is_the_full_softmax_over_its_pieces_and_the_rest_share_the_unknowns_part():
    listed, others = [END, 3, 4, 8], [0, 2, 5, 6, 7, 9]
    full = first_piece_probabilities(make())
    expected = full / full[[0, *listed]].sum()
    expected[others] = expected[0] / len(others)
    short = first_piece_probabilities(make(shortlist=listed))
    np.testing.assert_allclose(short, expected, rtol=1e-4)
    assert short.sum() == pytest.approx(1)


def test_scheduled_sampling_feeds_the_truth_or_the_models_own_guess():
    model = make()
    taught = tf.constant([[True, False, True, False], [False, False, False, False]])
    fed = model.scheduled_sampling(SOURCE, TARGET, taught).numpy()
    step, state = model.start_decoding(SOURCE, model.lookup_tables())
    previous = tf.constant([END, END])
    for t in range(4):
        logits, state = step(previous, tf.range(2), state)
        previous = tf.where(taught[:, t], TARGET.ids[:, t], tf.argmax(logits, 1, tf.int32))
        np.testing.assert_array_equal(fed[:, t], previous)
    assert not np.allclose(
        model.score(SOURCE, TARGET, decoder_inputs=fed).loss, model.score(SOURCE, TARGET).loss
    )


@pytest.mark.parametrize(
    ("joint", "tied", "tables"), [(True, True, 1), (False, True, 2), (True, False, 3)]
)
def test_tying_shares_tables(joint, tied, tables):
    names = named_weights(make(joint, tie_embeddings=tied))
    assert sum(name.endswith("table") for name in names) == tables


def test_the_seed_fixes_the_first_weights():
    first, again, other = (values_of(named_weights(make(seed=seed))) for seed in (1, 1, 2))
    np.testing.assert_equal(first, again)
    assert all((first[name] != other[name]).any() for name in first if first[name].ndim == 2)
