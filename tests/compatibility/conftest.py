"""The first release's public behaviour, which every later release must keep.

Commit 7d7b40b made all that is in `release-1/`, from text that was generated from patterns. The
folder holds a finished run of each task, a second translation model for ensembles, a `.keras` file,
and in `results.json` what these tests got from that commit. None of it is ever regenerated. If a
test here fails, a user's program would break too, so fix the package and leave the results alone.

These tests use only `seq2rnn.fit`, `load`, `UserError`, `layers` and `cli.run`. They do not depend
on standard error, on the wording of messages or on the value of `format_version`.
"""

import io
import json
import math
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from seq2rnn.cli import run

RELEASE = Path(__file__).with_name("release-1")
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


@pytest.fixture(scope="session")
def assert_as_released(assert_kept):
    """Compares a value with the one that `results.json` holds under a name."""
    results = json.loads((RELEASE / "results.json").read_text(encoding="utf-8"))
    return lambda name, found, **options: assert_kept(results[name], found, name, **options)


@pytest.fixture(scope="module")
def shared_copy(tmp_path_factory):
    """A copy of the release's folder, for models that a module's tests open once and only read."""
    return shutil.copytree(RELEASE, tmp_path_factory.mktemp("shared") / "release")


@pytest.fixture
def own_copy(tmp_path, monkeypatch):
    """Makes a fresh copy of the release's folder the working directory."""
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "release"))


@pytest.fixture
def command(own_copy, capsys, monkeypatch):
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
