"""Commit 7d7b40b made all that is in `release-1/`, from text that was generated from patterns.

The folder holds a finished run of each task, a second translation model for ensembles, and a
`.keras` file.
"""

from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def release():
    return Path(__file__).parents[1] / "release-1"
