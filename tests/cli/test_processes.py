"""What only a real process shows: pipes, signals, locks, limits and imports."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from seq2rnn.storage.model_folder import read_model
from seq2rnn.storage.run_folder import Run

ROOT = Path(__file__).parents[2]
NOT_FOR_A_PLAIN_TRANSLATION = """
    fastapi filelock ftfy google.protobuf jinja2 keras langcodes language_data lxml markdown_it
    matplotlib numpy.ma onnx openpyxl pooch py3langid rapidfuzz rich ruamel.yaml sacrebleu
    sacremoses ssl tensorflow seq2rnn.files.corpora.parts
    seq2rnn.cli.evaluating seq2rnn.cli.training seq2rnn.config.loading seq2rnn.corpus.loading
    seq2rnn.server seq2rnn.tasks seq2rnn.training
"""


@pytest.fixture
def plain_config(tiny_config):
    """The tiny config with the model that takes the least time to trace."""
    config = json.loads(tiny_config.read_text())
    config["model"] |= {"cell": "vanilla", "attention": "none", "bidirectional": False}
    config["model"]["layer_norm"] = False
    config["training"]["optimizer"] = "soap"  # It has the most state to lose.
    tiny_config.write_text(json.dumps(config))
    return tiny_config


def wait_until(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_slow_pipe_is_answered_line_by_line_in_any_locale(spawn, toy_run, translator):
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    noisy = {"TF_ENABLE_ONEDNN_OPTS": "1"}
    process = spawn(
        "translate", toy_run, "--engine=tensorflow", env=os.environ | ascii_only | noisy
    )
    for line in ("Our brothers can help the polite teachers.", "", "Café 🦭"):
        print(line, file=process.stdin, flush=True)
        assert process.stdout.readline() == translator.translate([line])[0] + "\n"

    process.stdout.close()  # As `head` does.
    print("The dog sleeps.", file=process.stdin, flush=True)
    assert [line for line in process.stderr if not line.startswith("Translating:")] == []
    assert process.wait() == 0


@pytest.mark.slow
def test_an_export_says_only_what_it_wrote(spawn, toy_run, tmp_path):
    output, log = spawn("export", toy_run, tmp_path / "out").communicate()
    assert (output, log) == ("", f"Wrote a SavedModel to {tmp_path / 'out'}.\n")


def test_an_interrupted_translation_leaves_no_file(spawn, toy_run, tmp_path):
    process = spawn("translate", toy_run, "-o", tmp_path / "out.de")
    print("The dog sleeps.", file=process.stdin, flush=True)
    wait_until(lambda: any(path.stat().st_size for path in tmp_path.iterdir()), process)
    assert not (tmp_path / "out.de").exists()
    process.terminate()
    assert process.wait() == 128 + signal.SIGTERM
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_signals_save_a_second_fit_is_refused_and_a_full_disk_costs_nothing(spawn, plain_config):
    run = Run(plain_config.parent / "run")
    fit = ["fit", plain_config, "training.max_steps=1000000", "training.validate_every=20"]
    fit += ["training.patience=1000000", "training.optimizer=adam"]
    step = 0
    for number in (signal.SIGINT, signal.SIGTERM):
        process, seen = spawn(*fit), run.metrics.exists() and run.metrics.stat().st_size
        wait_until(lambda n=seen: run.metrics.exists() and run.metrics.stat().st_size > n, process)
        second = spawn(*fit)
        assert "Another `seq2rnn fit` is running" in second.communicate()[1]
        assert second.returncode == 2

        process.send_signal(number)
        log = process.communicate()[1]
        assert process.returncode == 128 + number
        assert re.search("To resume, run it again: .*seq2rnn fit", log)
        assert "Traceback" not in log
        assert not step or f"Resuming from step {step:,}." in log
        step = run.last_checkpoint().progress["step"]

    # A limit on the size of files makes writes fail as they do on a full disk.
    size = max(run.checkpoints.iterdir()).stat().st_size // 2
    process = spawn(
        *fit, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    )
    assert "Could not write" in process.communicate()[1].splitlines()[-1]
    assert process.returncode == 2
    assert run.last_checkpoint().progress["step"] == step
    assert read_model(run.model)

    # With room again the run ends, although nobody reads its log, and it has lost its model.
    shutil.rmtree(run.model)
    process = spawn(*fit, f"training.max_steps={step}")
    process.stderr.close()
    assert process.stdout.read().startswith("Test: BLEU")
    assert process.wait() == 0
    assert run.last_checkpoint().progress["step"] == step


@pytest.mark.slow
def test_sigkill_loses_nothing(plain_config):
    command = [sys.executable, ROOT / "tools/kill_test.py", "--kills=2", f"--config={plain_config}"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "bit for bit" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("--help", 0),
        ("init new.yaml", 0),
        ("data config.yaml", 0),
        ("fit config.yaml model.cel=gru", 2),
        ("translate absent", 2),
        ("evaluate --hypothesis pairs.tsv --reference pairs.tsv --language de", 0),
    ],
)
def test_light_commands_never_import_tensorflow(spawn, tiny_config, arguments, status):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    process = spawn(*arguments.split(), cwd=tiny_config.parent, env=environment)
    log = process.communicate()[1]
    assert process.returncode == status
    assert "typer" in log
    assert "tensorflow" not in log
    assert "Traceback" not in log


def test_a_plain_translation_imports_nothing_heavy(toy_run):
    program = f"""if True:
        import sys
        from seq2rnn import cli
        assert cli.run(["translate", {str(toy_run)!r}, "--text", "The dog sleeps."]) == 0
        from seq2rnn.config.schema import Config
        assert not Config.__pydantic_complete__, "The config's validator was built."
        print(*sys.modules, file=sys.stderr)
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    imported = set(done.stderr.split())
    assert "seq2rnn.cli.translating" in imported
    assert not imported & set(NOT_FOR_A_PLAIN_TRANSLATION.split())


@pytest.mark.slow
def test_the_library_leaves_a_host_programs_settings_alone(toy_run):
    program = f"""if True:
        import os, random, sys, seq2rnn
        assert "tensorflow" not in sys.modules
        import keras, tensorflow as tf
        keras.config.set_dtype_policy("mixed_float16")
        tf.config.threading.set_intra_op_parallelism_threads(3)
        before = dict(os.environ), random.getstate()
        for engine in ("tensorflow", "onnx"):
            assert seq2rnn.load({str(toy_run)!r}, engine=engine).translate(["The dog sleeps."])
        assert os.environ.pop("ORT_DISABLE_TELEMETRY") == "1"  # The docs name this exception.
        assert (dict(os.environ), random.getstate()) == before
        assert tf.config.threading.get_intra_op_parallelism_threads() == 3
        assert tf.config.threading.get_inter_op_parallelism_threads() == 0
    """
    plain = {key: x for key, x in os.environ.items() if not key.startswith(("TF_", "ORT_"))}
    subprocess.run([sys.executable, "-c", program], env=plain, check=True)
