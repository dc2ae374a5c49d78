"""A corpus or a run in place of a config."""

import gzip
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import seq2rnn
from seq2rnn import cli

PAIRS = [(f"I see {n} cats here.", f"Ich sehe hier {n} Katzen.") for n in range(2, 22)]
TSV = "".join(f"{source}\t{target}\n" for source, target in PAIRS)
LANGUAGES = ["--from", "en", "--to", "de"]


@pytest.fixture
def corpus(command):
    """The same pairs in many forms."""
    Path("texts").mkdir()
    for side, names in enumerate([("texts/a.en", "left.txt"), ("texts/a.de", "right.txt")]):
        for name in names:
            Path(name).write_text("".join(f"{pair[side]}\n" for pair in PAIRS))
    for name in ("all.tsv", "a=b.txt"):
        Path(name).write_text(TSV)
    for name, lines in (("1.tsv", slice(10)), ("2.tsv", slice(10, None))):
        Path(name).write_text("".join(TSV.splitlines(keepends=True)[lines]))
    Path("a.csv.gz").write_bytes(gzip.compress(f"en,de\n{TSV}".replace("\t", ",").encode()))
    Path("a.json").write_text(json.dumps([{"de": de, "en": en} for en, de in PAIRS]))
    shutil.make_archive("both", "zip", "texts")


@pytest.mark.parametrize(
    "given",
    [
        "a.csv.gz",
        "a.json",
        "a=b.txt",
        "both.zip",
        "texts",
        "texts/a.*",
        "texts/a.en texts/a.de",
        "texts/a.de texts/a.en",
        "left.txt right.txt",
        "1.tsv 2.tsv",
    ],
)
def test_data_reads_a_corpus_and_writes_nothing(command, corpus, given):
    before = set(Path().rglob("*"))
    arguments = [*given.split(), "data.dev=all.tsv", *LANGUAGES, "--dump=train", "--threads=1"]
    assert command("data", *arguments) == TSV
    assert set(Path().rglob("*")) == before


def test_a_url_a_named_corpus_and_another_task_need_no_config_either(command, corpus, server):
    server.files["/a.tsv"] = TSV.encode()
    assert f"20  {server.url}/a.tsv" in command("data", f"{server.url}/a.tsv", *LANGUAGES)
    assert "toy:dev" in command("data", "toy:dev", *LANGUAGES)
    assert "left.txt" in command("data", "left.txt", "task=language_model")


@pytest.mark.parametrize("name", ["config.json", "settings", "config.txt"])
def test_a_config_may_have_any_name(command, tiny_config, name):
    Path(name).write_text(tiny_config.read_text(), encoding="utf-16")
    assert command("data", name) == command("data", tiny_config)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("all.tsv", "--from en --to de"),
        ("a.json --from en", "--from en --to de"),
        ("absent.csv --from en --to de", "absent.csv does not exist"),
        ("all.tsv --from en --to de seed 2", "'seed' is neither a file"),
        ("all.tsv --from en --to de lr=1 epochs=2", "2 mistakes"),
        ("x" * 5000, "does not exist"),
    ],
    ids=lambda value: value[:30],
)
def test_fit_says_what_is_lacking(command, corpus, arguments, message):
    assert message in command("fit", *arguments.split(), fails=True)
    assert not Path("runs").exists()


def test_fit_trains_on_a_corpus_and_overwrites_no_config_and_no_run(
    command, corpus, only_training, capsys
):
    Path("config.yaml").write_text("# Mine")
    tiny = ["model.hidden_size=8", "model.embedding_size=8", "training.max_steps=1"]
    tiny += ["training.optimizer=adam", "training.replicas=1", "model.attention=none"]
    assert cli.run(["fit", "all.tsv", *LANGUAGES, *tiny]) == 0
    assert "to runs/en-de/config.yaml." in capsys.readouterr().err
    assert Path("config.yaml").read_text() == "# Mine"
    assert command("data", "runs/en-de") == command("data", "all.tsv", *LANGUAGES)

    Path("runs/en-de-2").mkdir()
    before = {path: path.read_bytes() for path in Path("runs").rglob("*.*")}
    message = command("fit", "1.tsv", *LANGUAGES, *tiny, fails=True)
    assert shlex.split(re.search("add (.*) to the command", message)[1]) == ["output=runs/en-de-3"]
    with pytest.raises(seq2rnn.UserError, match=r"fit\(config, \['output=runs/en-de-3'\]\)"):
        seq2rnn.fit("runs/en-de/config.yaml", ["seed=2"])
    assert {path: path.read_bytes() for path in Path("runs").rglob("*.*")} == before
