import numpy as np
import pytest

from seq2rnn.decoding.engines.native.engine import NativeEngine
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.models.weights import assign, named_weights
from seq2rnn.tasks.translation import TranslationTask


@pytest.fixture(
    scope="module",
    params=[
        {},
        {"cell": "lstm", "encoder_layers": 2, "decoder_layers": 3, "initial_state": "learned"},
        {"cell": "vanilla", "layer_norm": False, "bidirectional": False, "lexical_shortcut": False},
        {"attention": "none", "tie_embeddings": False, "hidden_size": 21},
        {"is_joint": False, "decoder_layers": 2},
        {"feed_forward_size": 203, "encoder_layers": 2},
    ],
    ids=str,
)
def forced(request, random_model):
    """A model, a batch for it, and what its Keras layers make of that."""
    spec, weights = random_model(**request.param)
    model = TranslationTask().make_model(spec)
    assign(named_weights(model), weights)
    chance = np.random.default_rng(0)
    source = PaddedBatch.from_lists([chance.integers(260, 330, n).tolist() for n in (18, 2)], 1)
    target = chance.integers(260, 690, (2, 4), np.int32)
    readout, attention = model.teacher_forced(source, target)
    expected = model.log_probabilities(readout).numpy()[..., spec.shortlist.ids[1:]]
    return spec, weights, source, model.shift_right(target).numpy(), (expected, attention, readout)


def test_the_kernel_computes_what_the_keras_layers_do(kernel, forced):
    spec, weights, source, previous, expected = forced
    engine, steps = NativeEngine(spec, weights, kernel), []
    encoded, state = engine.encode(*map(np.asarray, source))
    for pieces in previous.T:
        gains, attention, state, readout = engine.step(encoded, np.arange(2), pieces, state)
        steps.append((gains[:, 1:], attention, readout()))
    # Each product is rounded to 8 bits, which changes its result by about one part in a hundred.
    for found, exact in zip(zip(*steps, strict=True), map(np.asarray, expected), strict=True):
        assert np.stack(found, 1).shape == exact.shape
        if exact.size:
            assert np.std(np.stack(found, 1) - exact) < 0.03 * exact.std()
