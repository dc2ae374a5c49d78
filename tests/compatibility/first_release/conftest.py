"""Commit 7d7b40b made all that is in `release-1/`, from text that was generated from patterns.

The folder holds a finished run of each task, a second translation model for ensembles, and a
`.keras` file.
"""

from pathlib import Path

import pytest


@pytest.fixture(scope="module", autouse=True)
def _in_float32():
    """That release had no other precision. Today `--engine` asks for it, as the changelog says."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("seq2rnn.decoding.engines.native.opening.usable_processors", list)
        yield


@pytest.fixture(scope="module")
def release():
    return Path(__file__).parents[1] / "release-1"
