"""What a program that uses the library sees, with logging as a new process has it."""

import logging
import subprocess
import sys

import pytest

from seq2rnn.messages import log

PROGRAM = """
import logging, warnings, seq2rnn
{}
pairs = [("Same.", "Same."), ("Also.", "Also.")]
data = dict(source_language="en", target_language="de", train=pairs, dev=pairs)
try:  # The model is refused for its size, after the messages and before TensorFlow is loaded.
    seq2rnn.fit(dict(data=data, model=dict(hidden_size=2048, encoder_layers=8)))
except seq2rnn.UserError as error:
    assert "parameters" in str(error)
"""
NO_WARNINGS = "warnings.simplefilter('ignore', seq2rnn.Seq2RnnWarning);"


def output(setup, folder):
    command = [sys.executable, "-c", PROGRAM.format(setup)]
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True, cwd=folder)


def test_by_default_messages_and_warnings_are_shown(tmp_path):
    shown = output("", tmp_path)
    assert shown.startswith("Read 2 pairs from memory.")
    assert "Seq2RnnWarning: The two sides are identical" in shown


@pytest.mark.parametrize(
    "setup", ["logging.getLogger('seq2rnn').setLevel('WARNING')", "logging.basicConfig()"]
)
def test_a_program_can_silence_both(setup, tmp_path):
    assert output(NO_WARNINGS + setup, tmp_path) == ""


def test_a_programs_own_handler_gets_each_message_once(tmp_path):
    shown = output(NO_WARNINGS + "logging.basicConfig(level='INFO')", tmp_path)
    assert shown.startswith("INFO:seq2rnn:Read 2 pairs")
    assert shown.count("Read 2 pairs") == 1


def test_printing_leaves_the_logger_as_it_was(caplog):
    caplog.set_level(logging.ERROR, "seq2rnn")
    with log.printed():
        assert log.LOGGER.level == logging.INFO
    assert (log.LOGGER.level, log.LOGGER.propagate) == (logging.ERROR, True)
