"""Training and decoding beside Marian: the same cores, text, tokenizer and shape of model."""

import json
import tempfile
from pathlib import Path
from typing import Any

from benchmarking.arithmetic import flops_per_target_token, measure_peak
from benchmarking.tables import Figures, medians, processor, speed_ratios, table
from benchmarking.toolkits import CONFIG, Marian, Seq2rnn, decode, score_translations
from seq2rnn.messages import log
from seq2rnn.runs.configuration import read_config
from seq2rnn.text.segment import Pair

Toolkit = Seq2rnn | Marian


def race(work: Path, threads: int, rounds: int, test: list[Pair]) -> dict[str, Any]:
    ours = Seq2rnn(work / "seq2rnn", threads)
    marian = Marian(work, threads, ours.tokenizer)
    marian.install()
    peaks, _ = (prepare(x, read_config(CONFIG).training.max_steps or 0) for x in (ours, marian))
    results = []
    for number in range(1, rounds + 1):
        log.info(f"Beside Marian, round {number} of {rounds}.")
        figures = {toolkit.name: measure(toolkit, test) for toolkit in (marian, ours)}
        results.append({**figures, "machine": {"gflops": measure_peak(threads)}})
    if not results:
        return {}
    middle = medians(results)
    useful = middle["seq2rnn"]["training"] * flops_per_target_token(ours.weights.parent) / 1e9
    return {
        **middle,
        "speed_ratios": speed_ratios(results, "seq2rnn", "marian"),
        "useful_gflops": useful,
        "share_of_peak": useful / middle["machine"]["gflops"],
        "full_run_peak_mb": {"halfway": peaks[len(peaks) // 2], "end": peaks[-1]},
        "processor": processor(),
        "threads": threads,
        "rounds": results,
    }


def prepare(toolkit: Toolkit, steps: int) -> list[float]:
    """Trains the model to decode with, once. Returns how that run's peak memory grew."""
    record = toolkit.folder / "peak_mb.json"
    if not record.exists():
        log.info(f"Training {toolkit.name} for {steps:,} updates.")
        record.write_text(json.dumps(toolkit.train(toolkit.folder, steps).process.peak_mb))
    return json.loads(record.read_text())


def measure(toolkit: Toolkit, test: list[Pair]) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        training = toolkit.train(Path(folder, "run"), toolkit.timed_steps)
    sources, references = zip(*test, strict=True)
    return score_translations(decode(toolkit, sources), references) | {
        "training": training.tokens_per_second,
        "training_mb": max(training.process.peak_mb),
        "parameters": toolkit.parameters(),
    }


def describe(result: dict[str, Any]) -> str:
    memory = result["full_run_peak_mb"]
    return f"""\
{table(result, {"seq2rnn": "seq2rnn", "marian": "Marian"})}

Marian is its generic PyPI build.
Matrix products peak at {result["machine"]["gflops"]:.0f} GFLOP/s. Training's useful ones run at \
{result["useful_gflops"]:.0f}, or {result["share_of_peak"]:.0%}.
Peak memory in the full training run: {memory["halfway"]:,.0f} MB halfway, \
{memory["end"]:,.0f} MB at the end."""
