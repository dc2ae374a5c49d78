"""The help, and the answers to a newcomer's guesses."""

import re
import shlex

import pytest

from seq2rnn.cli.commands import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_shows_examples_that_it_accepts(command, monkeypatch, name):
    page = command(name, "-h")
    assert page == command(name, "--help") == command("help", name)
    assert "--threads" in page or name == "init"
    examples = re.findall(rf"(?m)^ +.*seq2rnn ({name} .*)", page)
    assert examples
    monkeypatch.setattr("seq2rnn.cli.commands._Command.invoke", lambda *_: print("parsed"))
    assert {command(*shlex.split(example)) for example in examples} == {"parsed\n"}


def test_no_description_is_cut_off(command):
    listed = command("-h").partition("Commands:")[2]
    assert "..." not in listed
    assert re.findall(r"(?m)^  ([a-z]+) ", listed) == list(COMMANDS)


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("train pairs.csv", "Use `seq2rnn fit`."),
        ("tranlate", "'translate'"),
        ("translate", "Examples:"),
        ("fit a.csv --epochs 3", "training.max_epochs=VALUE"),
        ("fit a.csv --batch-size=3", "not sentences"),
        ("fit a.csv -o run", "output=VALUE"),
        ("fit a.csv --thread 1", "--threads"),
        ("fit a.csv --src en", "Did you mean --from?"),
        ("fit --config a.yaml", "Give the path alone"),
        ("fit a.csv --force", "never overwritten"),
        ("evaluate run --src a.en", "Did you mean --source?"),
        ("translate run --top_k 3", "Did you mean --top-k?"),
        ("translate run --text", "requires an argument"),
        ("translate run --zzz", "No such option"),
        ("translate run 'A dog runs.'", "--text 'A dog runs.'"),
        ("translate run A dog runs.", "--text 'A dog runs.'"),
        ("translate run 'Is it on/off or at example.org'", "--text 'Is it"),
        ("predict run Hello", "--text Hello"),
        ("translate run --text A dog", "needs quotes"),
        ("translate run --text Hello --output-dir out", "use -o"),
    ],
)
def test_a_guess_gets_the_right_way(command, typed, answer):
    assert answer in command(*shlex.split(typed), fails=True)


def test_a_long_text_is_not_repeated_and_a_missing_file_is_not_taken_for_one(command):
    assert len(command("translate", "run", "Go on. " * 1000, fails=True)) < 300
    assert "--text" not in command("translate", "run", "my notes.txt", fails=True)


def test_a_second_memory_does_not_silently_replace_the_first(command):
    error = command("translate", "model", "--memory", "a.tmx", "--memory=b.tmx", fails=True)
    assert "Give --memory once" in error
