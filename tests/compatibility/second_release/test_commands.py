"""The commands take the options that the second release added, and print its JSON keys."""

import json
from pathlib import Path

import pytest

FILES = {
    "source.en": "The dog sees a ball.\nThe cat has SKU-7x.\nThe bird finds 12 apples.\n",
    "target.de": "Der Hund sieht einen Ball.\nDie Katze hat SKU-7x.\nDer Vogel findet 12 Äpfel.\n",
    "terms.csv": "en,de\nball,Fußball\n",
    "approved.tsv": "en\tde\nThe cat has SKU-7x.\tDie Katze hat SKU-7x.\nPage 3\tSeite 3\n",
    "test.xml": """<dataset id="test"><doc id="1" origlang="de">
<src lang="de"><p><seg id="1">Der Hund sieht einen Ball.</seg></p></src>
<ref lang="en" translator="A"><p><seg id="1">The dog sees a ball.</seg></p></ref>
<ref lang="en" translator="B"><p><seg id="1">A dog sees a ball.</seg></p></ref>
</doc></dataset>""",
    "cells.py": """from pathlib import Path

from seq2rnn.layers import Cell


class IdleCell(Cell):
    def step(self, projected, state):
        return state


Path("cells were read").touch()
""",
}
RESOURCES = r"--glossary terms.csv --memory approved.tsv --keep SKU-\w+ --keep Acme"


@pytest.fixture(autouse=True)
def files(fresh_copy):
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_version(command):
    assert command("--version").startswith("seq2rnn ")


@pytest.mark.parametrize(
    "options",
    [
        "--from de",
        "--to en",
        "--from de --to en --engine auto",
        "--to en --engine onnx --int8",
        "--to en --with export",
        "--to en --consensus 4 --seed 2",
        "--to en --format text",
    ],
)
def test_translate(command, options):
    output = command(f"translate export {options}", stdin="Der Hund sieht einen Ball.\n\n")
    assert output == "The dog sees a ball.\n\n"


def test_translate_with_a_glossary_a_memory_and_patterns(command):
    lines = "The dog sees a ball.\nPage 45\nThe dog sees SKU-ab.\n"
    term, match, kept = records(
        command(f"translate export --to de --json {RESOURCES}", stdin=lines)
    )
    assert "Fußball" in term["translation"]
    assert (match["translation"], match["score"], match["confidence"]) == ("Seite 45", 0, 1)
    assert match["pieces"] == []
    assert "SKU-ab" in kept["translation"]


def test_translate_to_json(command):
    line = "translate export --to de --json --n-best 2"
    right, foreign = records(command(line, stdin="The bird sings.\nПтица поёт в саду.\n"))
    assert (right["translation"], right["warnings"]) == ("Der Vogel singt.", [])
    assert len(right["n_best"]) == 2
    for result in (right, *right["n_best"]):
        assert result.keys() >= {"translation", "score", "warnings", "pieces", "attention"}
        assert 0 <= result["confidence"] <= 1
    assert "wrong_script" in foreign["warnings"]
    assert foreign["confidence"] == 0


def test_a_file_of_cells_is_run(command):
    command("translate export --to de --cells cells.py", stdin="The bird sings.\n")
    assert Path("cells were read").exists()


def test_score(command):
    line = "score export --source target.de --target source.en --from de --to en --json"
    right, unknown, _ = records(command(f"{line} --engine onnx --int8"))
    assert unknown["log_probability"] < right["log_probability"] < 0


def test_evaluate(command, assert_kept):
    files = "--source source.en --reference target.de --from en --to de"
    options = "--engine onnx --int8 --consensus 2 --seed 2"
    found = json.loads(command(f"evaluate export {files} {options} {RESOURCES} --json"))
    expected = {
        "source_language": "en",
        "target_language": "de",
        "sentences": 3,
        "spans": {"total": 1, "survived": 1},
        "terms": {"total": 1, "survived": 1},
    }
    assert_kept(expected, found, "evaluate")
    assert 0 < found["baselines"]["copy"]["chrf"] < found["chrf_plus_plus"]
    assert isinstance(found["verdict"], str)
    assert isinstance(found["warnings"], list)


def test_evaluate_with_every_reference_of_a_wmt_file(command):
    found = json.loads(command("evaluate export --source test.xml --to en --json"))
    assert found["bleu"] == pytest.approx(100)
    assert found["signature"].startswith("nrefs:2|")


def test_evaluate_hypotheses_with_chrf_plus_plus(command, assert_as_released):
    line = "evaluate --hypothesis source.en --reference target.de --language de --json"
    found = json.loads(command(line))
    figures = [found["chrf_plus_plus"], *found["intervals"]["chrf_plus_plus"]]
    assert_as_released("commands/evaluate/chrf_plus_plus", figures)


@pytest.mark.parametrize(
    "line",
    [
        "translate export source.en",
        "translate export source.en --to fr",
        "translate export source.en --to de --engine unknown",
        "translate export source.en --to de --format unknown",
        "translate export source.en --to de --keep (",
        "export export text --onnx",
        "audit export",
    ],
)
def test_a_mistake_exits_with_status_2_and_no_output(command, line):
    assert command(line, status=2) == ""
