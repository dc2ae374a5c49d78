import json
import shutil
import subprocess
import sys
from itertools import chain

import numpy as np
import pytest

import seq2rnn
from seq2rnn import Seq2RnnWarning, UserError
from seq2rnn.decoding.engines.native import library
from seq2rnn.decoding.engines.native.engine import NativeEngine
from seq2rnn.decoding.engines.native.library import usable_processors
from seq2rnn.decoding.engines.onnx.engine import OnnxEngine
from seq2rnn.decoding.graph_search import GraphSearcher
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.storage.arrays import read_arrays, write_arrays

AWKWARD = ["I see 7 dogs and 9 cats.", "The <b>black</b> dog sees Okonkwo.", "dog dog of the", ""]


def is_onnx(translator):
    return isinstance(translator.backend.engine, OnnxEngine)


@pytest.fixture(scope="module")
def engines(toy_run):
    return [seq2rnn.load(toy_run, engine=name) for name in ("tensorflow", "onnx")]


@pytest.fixture
def model(toy_run, tmp_path):
    return shutil.copytree(toy_run / "model", tmp_path / "model")


def test_auto_takes_the_native_engine_if_it_is_there(toy_run, request):
    if usable_processors()[1:]:
        assert isinstance(seq2rnn.load(toy_run).backend.engine, NativeEngine)
    request.getfixturevalue("without_kernel")
    assert is_onnx(seq2rnn.load(toy_run))
    with pytest.raises(UserError, match="has no native engine"):
        seq2rnn.load(toy_run, engine="native")


def test_a_kernel_that_was_built_for_another_system_is_passed_over(monkeypatch, tmp_path):
    (tmp_path / "kernel.so").write_text("no library")
    monkeypatch.setattr(library, "_path", lambda processor: str(tmp_path / "kernel.so"))
    monkeypatch.setattr(library, "open_kernel", library.open_kernel.__wrapped__)
    assert usable_processors.__wrapped__() == []


def test_the_portable_kernel_is_taken_only_on_request(toy_run, monkeypatch):
    if not usable_processors():
        pytest.skip("needs the native engine")
    opening = "seq2rnn.decoding.engines.native.opening"
    monkeypatch.setattr(f"{opening}.usable_processors", lambda: ["portable"])
    assert is_onnx(seq2rnn.load(toy_run))
    assert isinstance(seq2rnn.load(toy_run, engine="native").backend.engine, NativeEngine)


def test_scores_are_exact_unless_8_bits_are_asked_for(toy_run, engines, toy_test):
    exact, by_default, rounded = (
        x.score(*toy_test)
        for x in (engines[1], seq2rnn.load(toy_run), seq2rnn.load(toy_run, int8=True))
    )
    assert exact == by_default != rounded


def assert_agree(engines, texts, **options):
    expected, found = (list(chain(*x.search(texts, attention=True, **options))) for x in engines)
    assert [x.pieces for x in found] == [x.pieces for x in expected]
    assert [x.text for x in found] == [x.text for x in expected]
    np.testing.assert_allclose([x.score for x in found], [x.score for x in expected], atol=1e-4)
    np.testing.assert_allclose(found[0].attention, expected[0].attention, atol=1e-4)


@pytest.mark.parametrize(
    "options",
    [{}, {"beam": 1}, {"n_best": 3}, {"sample": True, "top_k": 9}, {"glossary": {"dog": "Köter"}}],
)
def test_both_engines_give_the_same_translations(engines, toy_test, options):
    assert list(map(is_onnx, engines)) == [False, True]
    assert_agree(engines, toy_test[0][:60] + AWKWARD, **options)


@pytest.mark.slow
@pytest.mark.parametrize("members", [1, 2])
def test_the_search_for_a_gpu_gives_the_same_translations(toy_run, toy_test, members):
    stepwise, in_a_graph = (seq2rnn.load(*[toy_run] * members, engine="tensorflow") for _ in "ab")
    searcher = in_a_graph.backend
    in_a_graph.backend = GraphSearcher(
        in_a_graph.spec, [searcher.engine], searcher.device, lambda: searcher.model
    )
    for options in ({"n_best": 3}, {"sample": True, "top_k": 9}):
        assert_agree([stepwise, in_a_graph], toy_test[0][:20] + AWKWARD, **options)


def test_a_result_has_the_attention_that_the_model_gives_its_pieces(engines):
    on_tensorflow, on_onnx = engines
    source_pieces, target_pieces = on_onnx.spec.tokenizers
    for result in on_onnx.search(["The dog sees my old cat."], attention=True, n_best=4)[0]:
        source = PaddedBatch.from_lists([source_pieces.encode("The dog sees my old cat.")], 1)
        ids = [target_pieces._model.piece_to_id(piece) for piece in result.pieces[:-1]]
        forced = on_tensorflow.backend.model.score(source, PaddedBatch.from_lists([ids], 1))
        np.testing.assert_allclose(result.attention, forced.attention[0], atol=1e-4)


def test_both_engines_agree_on_an_ensemble_whose_shortlists_differ(toy_run, model, toy_test):
    settings = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(
        json.dumps(settings | {"shortlist": settings["shortlist"][:-9]})
    )
    ensembles = [seq2rnn.load(toy_run, model, engine=name) for name in ("tensorflow", "onnx")]
    assert_agree(ensembles, toy_test[0][:20] + AWKWARD)
    expected, found = (x.score(toy_test[0][:9], toy_test[0][:9]) for x in ensembles)
    np.testing.assert_allclose(found, expected, rtol=1e-4)


@pytest.mark.parametrize("engine", ["onnx", "auto"])
def test_int8_is_as_good_and_each_score_is_the_same_to_the_bit_in_any_batch(
    toy_run, engines, toy_test, engine
):
    rounded, (sources, references) = seq2rnn.load(toy_run, engine=engine, int8=True), toy_test
    translator = engines[1]
    bleus = [x.evaluate(sources, references).bleu for x in (rounded, translator)]
    assert bleus[0] > bleus[1] - 0.2
    texts = sources[:80] + [" ".join(["the dog"] * n) for n in range(1, 14)]
    together = [best[:2] for (best,) in rounded.search(texts)]
    assert together == [rounded.search([text])[0][0][:2] for text in texts]
    assert together != [best[:2] for (best,) in translator.search(texts)]


def test_translating_scoring_and_evaluating_import_no_tensorflow(toy_run):
    source, target = (str(toy_run / "test" / name) for name in ("source.txt", "reference.txt"))
    commands = [
        ["translate", str(toy_run), source, "--json", "--with", str(toy_run)],
        ["score", str(toy_run), "--source", source, "--target", target],
        ["evaluate", str(toy_run), "--int8"],
    ]
    program = f"""
import sys
from seq2rnn import cli
assert [cli.run(command) for command in {commands}] == [0, 0, 0]
assert not {{"keras", "tensorflow", "onnx", "matplotlib"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.DEVNULL)


def test_graphs_that_are_older_than_the_weights_use_the_new_ones(model, translator):
    header, weights = read_arrays(model / "weights.npz")
    weights["decoder/readout/kernel"] *= -1
    write_arrays(model / "weights.npz", header, weights)
    engines = [seq2rnn.load(model, engine=name) for name in ("tensorflow", "onnx")]
    old, *new = (x.score(["I sleep."], ["Ich schlafe."])[0][0] for x in (translator, *engines))
    assert new[0] == pytest.approx(new[1], rel=1e-4)
    assert new[0] < old - 10


@pytest.mark.parametrize("fault", ["missing", "cut short", "not a graph", "of another model"])
def test_without_usable_graphs_a_model_runs_on_tensorflow_and_is_left_alone(
    model, fault, without_kernel
):
    path = model / "graphs.npz"
    header, graphs = read_arrays(path)
    if fault == "missing":
        path.unlink()
    elif fault == "cut short":
        path.write_bytes(path.read_bytes()[:-99])
    elif fault == "not a graph":
        write_arrays(path, header, {name: graph[9:] for name, graph in graphs.items()})
    else:
        write_arrays(path, {"made_for": 0}, graphs)
    before = {x: x.read_bytes() for x in model.iterdir()}
    assert not is_onnx(seq2rnn.load(model))
    if fault == "missing":
        assert is_onnx(seq2rnn.load(model, int8=True))
    assert {x: x.read_bytes() for x in model.iterdir()} == before


@pytest.mark.parametrize("engine", ["onnx", "auto"])
def test_the_translator_follows_a_change_to_its_keras_model(toy_run, engine):
    translator = seq2rnn.load(toy_run, engine=engine)
    before = translator.translate(["The dog sleeps."])
    bias = translator.model.output_bias
    assert translator.translate(["The dog sleeps."]) == before
    [cat, *_] = translator.spec.tokenizers.target.encode("Katze")
    bias.assign(bias + 100.0 * (np.arange(bias.shape[0]) == cat))
    assert translator.translate(["The dog sleeps."])[0].startswith("Kat")


@pytest.mark.slow
@pytest.mark.converts
def test_a_failed_conversion_costs_no_trained_model(tiny_config, monkeypatch, without_kernel):
    monkeypatch.setattr("seq2rnn.decoding.engines.onnx.conversion.convert", lambda model: 1 / 0)
    monkeypatch.setattr("seq2rnn.runs.report.findings.findings", lambda *_: {})
    with pytest.warns(Seq2RnnWarning, match="division by zero.*will run on TensorFlow"):
        run = seq2rnn.fit(tiny_config)
    assert (run / "report.html").exists()
    assert not is_onnx(seq2rnn.load(run))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "torch"}, "must be one of auto, native, onnx, tensorflow"),
        ({"engine": "tensorflow", "int8": True}, "TensorFlow does not run in `int8`"),
        ({"engine": "onnx", "device": "gpu"}, "CPU alone"),
        ({"engine": "native", "device": "gpu"}, "CPU alone"),
        ({"threads": 0}, "`threads` is 0"),
    ],
)
def test_a_wish_that_cannot_be_met_is_explained(toy_run, options, message):
    with pytest.raises(UserError, match=message):
        seq2rnn.load(toy_run, **options)


def test_without_tensorflow_what_needs_it_says_what_to_install(
    model, tiny_config, monkeypatch, without_kernel
):
    monkeypatch.setattr("seq2rnn.hardware.process.find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"^Training needs TensorFlow.*`pip install \.`"):
        seq2rnn.fit(tiny_config)
    (model / "graphs.npz").unlink()
    with pytest.raises(UserError, match="no usable ONNX graphs, so it needs TensorFlow"):
        seq2rnn.load(model)
