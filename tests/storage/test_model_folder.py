import json
import shutil

import numpy as np
import pytest

import seq2rnn
from seq2rnn import UserError

FILES = ["model.json", "source.model", "target.model", "weights.npz"]


@pytest.fixture
def model(toy_run, tmp_path):
    return shutil.copytree(toy_run / "model", tmp_path / "我的 model")


def test_a_model_works_alone_anywhere(model, translator, toy_test):
    assert sorted(path.name for path in model.iterdir()) == ["graphs.npz", *FILES]
    assert seq2rnn.load(model).translate(toy_test[0][:9]) == translator.translate(toy_test[0][:9])


@pytest.mark.parametrize("name", FILES)
def test_a_missing_file_is_named(model, name):
    (model / name).unlink()
    with pytest.raises(UserError, match=f"{name} is missing"):
        seq2rnn.load(model)


@pytest.mark.parametrize("size", [0, 100])
@pytest.mark.parametrize("name", FILES)
def test_a_cut_off_file_is_named(model, name, size):
    (model / name).write_bytes((model / name).read_bytes()[:size])
    with pytest.raises(UserError, match=f"{name} is damaged"):
        seq2rnn.load(model)


@pytest.mark.parametrize("offset", [10, 11, 60, 999])
def test_one_flipped_bit_in_an_array_or_its_header_is_noticed(model, offset):
    data = bytearray((model / "weights.npz").read_bytes())
    data[data.rindex(b"\x93NUMPY") + offset] ^= 4
    (model / "weights.npz").write_bytes(data)
    with pytest.raises(UserError, match="damaged"):
        seq2rnn.load(model)


def test_a_pickle_is_never_loaded(model):
    np.savez(model / "weights.npz", header=np.array([{}], object))
    with pytest.raises(UserError, match="allow_pickle"):
        seq2rnn.load(model)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "format version 99.*Upgrade"),
        ({"model": {"embedding_size": 64, "hidden_size": 9}}, "do not fit"),
        ({"model": {}}, "damaged"),
        ({"task": "sing"}, "unknown task 'sing'"),
    ],
)
def test_settings_that_do_not_fit_are_refused(model, change, message):
    settings = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps(settings | change))
    with pytest.raises(UserError, match=message):
        seq2rnn.load(model)


def test_a_folder_without_a_model_says_so(tmp_path):
    with pytest.raises(UserError, match="holds no model"):
        seq2rnn.load(tmp_path)
    with pytest.raises(UserError, match="does not exist"):
        seq2rnn.load(tmp_path / "absent")


def test_a_garbled_piece_in_a_tokenizer_is_noticed(model):
    path = model / "target.model"
    path.write_bytes(path.read_bytes().replace(b"Hund", b"Mund"))
    with pytest.raises(UserError, match=r"target\.model is damaged"):
        seq2rnn.load(model)
