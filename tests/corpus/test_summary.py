import pytest

from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.directions import load_directions
from seq2rnn.corpus.summary import full_summary, short_summary
from seq2rnn.tasks.registry import TASKS


def load(**splits):
    return load_directions(
        DataConfig(source_language="en", target_language="de", **splits),
        TASKS["translate"].corpus_kind,
    )


def squeezed(text):
    return " ".join(text.split())


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"Sentence {n}.\tSatz {n}.\n" for n in range(9)]
    rows += [rows[0], f"{'long' * 300}\tlang\n"]
    (tmp_path / "train.tsv").write_text("".join(rows))
    (tmp_path / "dev.tsv").write_text("New.\tNeu.\nsentence 3\tSatz drei\n")
    return load(train={"path": "train.tsv", "weight": 2}, dev="dev.tsv")


def test_the_full_form_ends_with_the_warnings():
    pairs = {"pairs": [("Yes.", "Ja."), ("No.", "")]}
    assert "\n\nWarning: 50%" in full_summary(load(train=pairs, dev=pairs))


def test_the_short_form(corpus):
    assert short_summary(corpus).splitlines() == [
        "Read 11 pairs from train.tsv and dropped 2 (too long: 1, exact repeat: 1).",
        "Pairs: 9 train, 2 dev, 0 test.",
    ]


@pytest.mark.parametrize(
    "fact",
    [
        "train 11 train.tsv, weight 2 dev 2 dev.tsv",
        "exact repeat: 1, such as source: Sentence 0. target: Satz 0.",
        f"too long: 1, such as source: {'long' * 50}... target: lang",
        "Kept train 9 dev 2 test 0",
        "train source 11 11 11 11 train target 7 7 7 7 dev source 4 7 10 10",
        "dev 1 of 2 (50.0%)",
        "pair 5 source: Sentence 4. target: Satz 4.",
        "pair 9 source: Sentence 8.",
    ],
)
def test_the_full_form(corpus, fact):
    assert fact in squeezed(full_summary(corpus))


@pytest.mark.parametrize("summary", [short_summary, full_summary])
def test_generated_and_carved_pairs_are_labelled(summary):
    text = summary(load(train="toy:train"))
    assert "toy:train (English-German pairs generated from a small grammar)" in text
    assert "carved from train" in text
    assert "Warning" not in text
