import copy

import pytest

from seq2rnn.config import guesses
from seq2rnn.config.loading import load_config
from seq2rnn.errors import UserError
from seq2rnn.runs.configuration import read_config


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("model:\n  hiden_size: 3", 6, "Unknown setting `model.hiden_size`. Did you mean `model.h"),
        ("Model: {}", 5, "Did you mean `model`?"),
        ("model:\n  vocab_size: 3", 6, "`tokenizer.vocab_size`? It goes under `tokenizer`."),
        ("training:\n  sead: 3", 6, "Did you mean `seed`? It goes at the top level."),
        ("training.max_steps: 3", 5, "has dots, which only an override may have"),
        ("tokenizer: {zzz: 1}", 5, "The keys here are type, vocab_size"),
        ("  dev:\n  - a\n  - pth: b", 7, "Did you mean `data.dev.path`?"),
        ("model:\n  dropout: 1.5", 6, "`model.dropout` is 1.5, but must be a number ≥ 0 and < 1."),
        ("model: {hidden_size: 1000000000}", 5, "is 1000000000, but must be a whole number ≥ 1 a"),
        ("model: {cell: rnn}", 5, "is 'rnn', but must be one of `vanilla`, `gru`, `lstm`"),
        ("task: sing", 5, "is 'sing', but must be one of `translate`, `classify`"),
        ("tokenizer: bpe", 5, "is 'bpe', but must be a mapping with keys from `type`"),
        ("tokenizer: {joint: maybe}", 5, "must be `true` or `false`."),
        ("seed: true", 5, "`seed` is true, but must be a whole number"),
        ("seed: [1]", 5, "`seed` is [1], but must be a whole number"),
        ("output: 12", 5, "is 12, but must be text. Put it in quotes."),
        ("training: {max_minutes: .inf}", 5, "is inf, but must be a number > 0."),
        ("training: {teacher_forcing: 2}", 5, "≤ 1, or a mapping with keys from `start`, `end`."),
        ("training:\n  teacher_forcing:\n    end: 2", 7, "`training.teacher_forcing.end` is 2"),
        ("training:\n  teacher_forcing: {}", 6, "`training.teacher_forcing.end` is missing"),
        ("  dev: []", 5, "`data.dev` is [], but must be a path, a URL"),
        ("  dev:\n  - a\n  - 3", 7, "`data.dev` is 3, but must be a path, a URL"),
        ("  dev: [[a.en, a.de]]", 5, "but must be a path, a URL"),
        ("  dev: {source: a}", 5, "give either `path`, or both `source` and `target`, or"),
        ("  dev:\n    path: a\n    weight: 0", 7, "`data.dev.weight` is 0"),
        ("  dev: {path: a, columns: [1]}", 5, "is [1], but must be a list of 2 items"),
        ("  dev: {path: a, columns: [0, -1]}", 5, "each a whole number ≥ 1"),
        ("  dev: {path: a, encoding: [gbk, big5]}", 5, "give one `encoding`"),
        ("  dev: {path: a, columns: [true, 2]}", 5, "`data.dev.columns` is true"),
        ("  dev: {path: a, encoding: ansii}", 5, "is 'ansii', but must be the name of an encoding"),
        ("  dev: {path: a, encoding: hex}", 5, "is 'hex', but must be the name of an encoding"),
    ],
)
def test_a_mistake_gets_its_line_and_its_fix(refusal, text, line, expected):
    message = refusal(text)
    assert message.startswith(f"c.yaml, line {line}: ")
    assert expected in message


def test_a_misspelt_key_is_reported_before_the_one_it_leaves_missing():
    with pytest.raises(UserError, match=r"^Config: Unknown setting `date`\. Did you mean `data`"):
        load_config({"date": {}})


def test_a_long_value_is_cut_short(refusal):
    assert len(refusal("seed: " + "9" * 5000)) < 400


def test_mistakes_are_reported_together_in_the_order_of_the_file(refusal):
    text = (
        "  dev: [a, {path: b, hedr: 1}, 3]\nmodel: {cell: rnn, dropout: 2}\nseed: true\n"
        "training:\n  teacher_forcing: {}\n  zzz: 1"
    )
    title, *found = refusal(text, "tokenizer.joint=maybe").split("\n  ")
    assert title == "The config has 8 mistakes:"
    assert [line.partition(": ")[2].split("`")[1] for line in found] == [
        "data.dev.hedr",
        "data.dev",
        "model.cell",
        "model.dropout",
        "seed",
        "training.teacher_forcing.end",
        "training.zzz",
        "tokenizer.joint",
    ]


@pytest.mark.parametrize(
    "config",
    [
        {"date": {"train": "a"}},
        {"task": "clasify", "data": {"train": "a"}},
        {"task": "tag", "data": {"trian": "a"}},
        {"task": "tag", "data": {"train": {"source": "a", "trget": "b"}}},
        {"task": "tag", "data": {"train": [[("a",)]]}},
        {"task": "tag", "data": {"train": "a"}, 7: 1},
        {},
    ],
)
def test_what_follows_from_a_mistake_is_not_reported_and_the_dict_is_unchanged(config):
    before = copy.deepcopy(config)
    with pytest.raises(UserError, match=r"^Config: [^\n]*$"):
        read_config(config)
    assert config == before


def test_a_long_list_of_mistakes_is_cut_short(refusal):
    message = refusal("".join(f"key{n}: 1\n" for n in range(100)))
    assert message.startswith("The config has at least 20 mistakes:")
    assert message.count("\n") == 20


@pytest.mark.parametrize(
    ("override", "setting", "unit"),
    [
        ("training.lr", "training.learning_rate", "peak rate"),
        ("data.valid", "data.dev", "pairs to validate on"),
        ("model.layers", "model.encoder_layers", "`model.decoder_layers`"),
        ("training.batch_size", "training.batch_tokens", "not sentences"),
        ("epochs", "training.max_epochs", "passes over"),
    ],
)
def test_a_usual_guess_gets_the_right_key_and_its_unit(refusal, override, setting, unit):
    message = refusal("", f"{override}=2")
    assert f"Did you mean `{setting}`?" in message
    assert unit in message


def test_every_usual_guess_leads_to_its_setting():
    for name, words in guesses._USUAL_GUESSES.items():
        section = name.rpartition(".")[0]
        assert {guesses.meant_setting(word, section).name for word in words.split()} == {name}
    assert guesses._UNITS.keys() <= guesses._USUAL_GUESSES.keys()
