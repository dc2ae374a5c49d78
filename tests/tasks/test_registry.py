import seq2rnn
from seq2rnn import cli
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.files.lines import read_lines
from seq2rnn.tasks.labelling import TaggingTask
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.segment import Pair


def read_cased(part, languages):
    for line in read_lines(part.path):
        tags = ["CAPITAL" if word.istitle() else "small" for word in line.split()]
        yield Pair(line.lower(), " ".join(tags))


class Truecasing(TaggingTask):
    corpus_kind = CorpusKind(
        "truecase", "lines", ("text", "cases"), read_cased, split_labels=str.split
    )
    model_name = "truecaser"


def test_a_new_task_needs_only_its_class_and_its_registration(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(TASKS, "truecase", Truecasing())
    monkeypatch.chdir(tmp_path)
    words = ["Ann", "Bob", "sees", "likes"]
    lines = [f"{a} {b} {c}\n" for a in words for b in words for c in words]
    (tmp_path / "text.txt").write_text("".join(lines))
    config = {
        "task": "truecase",
        "data": {"train": "text.txt"},
        "model": {"embedding_size": 8, "hidden_size": 8, "bidirectional": False},
        "training": {"max_steps": 40, "learning_rate": 0.05, "optimizer": "adam"},
    }
    assert seq2rnn.load(seq2rnn.fit(config)).predict(["bob sees"]) == [["CAPITAL", "small"]]
    assert cli.run(["translate", "runs/truecase"]) == 2
    assert "is a truecaser. Use `seq2rnn predict`" in capsys.readouterr().err
