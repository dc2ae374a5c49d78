"""Commit 82b7425 made all that is in `release-2/`, from text that was generated from patterns.

`run/` translates between English and German, with a dictionary and back-translation. Ctrl-C stopped
it at step 316 of 400, between two rounds of back-translation. `export/` is the int8 ONNX export of
a copy that went on to the end. The only edits were to make the run's paths relative, and to delete
its older checkpoint and its TensorBoard log.

These tests use what the docs gained in this release. They pin a translation only if it is the
right one, of a sentence that follows the training text's patterns.
"""

import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def release():
    return Path(__file__).parents[1] / "release-2"


@pytest.fixture(scope="session")
def light_install():
    """The command `seq2rnn`, for a process that can import neither TensorFlow nor Keras."""
    program = (
        "import runpy, sys; sys.modules.update(tensorflow=None, keras=None); "
        "runpy.run_module('seq2rnn', run_name='__main__')"
    )
    return [sys.executable, "-c", program]
