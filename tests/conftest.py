import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import seq2rnn
from seq2rnn.runtime import tune_process

ROOT = Path(__file__).parents[1]
TOY_BUDGET = ["training.max_steps=250", "training.max_minutes=null", "training.batch_tokens=600"]

tune_process(threads=None, verbose=False)
settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    """Finds a public corpus's folder in $SEQ2RNN_DATA, or skips the test. In CI it fails it."""
    root = Path(os.environ.get("SEQ2RNN_DATA", "unset")).absolute()

    def find(name):
        if not (root / name).is_dir():
            leave = pytest.fail if os.environ.get("CI") else pytest.skip
            leave(f"needs the folder {name} in $SEQ2RNN_DATA")
        return root / name

    return find


@pytest.fixture(scope="session")
def toy_run(tmp_path_factory):
    """A finished run on the generated corpus, good enough to translate it. Never change it."""
    output = tmp_path_factory.mktemp("toy") / "run"
    return seq2rnn.fit(ROOT / "configs/quickstart.yaml", [f"output={output}", *TOY_BUDGET])


@pytest.fixture(scope="session")
def translator(toy_run):
    return seq2rnn.load(toy_run)


@pytest.fixture(scope="session")
def toy_test(toy_run):
    """The sources and the references of the run's test split."""
    return [
        (toy_run / "test" / name).read_text(encoding="utf-8").splitlines()
        for name in ("source.txt", "reference.txt")
    ]


@pytest.fixture
def tiny_config(tmp_path):
    """A config file for twenty pairs and a model that takes a step in a few milliseconds."""
    pairs = "".join(f"I see {n} cats here.\tIch sehe hier {n} Katzen.\n" for n in range(2, 22))
    (tmp_path / "pairs.tsv").write_text(pairs)
    config = {
        "output": str(tmp_path / "run"),
        "data": {
            "source_language": "en",
            "target_language": "de",
            "train": str(tmp_path / "pairs.tsv"),
        },
        "model": {"embedding_size": 8, "hidden_size": 8, "attention_size": 8},
        "training": {"max_steps": 6, "batch_tokens": 60, "replicas": 2},
    }
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    return tmp_path / "config.yaml"


@pytest.fixture
def spawn():
    """Starts `seq2rnn ARGUMENTS` as a real process, and sees that it does not outlive the test."""
    processes = []

    def start(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "seq2rnn", *map(str, arguments)]
        processes.append(subprocess.Popen(command, encoding="utf-8", **pipes | options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()
