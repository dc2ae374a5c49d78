"""The public behaviour of each release, which every later release must keep.

A folder such as `release-1/` holds what a release stored, and in `results.json` what the tests got
from that release. None of it is ever regenerated. Each release has a folder of tests, whose fixture
`release` names those files. If a test here fails, a user's program would break too, so fix the
package and leave the results alone.

These tests use only the documented interface, `cli.run` to run a command in this process, and in
one place a release's training examples. They do not depend on the wording of messages or on the
value of `format_version`.
"""

import io
import json
import math
import re
import shutil

import numpy as np
import pytest

from seq2rnn.cli import run

RELATIVE_TOLERANCE = 1e-4
ABSOLUTE_TOLERANCE = 1e-5
"""Two floats are equal if they are within either tolerance. CPUs round float32 differently."""


def as_json(value):
    """Turns arrays and tuples into lists, and bytes into strings."""

    def convert(part):
        return part.decode() if isinstance(part, bytes) else np.asarray(part).tolist()

    return json.loads(json.dumps(value, default=convert))


def differences(stored, found, place, tolerance=ABSOLUTE_TOLERANCE):
    """Describes each way in which `found` departs from `stored`. An object may gain keys."""
    if isinstance(stored, dict) and isinstance(found, dict):
        for key, value in stored.items():
            if key in found:
                yield from differences(value, found[key], f"{place}[{key!r}]", tolerance)
            else:
                yield f"{place} has lost the key {key!r}."
    elif isinstance(stored, list) and isinstance(found, list) and len(stored) == len(found):
        for index, pair in enumerate(zip(stored, found, strict=True)):
            yield from differences(*pair, f"{place}[{index}]", tolerance)
    elif not is_same_value(stored, found, tolerance):
        yield f"{place} was {stored!r} and is now {found!r}."


def is_same_value(stored, found, tolerance):
    """A float may be written as a whole number, but a count may not become a float."""
    if type(stored) is float and type(found) in (int, float):
        return math.isclose(stored, found, rel_tol=RELATIVE_TOLERANCE, abs_tol=tolerance)
    return type(stored) is type(found) and stored == found


def without_sacrebleu_version(value):
    """BLEU's signature names the installed sacreBLEU, which is free to change."""
    return json.loads(re.sub(r"\|version:[\w.]+", "|version:any", json.dumps(value)))


@pytest.fixture(scope="session")
def assert_kept():
    """Compares two values, with an absolute tolerance that a caller may widen for rounded ones."""

    def compare(stored, found, name, tolerance=ABSOLUTE_TOLERANCE):
        stored, found = (without_sacrebleu_version(as_json(x)) for x in (stored, found))
        changes = list(differences(stored, found, name, tolerance))
        assert not changes, "\n".join(changes)

    return compare


@pytest.fixture(scope="module")
def assert_as_released(release, assert_kept):
    """Compares a value with the one that `results.json` holds under a name."""
    results = json.loads((release / "results.json").read_text(encoding="utf-8"))
    return lambda name, found, **options: assert_kept(results[name], found, name, **options)


@pytest.fixture(scope="module")
def shared_copy(release, tmp_path_factory):
    """A copy of the release's folder, for models that a module's tests open once and only read."""
    return shutil.copytree(release, tmp_path_factory.mktemp("shared") / "release")


@pytest.fixture
def fresh_copy(release, tmp_path, monkeypatch):
    """Makes a fresh copy of the release's folder the working directory."""
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "release"))


@pytest.fixture
def command(fresh_copy, capsys, monkeypatch):
    """Runs a command in this process, checks its exit status and returns its standard output.

    The first argument is split at spaces, and any others are passed as they are.
    """

    def call(line, *arguments, stdin="", status=0):
        stream = io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())), encoding="utf-8")
        monkeypatch.setattr("sys.stdin", stream)
        capsys.readouterr()
        found = run([*line.split(), *arguments])
        output, errors = capsys.readouterr()
        assert found == status, errors
        return output

    return call


@pytest.fixture
def assert_resumed(release, assert_kept):
    """Checks that a stored run went on from its step, kept its log, and finished at another."""

    def records(run):
        lines = (run / "metrics.jsonl").read_text(encoding="utf-8").splitlines()
        return [json.loads(line) for line in lines]

    def check(run, last_step):
        stored, found = records(release / run.name), records(run)
        assert_kept(stored, found[: len(stored)], "metrics.jsonl")
        assert all(stored[-1]["step"] < x["step"] <= last_step for x in found[len(stored) :])
        assert found[-1]["step"] == last_step
        assert found[-1]["target_tokens"] > stored[-1]["target_tokens"]
        with np.load(max(run.glob("checkpoints/*.npz"))) as checkpoint:
            assert checkpoint["optimizer/count"] == last_step
        assert (run / "report.html").is_file()
        assert any((run / "tensorboard").iterdir())
        assert not (run / "unfinished").exists()

    return check
