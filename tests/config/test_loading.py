import copy
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from seq2rnn.config.loading import dump_config, load_config
from seq2rnn.config.schema import ModelConfig
from seq2rnn.config.settings import settings
from seq2rnn.errors import UserError

DATA = {"source_language": "en", "target_language": "de", "train": "toy:train"}


def test_values_mean_what_a_person_would_expect(load):
    config = load("model: {cell: LSTM}\ntraining: {learning_rate: 1e-3, max_steps: 1e4}")
    assert config.data.target_language == "no"
    assert config.model.cell == "lstm"
    assert (config.training.learning_rate, config.training.max_steps) == (0.001, 10_000)


def test_an_empty_section_has_its_defaults(load):
    assert load("model:\n  # cell: lstm\n").model == ModelConfig()


@pytest.mark.parametrize(
    ("text", "folder"),
    [("", "runs/en-no"), ("output: a:b", "a:b"), ("output: 2030-01-31", "2030-01-31")],
)
def test_output_is_absolute(load, text, folder):
    assert load(text).output == str(Path.cwd() / folder)


def test_paths_become_absolute_and_other_locations_stay(load, monkeypatch):
    here = Path.cwd()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(here / "home"))
    config = load(
        "tokenizer: {path: ../sp.model}",
        train="[a.zip/b.txt, {source: ~/我的 a.en, target: a.de}, toy:dev, http://localhost/a]",
    )
    member, aligned, named, url = config.data.train
    assert member.path == str(here / "a.zip/b.txt")
    assert (aligned.source, aligned.target) == (str(here / "home/我的 a.en"), str(here / "a.de"))
    assert (named.path, url.path) == ("toy:dev", "http://localhost/a")
    assert config.tokenizer.path == str(here.parent / "sp.model")


@pytest.mark.parametrize("location", ["pairs.zip", "pairs.zip/member.txt"])
def test_a_path_beside_the_config_is_pointed_out(load, location, tmp_path, monkeypatch):
    Path("pairs.zip").touch()
    load(train=location)
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    with pytest.raises(UserError, match=r"line 4: `data\.train` .* beside the config but not in"):
        load_config(tmp_path / "c.yaml")
    Path("pairs.zip").touch()
    assert load_config(tmp_path / "c.yaml").data.train[0].path == str(Path.cwd() / location)


def test_a_dict_may_hold_paths_and_is_left_unchanged(tmp_path):
    values = {"output": tmp_path, "data": {**DATA, "train": (Path("a.tsv"),), "dev": Path("b.tsv")}}
    before = copy.deepcopy(values)
    config = load_config(values, ["data.train.weight=2", "data.dev.encoding=cp1252"])
    assert config.output == str(tmp_path)
    assert config.data.train[0].path == str(Path.cwd() / "a.tsv")
    assert config.data.dev[0].path == str(Path.cwd() / "b.tsv")
    assert values == before


def test_a_dump_holds_every_setting_and_loads_equal(load):
    part = "{path: 数据.csv, columns: ['1', 2], encoding: latin-1}"
    config = load(
        f"  dev: {part}\n  test: toy:test\ntraining: {{teacher_forcing: {{end: 1e-5}}}}",
        train="[a.tsv, {source: a, target: b, weight: 0.5}]",
    )
    text = dump_config(config)
    assert all(
        f"{setting.key}:" in text for setting in settings().values() if setting.key != "pairs"
    )
    Path("dumped.yaml").write_text(text, encoding="utf-8")
    assert load_config("dumped.yaml") == config


@pytest.mark.parametrize("header", ["null", "1e3", "007", "true", "=", "a: #b", " a\n", "a\x85b"])
def test_awkward_text_survives_a_dump(header, tmp_path):
    config = load_config({"data": {**DATA, "train": {"path": "a.csv", "columns": [header, 1]}}})
    (tmp_path / "c.yaml").write_text(dump_config(config), encoding="utf-8")
    assert load_config(tmp_path / "c.yaml") == config


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a~:/.\0", max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["path", "columns", "end", "", 1]), inner, max_size=2)
    ),
    max_leaves=4,
)


@given(st.sampled_from(list(settings())), VALUES)
@example("data.train", "~\0")
def test_any_value_gives_a_config_or_our_own_error(name, value):
    for key in reversed(name.split(".")):
        value = {key: value}
    if isinstance(value.get("data"), dict):
        value["data"] = DATA | value["data"]
    with suppress(UserError):
        load_config({"data": DATA} | value)


def test_loading_imports_nothing_heavy():
    code = "import sys, seq2rnn.config.loading; assert not {'tensorflow', 'numpy'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
