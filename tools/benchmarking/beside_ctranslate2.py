"""The 20-minute Multi30k model beside CTranslate2 with a Transformer of its size, and start-up."""

import statistics
from pathlib import Path
from typing import Any

from benchmarking.arithmetic import flops_per_target_token, peak_int8_rate
from benchmarking.processes import run, run_briefly
from benchmarking.tables import Figures, medians, processor, speed_ratios, table
from benchmarking.toolkits import (
    CONFIG,
    CTranslate2,
    Seq2rnn,
    decode,
    score_translations,
)
from seq2rnn.messages import log
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer

ENGINES = {"tensorflow": "TensorFlow", "onnx": "ONNX", "native": "Native"}
STARTS = 5
SHORTLIST = 600
"""About how many pieces a caption's shortlist has."""


def race(work: Path, threads: int, rounds: int, test: list[Pair], model: Path) -> dict[str, Any]:
    ours = Seq2rnn(model, threads)
    if not ours.weights.exists():
        log.info(f"Training {model} for 20 minutes.")
        recipe = CONFIG.with_name("multi30k-en-de.yaml")
        run([ours.python, "-m", "seq2rnn", "fit", recipe, f"output={model}", *ours.options])
    peer = CTranslate2(work, threads, ours.tokenizer)
    peer.install()
    if not rounds:
        return {}

    sources, references = zip(*test, strict=True)
    best, results = decode(peer, sources, "tune"), []
    del best["decoding_mb"]
    for number in range(1, rounds + 1):
        log.info(f"Beside CTranslate2, round {number} of {rounds}.")
        figures = {
            name: score_translations(decode(ours, sources, {"engine": name}), references)
            for name in ENGINES
        }
        figures[peer.name] = decode(peer, sources, best)
        del figures[peer.name]["beam_translations"], figures[peer.name]["greedy_translations"]
        results.append(figures | {"machine": measure_machine(ours, sources[0])})
    middle = medians(results)
    tokenizer = Tokenizer(ours.tokenizer.read_bytes())
    pieces = statistics.mean(len(tokenizer.encode(line)) + 1 for line in references)
    # Two thirds of training's operations are backwards, and the kernel has its own shortlists.
    operations = pieces * flops_per_target_token(ours.weights.parent, SHORTLIST) / 3
    return {
        **middle,
        "speed_ratios": speed_ratios(results, "native", peer.name),
        "useful_int8_rate": operations * middle["native"]["greedy"],
        "ctranslate2_settings": best,
        "processor": processor(),
        "threads": threads,
        "rounds": results,
    }


def measure_machine(ours: Seq2rnn, sentence: str) -> Figures:
    translate = [ours.python, "-m", "seq2rnn", "translate", ours.folder]
    imports = [ours.python, "-c", "import onnxruntime"]
    starts = [(*run_briefly(translate, sentence), run_briefly(imports)[0]) for _ in range(STARTS)]
    values = map(statistics.median, zip(*starts, strict=True))
    figures = dict(zip(("start_seconds", "start_mb", "import_seconds"), values, strict=True))
    return figures | {"int8_rate": peak_int8_rate(ours.threads)}


def describe(result: dict[str, Any]) -> str:
    machine = result["machine"]
    return f"""\
{table(result, ENGINES | {"ctranslate2": "CTranslate2, int8"})}

Speed is that of the native engine beside CTranslate2, which ran with \
{result["ctranslate2_settings"]}.
`echo … | seq2rnn translate` takes {machine["start_seconds"]:.2f} s and \
{machine["start_mb"]:.0f} MB, and importing ONNX Runtime {machine["import_seconds"]:.2f} s.
Large int8 products reach {machine["int8_rate"] / 1e9:,.0f} billion operations a second. From text \
to text, greedy search's reach {result["useful_int8_rate"] / machine["int8_rate"]:.0%} of that."""
