import gc
import json
import os
import random
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import seq2rnn
from seq2rnn import cli
from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.corpus.loading import load_corpus
from seq2rnn.decoding.engines.onnx.graphs import store_graphs
from seq2rnn.hardware.choice import Hardware
from seq2rnn.hardware.process import tune_process
from seq2rnn.messages import log
from seq2rnn.runs import loading
from seq2rnn.runs.configuration import read_config
from seq2rnn.runs.training import make_trainer
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.registry import TASKS

ROOT = Path(__file__).parents[1]
TOY_BUDGET = ["training.max_steps=250", "training.max_minutes=null", "training.batch_tokens=600"]

tune_process(threads=None, verbose=False)
settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")
loading.LINES_FOR_A_WORKER = sys.maxsize  # A test's patches would not reach a worker.


def pytest_collection_finish():
    """The libraries' objects live to the end, and searching them for garbage takes long."""
    gc.freeze()
    gc.set_threshold(200_000)


@contextmanager
def shortcuts(*, converts=False, compiles=False):
    """Converting and compiling each take longer than all the steps of a tiny `fit`."""
    import tensorflow as tf

    options = tf.config.optimizer.get_experimental_options()
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": not compiles})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("seq2rnn.training.update.HAS_XLA", compiles and sys.platform == "linux")
        store = store_graphs if converts else lambda *_: None
        patch.setattr("seq2rnn.decoding.engines.onnx.graphs.store_graphs", store)
        yield
    tf.config.optimizer.set_experimental_options(options)


@pytest.fixture(autouse=True)
def shortcuts_unless_marked(request):
    marks = {mark.name for mark in request.node.iter_markers()}
    with shortcuts(converts="converts" in marks, compiles="compiles" in marks):
        yield


@pytest.fixture
def without_kernel(monkeypatch):
    """As after installing on a machine with no compiler. Models then run in float32."""
    monkeypatch.setattr("seq2rnn.decoding.engines.native.opening.usable_processors", list)


@pytest.fixture
def without_votes(monkeypatch):
    """A memory's near matches are found, but guide no search."""
    monkeypatch.setattr("seq2rnn.inference.translator.GuideMaker.make", lambda *_: {})


@pytest.fixture
def only_training(monkeypatch):
    """Makes `fit` leave out the test scores and the report, which take as long as a short run."""
    monkeypatch.setattr("seq2rnn.runs.fitting.conclude", lambda *_: None)


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives the folder that `make` has filled, in whichever of the workers asked for it first."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root

    def find(name, make, **options):
        folder, done = root / name, root / f"{name}.done"
        with FileLock(root / f"{name}.lock"):
            if not done.exists():
                folder.mkdir(exist_ok=True)
                with shortcuts(**options):
                    make(folder)
                done.touch()
        return folder

    return find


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
def program():
    """Runs a program, which must succeed. A test that lacks it is skipped, but in CI it fails."""

    def run(name, *arguments):
        if not shutil.which(name):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs the program {name}")
        done = subprocess.run([name, *map(str, arguments)], capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def toy_run(made_once):
    """A finished run on the generated corpus, good enough to translate it. Never change it."""

    def fit(folder):
        seq2rnn.fit(ROOT / "configs/quickstart.yaml", [f"output={folder / 'run'}", *TOY_BUDGET])

    return made_once("toy", fit, converts=True, compiles=True) / "run"


@pytest.fixture(scope="session")
def translator(toy_run):
    return seq2rnn.load(toy_run)


@pytest.fixture(scope="session")
def in_float32(toy_run):
    """The same translator, for a comparison with TensorFlow's results."""
    return seq2rnn.load(toy_run, engine="onnx")


@pytest.fixture(scope="session")
def toy_test(toy_run):
    """The sources and the references of the run's test split."""
    return [
        (toy_run / "test" / name).read_text(encoding="utf-8").splitlines()
        for name in ("source.txt", "reference.txt")
    ]


@pytest.fixture(scope="session")
def task_run(made_once):
    """A finished run of one of the other tasks, on generated text. Never change it.

    The classifier finds the one colour among animals, the tagger gives each word the kind of the
    word before it, and the language model learns lines that name a word twice.
    """
    chance = random.Random(0)
    animals, colours = ["cat", "dog", "猫", "<script>alert(1)</script>"], ["red", "blue", "<b>"]
    lines = {"classify": ["label,text"], "tag": [], "language_model": []}
    for _ in range(400):
        words, colour = chance.choices(animals, k=chance.randint(2, 7)), chance.choice(colours)
        words.insert(chance.randrange(len(words)), colour)
        tags = ["FIRST", *("COLOUR" if word == colour else "ANIMAL" for word in words[:-1])]
        lines["classify"].append(f"{colour},{' '.join(words)}")
        lines["tag"] += [*map("\t".join, zip(words, tags, strict=True)), ""]
        lines["language_model"].append("  {0} and\t{0}".format(chance.choice(animals[:3])))

    def fit(folder):
        task = folder.name
        text = folder / ("text.csv" if task == "classify" else "text.txt")
        text.write_text("\n".join(lines[task]), encoding="utf-8")
        config = {
            "task": task,
            "output": folder / "run",
            "data": {"train": text},
            "model": {"embedding_size": 16, "hidden_size": 32, "dropout": 0},
            "training": {"max_steps": 150, "batch_tokens": 200, "learning_rate": 0.02},
        }
        settings = ["tokenizer.type=char", "model.cell=lstm", "training.bptt_window=20"]
        seq2rnn.fit(config, settings if task == "language_model" else [])

    return lambda task: made_once(task, fit) / "run"


@pytest.fixture
def trainer(request, task_run):
    """A trainer that stands where a task's finished run ended, with other settings."""

    def make(task, *settings, trained=True):
        run = Run(request.getfixturevalue("toy_run") if task == "translate" else task_run(task))
        config = read_config(run.config, ["training.replicas=1", *settings])
        last, corpus = run.last_checkpoint(), load_corpus(config.data, TASKS[task].corpus_kind)
        metadata = last.spec.model.metadata.model_copy(update={"model": config.model})
        spec = last.spec._replace(
            config=ResolvedConfig.of(config), model=last.spec.model._replace(metadata=metadata)
        )
        return make_trainer(None, spec, last if trained else None, [corpus], Hardware("cpu", 1), 0)

    return make


@pytest.fixture
def printed(capsys):
    """Captures the library's messages and warnings, as the commands would print them."""
    with log.printed():
        yield capsys


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Returns a command's output, or with `fails` its one message."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        capsys.readouterr()
        status = cli.run(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert status == (2 if fails else 0), err
        assert not (fails and out)
        return err if fails else out

    return run


@pytest.fixture
def tiny_config(tmp_path):
    """A config file for twenty pairs and a model that takes a step in a few milliseconds.

    Adam's graphs are traced in a fraction of the time that SOAP's take.
    """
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
        "training": {"max_steps": 6, "batch_tokens": 60, "replicas": 2, "optimizer": "adam"},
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


class FileServer(HTTPServer):
    """Serves `files`, a dict from path to bytes, on this machine alone."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), FileHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.withheld_bytes = 0


class FileHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + self.server.withheld_bytes))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty folder in place of the user's cache."""
    monkeypatch.setattr("pooch.os_cache", lambda project: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def server(cache, monkeypatch):
    """A local web server, reached without a proxy."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with FileServer() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()
