"""Each file of a run is damaged in turn. A command then answers as before, or names the file."""

import shutil

import pytest

from seq2rnn import cli

DAMAGES = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "garbled": lambda data: data[:20] + bytes(range(200, 256)) + data[76:],
}
FILES = [
    "config.yaml",
    "metrics.jsonl",
    *(f"model/{x}" for x in ("model.json", "source.model", "target.model", "weights.npz")),
    *(f"test/{x}" for x in ("source.txt", "reference.txt", "scores.json", "translation.txt")),
]


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("name", FILES)
def test_a_command_answers_or_names_the_file(toy_run, tmp_path, capsys, name, damage):
    run = shutil.copytree(toy_run, tmp_path / "run")
    (run / name).write_bytes(DAMAGES[damage]((run / name).read_bytes()))
    (tmp_path / "in.txt").write_text("The dog sleeps.")
    command = ["fit", toy_run / "config.yaml", f"output={run}"]
    if name.startswith("model/"):
        command = ["translate", run, tmp_path / "in.txt"]
    status = cli.run(list(map(str, command)))
    out, err = capsys.readouterr()
    if name in ("config.yaml", "metrics.jsonl"):
        assert status == 0 and out.startswith("Test: BLEU")
    else:
        assert status == 2 and name in err.splitlines()[-1]
