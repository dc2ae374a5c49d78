"""Each file of a run is damaged in turn. A command then answers as before, or names the file."""

import shutil

import pytest

from seq2rnn import cli

DAMAGES = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "garbled": lambda data: data[:20] + bytes(range(200, 256)) + data[76:],
}
MODEL_FILES = [f"model/{x}" for x in ("model.json", "source.model", "target.model", "weights.npz")]
SPLIT_FILES = ["source.txt", "reference.txt", "checksums.txt"]
READERS = {
    "translate": MODEL_FILES,
    "fit": ["test/scores.json", "test/translation.txt"],
    "evaluate": [f"test/{name}" for name in SPLIT_FILES],
    "report": [f"dev/{name}" for name in SPLIT_FILES],
}


@pytest.fixture
def damaged(toy_run, tmp_path):
    """A copy of a finished run, with one file changed."""

    def make(name, change):
        run = shutil.copytree(toy_run, tmp_path / "run")
        (run / name).write_bytes(change((run / name).read_bytes()))
        return run

    return make


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize(("reader", "name"), [(x, y) for x in READERS for y in READERS[x]])
def test_a_command_names_the_file(capsys, damaged, toy_run, reader, name, damage):
    run = damaged(name, DAMAGES[damage])
    arguments = {"fit": [toy_run / "config.yaml", f"output={run}"]}
    arguments["translate"] = [run, toy_run / "test/source.txt"]
    assert cli.run(list(map(str, [reader, *arguments.get(reader, [run])]))) == 2
    assert name in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("name", ["config.yaml", "metrics.jsonl"])
def test_a_finished_run_does_not_need_its_records(command, damaged, toy_run, name, damage):
    run = damaged(name, DAMAGES[damage])
    assert command("fit", toy_run / "config.yaml", f"output={run}").startswith("Test: BLEU")


@pytest.mark.parametrize("change", [lambda x: x[:-5], lambda x: x.replace(b"ie", b"ei")])
def test_references_that_are_still_text_are_not_scored_against(command, damaged, change):
    run = damaged("test/reference.txt", change)
    assert "reference.txt is damaged" in command("evaluate", run, fails=True)
