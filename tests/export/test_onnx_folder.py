import re
import shutil

import numpy as np
import pytest

import seq2rnn
from seq2rnn import UserError, cli
from seq2rnn.config.schema import Part
from seq2rnn.export.model_card import _describe_part
from seq2rnn.storage.quantisation import dequantise, quantise


@pytest.fixture(scope="module", params=[False, True], ids=["float32", "int8"])
def exported(request, toy_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("onnx") / "export"
    assert (
        cli.run(["export", str(toy_run), str(folder), "--onnx", *["--int8"] * request.param]) == 0
    )
    return folder, request.param


def test_an_export_translates_as_its_run_does(exported, toy_run, toy_test):
    folder, int8 = exported
    own, runs = seq2rnn.load(folder, engine="onnx"), seq2rnn.load(toy_run, engine="onnx", int8=int8)
    assert own.search(toy_test[0]) == runs.search(toy_test[0])
    sizes = [(x / "weights.npz").stat().st_size for x in (folder, toy_run / "model")]
    assert sizes[0] / sizes[1] == pytest.approx(0.28 if int8 else 1, abs=0.04)


def test_the_card_has_the_facts_and_its_code_runs(exported, toy_run, toy_test, monkeypatch):
    folder, _ = exported
    card, translator = (folder / "README.md").read_text(encoding="utf-8"), seq2rnn.load(folder)
    assert "`en` to `de`" in card
    assert "- Train: `toy:train`" in card
    assert f"| Test | {len(toy_test[0])} | {translator.evaluate(*toy_test).bleu:.1f} |" in card
    assert str(toy_run) not in card

    monkeypatch.chdir(folder)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", card, re.DOTALL)), names)
    sources = toy_test[0][:10]
    assert list(map(names["translate"], sources)) == translator.translate(sources, beam=1)


@pytest.mark.parametrize(
    ("path", "shown"),
    [("/home/me/a`<b>.tsv", "`a?<b>.tsv`"), ("https://me:secret@a.example/b.tsv?key=1", "`b.tsv`")],
)
def test_the_card_shows_only_a_files_name_as_code(path, shown):
    assert _describe_part(Part(path=path)) == shown


def test_only_an_earlier_export_is_replaced(exported, toy_run, translator, tmp_path):
    model = shutil.copytree(toy_run / "model", tmp_path / "model")
    with pytest.raises(UserError, match="not just an earlier export"):
        translator.export(model, onnx=True)
    if exported[1]:
        seq2rnn.load(model).export(shutil.copytree(exported[0], tmp_path / "copy"), onnx=True)
        assert "exported without its run" in (tmp_path / "copy/README.md").read_text()


def test_an_export_replaces_neither_its_source_nor_an_edited_card(exported, translator, tmp_path):
    copy = shutil.copytree(exported[0], tmp_path / "copy")
    loaded = seq2rnn.load(copy)
    with pytest.raises(UserError, match="a part of the model"):
        loaded.export(copy, onnx=True, int8=True)
    with pytest.raises(UserError, match="a part of the model"):
        loaded.translate_file(copy / "README.md", copy / "model.json", "text")
    with (copy / "README.md").open("a") as card:
        card.write("Licence: CC BY 4.0\n")
    with pytest.raises(UserError, match="has been edited"):
        translator.export(copy, onnx=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"int8": True}, "Add `--onnx`"),
        ({"onnx": True, "ids": True}, "`ids` is for a SavedModel"),
        ({"onnx": True, "beam": 2}, "`beam` is for a SavedModel"),
    ],
)
def test_options_of_the_other_export_are_refused(translator, tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        translator.export(tmp_path / "export", **options)


def test_quantising_is_within_half_a_step_and_changes_nothing_the_second_time():
    matrix = np.random.default_rng(0).normal(size=(50, 9)).astype(np.float32) * np.float32(range(9))
    once = dequantise(quantise({"kernel": matrix}))["kernel"]
    assert (np.abs(once - matrix) <= np.abs(matrix).max(0) / 253).all()
    np.testing.assert_array_equal(dequantise(quantise({"kernel": once}))["kernel"], once)
