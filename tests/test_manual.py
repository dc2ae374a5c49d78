"""Follows the README and each walk-through as a reader would, with small budgets."""

import io
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import openpyxl
import polib
import pytest
import requests

from seq2rnn.corpora import toy

ROOT = Path(__file__).parents[1]
SMALL = [
    "model={embedding_size: 8, hidden_size: 8, attention_size: 8, cell: vanilla}",
    "training={max_steps: 4, batch_tokens: 100, replicas: 1, optimizer: adam}",
]
NOT_RUN = ("source .venv", "tensorflow_model_server", "curl localhost:8501")
PAIRS = toy.splits()["dev"][:40]
DOGS = "Mein Freund hat die schwarzen Hunde gesehen.\n"

pytestmark = pytest.mark.converts


class Reader:
    """Saves the files that a page says to save, and runs its commands and its code."""

    def __init__(self, command, spawn, capsys, monkeypatch):
        self.command, self.spawn = command, spawn
        self.capsys, self.monkeypatch = capsys, monkeypatch
        self.printed, self.names, self.address = "", {}, ""
        self.corrections = []
        """What the reader saves on the page, as soon as a server runs."""

    def follow(self, page):
        parts = (ROOT / page).read_text(encoding="utf-8").split("```")
        for prose, block in zip(parts[::2], parts[1::2], strict=False):
            language, code = block.split("\n", 1)
            if name := re.search(r"(?i)save this as `(.+)`:\s*$", prose):
                Path(name[1]).write_text(code, encoding="utf-8")
            elif language == "python":
                exec(code, self.names)
                self.printed += self.capsys.readouterr().out
            elif language == "sh":
                for line in code.replace("tools/run ", "").splitlines():
                    self.printed += "" if line.startswith(NOT_RUN) else self.run(line)
        return self.printed

    def run(self, line):
        words = shlex.split(line, comments=True)
        if words[0] == "echo":
            typed = io.TextIOWrapper(io.BufferedReader(io.BytesIO(f"{words[1]}\n".encode())))
            self.monkeypatch.setattr("sys.stdin", typed)
            words = words[3:]
        match words:
            case ["seq2rnn", "fit", "configs/quickstart.yaml"]:
                return self.command(*words[1:])
            case ["seq2rnn", "fit", *arguments]:
                first = next((n for n, x in enumerate(arguments) if "=" in x), len(arguments))
                return self.command("fit", *arguments[:first], *SMALL, *arguments[first:])
            case ["seq2rnn", "serve", *arguments]:
                server = self.spawn("serve", *arguments, "--host=127.0.0.1", "--port=0")
                said = next(line for line in server.stderr if line.startswith(("Serv", "Error")))
                self.address = re.search(r"127\.0\.0\.1:\d+", said)[0]
                while self.corrections:
                    self.post("suggest", self.corrections.pop())
                return requests.get(f"http://{self.address}/languages", timeout=20).text
            case ["seq2rnn", *arguments]:
                return self.command(*arguments)
        line = line.replace("localhost:5000", self.address)
        return subprocess.check_output(line, shell=True, encoding="utf-8")

    def post(self, route, fields):
        answer = requests.post(f"http://{self.address}/{route}", json=fields, timeout=20)
        answer.raise_for_status()
        return answer.json()


@pytest.fixture
def reader(command, spawn, capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copytree(ROOT / "configs", "configs")
    return Reader(command, spawn, capsys, monkeypatch)


@pytest.fixture
def quick_start(reader, toy_run):
    """The suite has already trained the quick start, so `fit` finds that run finished."""
    shutil.copytree(toy_run, "runs/quickstart")
    config = (toy_run / "config.yaml").read_text(encoding="utf-8")
    Path("configs/quickstart.yaml").write_text(config.replace(str(toy_run), "runs/quickstart"))


def test_the_readme(reader, quick_start):
    Path("pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in PAIRS), encoding="utf-8")
    Path("input.txt").write_text("One line.\n\nAnother.\n")
    assert DOGS in reader.follow("README.md")
    assert len(Path("output.txt").read_text(encoding="utf-8").splitlines()) == 3
    assert Path("exported/step.onnx").exists()


@pytest.mark.slow
def test_the_spreadsheet(reader):
    book = openpyxl.Workbook()
    for row in [("English", "Igbo", "Notes"), *PAIRS]:
        book.active.append(list(row))
    book.save("pairs.xlsx")
    question = {"q": "Thank you.", "source": "en", "target": "ig"}
    reader.corrections.append({**question, "s": "Daalụ."})
    reader.follow("docs/spreadsheet.md")
    # This is the second server, which knows the correction only from the file.
    answer = reader.post("translate", {**question, "api_key": "A-LONG-RANDOM-KEY"})
    assert answer["translatedText"] == "Daalụ."
    similar = 'igbo-model --to ig --memory corrections.csv --text "Thank you, my friend."'
    assert (
        json.loads(reader.run(f"seq2rnn translate {similar} --json"))["match"]["target"] == "Daalụ."
    )
    assert "Thank you.\tDaalụ." in "".join(
        reader.run(f"seq2rnn data runs/second --dump {x}") for x in ("train", "dev", "test")
    )


@pytest.mark.slow
def test_localising(reader, program):
    program("msgcat", "--version")
    approved, template = polib.POFile(), polib.POFile()
    approved.metadata = {"Language": "de", "Content-Type": "text/plain; charset=UTF-8"}
    template.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    approved.extend(polib.POEntry(msgid=source, msgstr=target) for source, target in PAIRS)
    messages = PAIRS[0].english, "Edit the snippet", "Move this project to the trash"
    template.extend(polib.POEntry(msgid=text) for text in messages)
    Path("locale/de/LC_MESSAGES").mkdir(parents=True)
    approved.save("locale/de/LC_MESSAGES/app.po")
    template.save("messages.pot")
    assert re.search(
        r'"translatedText".*"success":true.*"translatedText"', reader.follow("docs/localising.md")
    )
    known, drafted, guided = polib.pofile("de.po")
    assert guided.previous_msgid == "Move this page to the trash"
    assert known.msgstr == PAIRS[0].german
    assert "Schnipsel" in drafted.msgstr


@pytest.mark.slow
def test_a_cell_of_ones_own(reader):
    page = (ROOT / "docs/cells.md").read_text(encoding="utf-8")
    shown = "".join(re.findall(r"```text\n(.*?)```", page, re.DOTALL))
    assert reader.follow("docs/cells.md").splitlines()[:4] == shown.splitlines()
    assert Path("runs/minimal/report.html").exists()


def test_exporting(reader, quick_start):
    assert reader.follow("docs/export.md").endswith(DOGS * 2)
