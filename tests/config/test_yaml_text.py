from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.config import yaml_text
from seq2rnn.config.loading import load_config
from seq2rnn.config.yaml_text import parse_yaml, read_yaml
from seq2rnn.errors import UserError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_make_no_difference(tmp_path, encoding, newline):
    path = tmp_path / "c.yaml"
    path.write_text("seed: 1\noutput: 模型\n", encoding=encoding, newline=newline)
    draft = read_yaml(path)
    assert draft.values == {"seed": 1, "output": "模型"}
    assert draft.places["output",] == f"{path}, line 2"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"seed: 1\noutput: caf\xe9", "line 2: this is not UTF-8"),
        (b"seed: 1\noutput: \x07", r"line 2: remove the character U\+0007"),
        ("seed: 1".encode("utf-16-le"), r"line 1: .*save the config as UTF-8"),
        (b"", "a config is a YAML mapping"),
        (b"one\teins\n", "a config is a YAML mapping|not valid YAML"),
        (b"#" * 1_000_001, "at most 1 MB"),
    ],
    ids=["latin-1", "control", "no mark", "empty", "corpus", "huge"],
)
def test_a_file_that_is_no_config_is_refused(tmp_path, content, expected):
    (tmp_path / "c.yaml").write_bytes(content)
    with pytest.raises(UserError, match=expected):
        load_config(tmp_path / "c.yaml")


@pytest.mark.parametrize("name", ["absent.yaml", "."])
def test_a_missing_file_or_a_folder_is_refused(tmp_path, name):
    with pytest.raises(UserError, match=r"cannot read this config .* `seq2rnn init`"):
        load_config(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  train: b", "line 5: `data.train` is already set at c.yaml, line 4."),
        ("model:\n\tcell: gru", "line 6: this is not valid YAML"),
        ("model: {cell: gru\nseed: 1", "flow mapping from line 5"),
        ('output: "C:\\Users"', "'single quotes'"),
        ("---\nseed: 1", "line 5: this is not valid YAML"),
        ("model: !include other.yaml", "line 5: a config has no tag `!include`"),
        ("seed: !!python/name:os.sep", "line 5: a config has no tag"),
        ("[a]: 1", "line 5: a key must be a word"),
        ("seed: &self [*self]", "at most 20 levels deep"),
        pytest.param("seed:\n" + "- " * 2000, "at most 20 levels deep", id="deep"),
        pytest.param("seed: " + "[" * 100_000, "at most 20 levels deep", id="brackets"),
    ],
)
def test_bad_yaml_is_explained(refusal, text, expected):
    assert expected in refusal(text)


def test_runaway_aliases_are_refused(refusal):
    levels = [f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(12)]
    assert "at most 20,000 keys and values" in refusal("\n".join(["a0: &a0 x", *levels]))


def test_a_long_document_is_refused_before_its_end(refusal, monkeypatch):
    monkeypatch.setattr(yaml_text, "MAX_VALUES", 100)
    assert "keys and values" in refusal("seed:\n" + "- 1\n" * 200 + "\t")


TOKENS = [*"a1_-:,?[]{}'\"|>#%=\\\n\t ", ": ", "&a ", "*a", "!!int ", "!!bool ", "<<", "0x", "---"]


@given(st.lists(st.sampled_from(TOKENS), max_size=12).map("".join))
def test_any_text_gives_values_or_our_own_error(text):
    with suppress(UserError):
        parse_yaml(text, str)


@pytest.mark.parametrize("text", ["%YAML 1.3\n---\na: 1", 'a: "\\UFFFFFFFF"'])
def test_what_the_parser_chokes_on_is_our_own_error(text):
    with pytest.raises(UserError, match="not valid YAML"):
        parse_yaml(text, str)


def test_an_anchor_may_be_used_again(recwarn):
    assert parse_yaml("a: &x 1\nb: &x 2\nc: *x", str).values == {"a": 1, "b": 2, "c": 2}
    assert not recwarn
