"""The 20-minute Multi30k model beside CTranslate2 with a Transformer of its size, and start-up."""

import statistics
from pathlib import Path
from typing import Any

from benchmarking.arithmetic import flops_per_target_token, measure_peak
from benchmarking.processes import run, run_briefly
from benchmarking.tables import Figures, medians, processor, speed_ratios, table
from benchmarking.toolkits import (
    CONFIG,
    CTranslate2,
    Seq2rnn,
    TransformerTiny,
    decode,
    score_translations,
)
from seq2rnn.messages import log
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer

ENGINES: dict[str, dict[str, Any]] = {
    "tensorflow": {"engine": "tensorflow"},
    "float32": {"engine": "onnx"},
    "int8": {"int8": True},
}
TITLES = {"tensorflow": "TensorFlow", "float32": "ONNX", "int8": "ONNX, int8"}
STARTS = 5


def race(work: Path, threads: int, rounds: int, test: list[Pair], model: Path) -> dict[str, Any]:
    ours = Seq2rnn(model, threads)
    if not ours.weights.exists():
        log.info(f"Training {model} for 20 minutes.")
        recipe = CONFIG.with_name("multi30k-en-de.yaml")
        run([ours.python, "-m", "seq2rnn", "fit", recipe, f"output={model}", *ours.options])
    transformer = TransformerTiny(work, threads, ours.tokenizer)
    if not transformer.weights.exists():
        log.info(f"Training a Transformer with Marian for {transformer.steps:,} updates.")
        transformer.install()
        transformer.train(transformer.folder, transformer.steps)
    peer = CTranslate2(work, transformer)
    peer.install()
    if not rounds:
        return {}

    sources, references = zip(*test, strict=True)
    best, results = decode(peer, sources, "tune"), []
    del best["decoding_mb"]
    for number in range(1, rounds + 1):
        log.info(f"Beside CTranslate2, round {number} of {rounds}.")
        figures = {name: decode(ours, sources, options) for name, options in ENGINES.items()}
        figures[peer.name] = decode(peer, sources, best)
        scored = {name: score_translations(x, references) for name, x in figures.items()}
        results.append(scored | {"machine": measure_machine(ours, sources[0])})
    middle = medians(results)
    tokenizer = Tokenizer(ours.tokenizer.read_bytes())
    pieces = statistics.mean(len(tokenizer.encode(line)) + 1 for line in references)
    gflop = pieces * flops_per_target_token(ours.weights.parent) / 3e9  # Two thirds are backwards.
    return {
        **middle,
        "speed_ratios": speed_ratios(results, "int8", peer.name),
        "useful_gflops": {name: gflop * middle[name]["greedy"] for name in ENGINES},
        "ctranslate2_settings": best,
        "processor": processor(),
        "threads": threads,
        "rounds": results,
    }


def measure_machine(ours: Seq2rnn, sentence: str) -> Figures:
    translate = [ours.python, "-m", "seq2rnn", "translate", ours.folder]
    imports = [ours.python, "-c", "import onnxruntime, numpy, sentencepiece"]
    starts = [(*run_briefly(translate, sentence), run_briefly(imports)[0]) for _ in range(STARTS)]
    values = map(statistics.median, zip(*starts, strict=True))
    figures = dict(zip(("start_seconds", "start_mb", "import_seconds"), values, strict=True))
    return figures | {"gflops": measure_peak(ours.threads)}


def describe(result: dict[str, Any]) -> str:
    machine = result["machine"]
    shares = (
        f"{x / machine['gflops']:.0%} ({name})" for name, x in result["useful_gflops"].items()
    )
    return f"""\
{table(result, TITLES | {"ctranslate2": "CTranslate2, int8"})}

Speed is that of int8 beside CTranslate2, which ran with {result["ctranslate2_settings"]}.
`echo … | seq2rnn translate` takes {machine["start_seconds"]:.2f} s and \
{machine["start_mb"]:.0f} MB, and importing its three libraries {machine["import_seconds"]:.2f} s.
Float32 products peak at {machine["gflops"]:.0f} GFLOP/s. Greedy search's useful ones reach \
{", ".join(shares)} of that."""
