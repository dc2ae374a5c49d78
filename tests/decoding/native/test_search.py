"""The kernel's own search beside the shared one, and what must not crash either."""

import numpy as np
import pytest

from seq2rnn import UserError
from seq2rnn.config.options import SearchOptions
from seq2rnn.decoding.engines.native.engine import NativeEngine
from seq2rnn.decoding.engines.native.opening import NativeSearcher
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Source
from seq2rnn.hardware.threads import ThreadPool


def searcher(kernel, spec, weights, kind=NativeSearcher):
    return kind(spec, [NativeEngine(spec, weights, kernel)], ThreadPool(1), None)


def random_sources(spec, lengths):
    """Every second one has a shortlist, and every third owes slots."""
    chance, (reader, writer) = np.random.default_rng(1), spec.tokenizers
    return [
        Source(
            chance.integers(reader.size, size=length).tolist(),
            slots=[] if number % 3 else [0, 1, 1][:length],
            shortlist=np.append(np.arange(300, 390), writer.slot_ids) if number % 2 else None,
        )
        for number, length in enumerate(lengths)
    ]


@pytest.fixture(
    params=[
        {},
        {"cell": "lstm", "encoder_layers": 2, "decoder_layers": 2, "attention": "none"},
        {"cell": "vanilla", "feed_forward_size": 83, "is_joint": False, "tie_embeddings": False},
    ]
)
def model(request, random_model):
    """It is about as likely to end a sentence as to reach its limit."""
    spec, weights = random_model(**request.param)
    weights["output_bias"][spec.tokenizers.target.end_id] = 8
    weights["output_bias"][300:390] += 4  # The shortlist then suffices at some steps.
    return spec, weights


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"beam": 1},
        {"n_best": 19},
        {"margin": 0.3, "length_penalty": 2.5},
        {"margin": 0},
        {"margin": 1e-9},
    ],
)
def test_the_kernels_search_finds_what_the_shared_one_does(kernel, model, options):
    sources, options = random_sources(model[0], [1, 2, 3, 4, 5, 7, 9, 18]), SearchOptions(**options)
    own, shared = (
        [x for found in searcher(kernel, *model, kind).beam_search(sources, options) for x in found]
        for kind in (NativeSearcher, Searcher)
    )
    assert [x.ids for x in own] == [x.ids for x in shared]
    np.testing.assert_allclose([x.score for x in own], [x.score for x in shared], rtol=1e-5)


@pytest.mark.parametrize("kind", [NativeSearcher, Searcher])
def test_a_result_is_the_same_to_the_bit_in_any_batch(kernel, model, kind):
    sources, search = random_sources(model[0], range(1, 12)), searcher(kernel, *model, kind)
    together = search.beam_search(sources, SearchOptions())
    assert together == [search.beam_search([x], SearchOptions())[0] for x in sources]


@pytest.mark.parametrize("has_the_likely_pieces", [True, False])
def test_a_shortlist_is_used_only_if_it_has_most_of_the_probability(
    kernel, random_model, has_the_likely_pieces
):
    (spec, weights), listed = random_model(), np.arange(300, 400)
    weights["output_embedding/table"] /= 3
    weights["output_bias"][listed] += 4 * has_the_likely_pieces
    engine, ids = NativeEngine(spec, weights, kernel), np.array([[300, 301, 1]] * 2)
    encoded, state = engine.encode(ids, np.array([3, 3]), [listed, None])
    short, whole = engine.step(encoded, np.arange(2), np.ones(2), state).log_probabilities
    if has_the_likely_pieces:
        assert set(np.flatnonzero(short > -100)) == {spec.tokenizers.target.end_id, *listed}
        np.testing.assert_allclose(short[listed], whole[listed], atol=0.03)
    else:
        assert short.tolist() == whole.tolist()


def test_a_very_long_source_is_searched(kernel, random_model):
    spec, weights = random_model(embedding_size=3, hidden_size=2, attention_size=1)
    weights["output_bias"][spec.tokenizers.target.end_id] = 99
    (found,) = searcher(kernel, spec, weights).beam_search(
        [Source([300] * 50_000)], SearchOptions()
    )
    assert len(found[0].ids) == 1


@pytest.mark.parametrize("damage", ["missing", "cut", "transposed", "integers", "nan", "extra"])
def test_any_weight_that_is_damaged_is_refused(kernel, random_model, damage):
    spec, weights = random_model(embedding_size=3, hidden_size=5, initial_state="learned")
    for name, weight in weights.items():
        changes = {
            "cut": {name: weight[:-1]},
            "transposed": {name: weight[None].T},
            "integers": {name: weight.astype(np.int8)},
            "nan": {name: weight * np.nan},
            "extra": {name: weight, f"{name}2": weight},
        }
        others = {key: value for key, value in weights.items() if key != name}
        with pytest.raises(UserError, match=r"do not fit|not finite"):
            NativeEngine(spec, others | changes.get(damage, {}), kernel)


def test_weights_that_overflow_give_an_error_and_no_crash(kernel, random_model):
    spec, weights = random_model(layer_norm=False)
    huge = {name: np.sign(weight) * np.float32(3e38) for name, weight in weights.items()}
    with pytest.raises(UserError, match="not finite"):
        searcher(kernel, spec, huge).beam_search(random_sources(spec, [4, 5]), SearchOptions())


@pytest.mark.parametrize("piece", [-1, 701])
def test_a_piece_that_the_model_lacks_is_refused(kernel, random_model, piece):
    search = searcher(kernel, *random_model())
    for source in (Source([300], tag=piece), Source([300], shortlist=np.array([piece]))):
        with pytest.raises(UserError, match="do not fit"):
            search.beam_search([source], SearchOptions())
