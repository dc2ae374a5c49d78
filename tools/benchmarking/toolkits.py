"""How each toolkit is trained, and how its training is timed. Both use one text and tokenizer."""

import json
import math
import re
import shutil
import statistics
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarking.processes import Finished, run
from seq2rnn.corpus.loading import load_corpus
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.runs.configuration import read_config
from seq2rnn.tasks.translation import TranslationTask
from seq2rnn.text.tokenizer import Tokenizer

CONFIG = Path(__file__).parents[2] / "configs" / "benchmark.yaml"
CTRANSLATE2 = "ctranslate2==4.9.4"
PYMARIAN = "pymarian==1.12.42"


class Training(NamedTuple):
    tokens_per_second: float
    process: Finished


class Seq2rnn:
    name = "seq2rnn"
    timed_steps = 200

    def __init__(self, folder: Path, threads: int) -> None:
        self.folder, self.threads = folder, threads
        self.python = Path(sys.executable)
        self.weights = self.folder / "model" / "weights.npz"
        self.tokenizer = self.folder / "model" / "target.model"
        self.options = ["--device=cpu", f"--threads={threads}"]

    def train(self, folder: Path, steps: int) -> Training:
        settings = [f"output={folder}", f"training.max_steps={steps}"]
        if self.tokenizer.exists() and folder != self.folder:
            settings.append(f"tokenizer.path={self.tokenizer}")
        process = run([self.python, "-m", "seq2rnn", "fit", CONFIG, *settings, *self.options])
        records = list(map(json.loads, (folder / "metrics.jsonl").read_text().splitlines()))
        first, last = records[0], records[-1]  # The steps before the first record include tracing.
        tokens, seconds = (last[key] - first[key] for key in ("target_tokens", "train_seconds"))
        return Training(tokens / seconds, process)

    def parameters(self) -> int:
        return sum(x.size for name, x in np.load(self.weights).items() if name != "header")


class Marian:
    name = "marian"
    timed_steps = 40

    def __init__(self, work: Path, threads: int, tokenizer: Path) -> None:
        self.folder, self.threads = work / self.name, threads
        self.python = work / "marian-venv" / "bin" / "python"
        self.weights, self.tokenizer = self.folder / "model.npz", tokenizer

    def install(self) -> None:
        install(self.python, PYMARIAN)

    def shape(self) -> str:
        """The flags that describe the model, and how fast it may learn."""
        model = read_config(CONFIG).model
        return f"""
            --type s2s --dim-emb {model.embedding_size} --dim-rnn {model.hidden_size}
            --layer-normalization --dropout-rnn 0.2 --dropout-src 0.05 --dropout-trg 0.05
            --learn-rate 0.003 --lr-warmup 100
        """

    def train(self, folder: Path, steps: int, seconds: float = math.inf) -> Training:
        config, vocab = read_config(CONFIG), Tokenizer(self.tokenizer.read_bytes()).size
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        shutil.copy(self.tokenizer, folder / "vocab.spm")
        sides = zip(*load_corpus(config.data, TranslationTask.corpus_kind).train, strict=True)
        for name, lines in zip(("source", "target"), sides, strict=True):
            (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        flags = f"""
            {self.shape()} --model {folder}/model.npz --train-sets {folder}/source {folder}/target
            --vocabs {folder}/vocab.spm {folder}/vocab.spm --dim-vocabs {vocab} {vocab}
            --tied-embeddings-all --label-smoothing 0.1 --cost-type ce-mean-words
            --maxi-batch 100 --maxi-batch-sort trg --mini-batch-words {config.training.batch_tokens}
            --lr-decay-inv-sqrt 500 --optimizer-params 0.9 0.98 1e-9 --clip-norm 1 --seed 1
            --cpu-threads {self.threads} --workspace 1000 --disp-freq 10 --after-batches {steps}
        """
        program = "import sys, pymarian; pymarian.Trainer(sys.argv[1]).train()"
        process = run([self.python, "-c", program, " ".join(flags.split())], limit=seconds)
        # Its "words" are target pieces, ends included. The first report includes start-up.
        reports = re.findall(r"Time ([\d.]+)s : ([\d.]+) words/s", process.log)[1:]
        times, speeds = np.array(reports, float).T
        return Training(float(np.average(speeds, weights=times)), process)

    def parameters(self) -> int:
        return sum(x.size for x in np.load(self.weights).values() if x.dtype == np.float32)


def install(python: Path, *requirements: str) -> None:
    """Makes the environment that this interpreter belongs to."""
    if not python.exists():
        run([sys.executable, "-m", "venv", python.parents[1]])
    run([python, "-m", "pip", "install", "--quiet", *requirements])


class CTranslate2:
    """It runs a Transformer of our size, with our tokenizer."""

    name = "ctranslate2"

    def __init__(self, work: Path, threads: int, tokenizer: Path) -> None:
        self.folder, self.threads, self.tokenizer = work / self.name, threads, tokenizer
        self.python = work / "ctranslate2-venv" / "bin" / "python"

    def install(self) -> None:
        install(self.python, CTRANSLATE2, "sentencepiece")
        self.folder.mkdir(exist_ok=True)
        shutil.copy(self.tokenizer, self.folder / "vocab.spm")
        run([self.python, Path(__file__).with_name("transformer.py"), self.folder])


def decode(
    toolkit: Seq2rnn | Marian | CTranslate2, sources: Sequence[str], settings: Any = None
) -> dict[str, Any]:
    """What `decode.py` finds, and its peak memory."""
    script = Path(__file__).with_name("decode.py")
    command = [toolkit.python, script, toolkit.name, toolkit.folder, toolkit.threads]
    process = run([*command, json.dumps(settings or {})], "\n".join(sources))
    return json.loads(process.output) | {"decoding_mb": max(process.peak_mb)}


def score_translations(figures: dict[str, Any], references: Sequence[str]) -> dict[str, float]:
    """Replaces each search's translations by their BLEU and their mean length."""
    for search in ("beam", "greedy"):
        translations = figures.pop(f"{search}_translations")
        figures[f"{search}_bleu"] = Scorer("de").bleu(translations, [references])
        figures[f"{search}_words"] = statistics.mean(len(line.split()) for line in translations)
    return figures
