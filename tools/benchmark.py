"""Times seq2rnn beside Marian: the same cores, text, tokenizer and shape of model.

    tools/run python tools/benchmark.py

The first run installs Marian and trains one model with each toolkit, which takes about half an hour
on two cores. Both stay in the work folder. The timing needs the machine to itself.

With --scale it measures instead how time and memory grow from 0.5 to 5 million generated pairs.
"""

import argparse
import json
import platform
import re
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarking import scale
from benchmarking.arithmetic import flops_per_target_token
from benchmarking.processes import run
from benchmarking.toolkits import CONFIG, Marian, Seq2rnn, decode
from tabulate import tabulate

from seq2rnn.api.configuration import read_config
from seq2rnn.corpus.loading import load_corpus
from seq2rnn.hardware.process import available_cores
from seq2rnn.messages import log
from seq2rnn.metrics.bleu import Scorer
from seq2rnn.tasks.translation import Translation
from seq2rnn.text.segment import Pair

PARTS = Path(__file__).parent / "benchmarking"
ROWS = {  # The title of each figure, and whether its ratio is "more" or "less" is faster.
    "training": ("Training, target tokens/s", "more"),
    "beam": ("Beam 5, sentences/s", "more"),
    "greedy": ("Greedy, sentences/s", "more"),
    "single_ms": ("One sentence, beam 5, ms", "less"),
    "beam_bleu": ("BLEU, beam 5", None),
    "greedy_bleu": ("BLEU, greedy", None),
    "beam_words": ("Words in a translation, beam 5", None),
    "greedy_words": ("Words in a translation, greedy", None),
    "parameters": ("Parameters", None),
    "training_mb": ("Peak memory, training, MB", None),
    "decoding_mb": ("Peak memory, decoding, MB", None),
}

Toolkit = Seq2rnn | Marian
Figures = dict[str, float]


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
    figures = decode(toolkit, sources)
    for search in ("beam", "greedy"):
        translations = figures.pop(f"{search}_translations")
        figures[f"{search}_bleu"] = Scorer("de").bleu(translations, [references])
        figures[f"{search}_words"] = statistics.mean(len(line.split()) for line in translations)
    return figures | {
        "training": training.tokens_per_second,
        "training_mb": max(training.process.peak_mb),
        "parameters": toolkit.parameters(),
    }


def measure_machine(ours: Seq2rnn, sentence: str) -> Figures:
    translate = [ours.python, "-m", "seq2rnn", "translate", ours.folder, *ours.options]
    return {
        "gflops": float(run([ours.python, PARTS / "arithmetic.py", ours.threads]).output) / 1e9,
        "import_seconds": run([ours.python, "-c", "import tensorflow"]).seconds,
        "translate_seconds": run(translate, sentence).seconds,
    }


def summarise(
    rounds: list[dict[str, Figures]], ours: Seq2rnn, peaks: list[float]
) -> dict[str, Any]:
    """Medians. A ratio is the median of each round's own, so that slow spells cancel out."""
    medians = {
        name: {key: statistics.median(round_[name][key] for round_ in rounds) for key in figures}
        for name, figures in rounds[0].items()
    }
    ratios = {
        key: statistics.median(r["seq2rnn"][key] / r["marian"][key] for r in rounds)
        ** (1 if faster == "more" else -1)
        for key, (_, faster) in ROWS.items()
        if faster
    }
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    useful = medians["seq2rnn"]["training"] * flops_per_target_token(ours.weights.parent) / 1e9
    return {
        **medians,
        "speed_ratios": ratios,
        "useful_gflops": useful,
        "share_of_peak": useful / medians["machine"]["gflops"],
        "full_run_peak_mb": {"halfway": peaks[len(peaks) // 2], "end": peaks[-1]},
        "processor": processor[1] if processor else platform.machine(),
        "threads": ours.threads,
        "rounds": rounds,
    }


def describe(result: dict[str, Any]) -> str:
    def row(key: str) -> list[str]:
        values = [result[name][key] for name in ("seq2rnn", "marian")]
        ratio = result["speed_ratios"].get(key)
        cells = [f"{x:,.0f}" if x >= 100 else f"{x:.1f}" for x in values]
        return [ROWS[key][0], *cells, f"{ratio:.1f}×" if ratio else ""]

    machine, memory = result["machine"], result["full_run_peak_mb"]
    headers = ["", "seq2rnn", "Marian", "Speed"]
    return f"""\
{tabulate(map(row, ROWS), headers, "github", disable_numparse=True)}

Medians of {len(result["rounds"])} rounds on {result["threads"]} threads of {result["processor"]}.
Marian is its generic PyPI build.
Matrix products peak at {machine["gflops"]:.0f} GFLOP/s. Training's useful ones run at \
{result["useful_gflops"]:.0f}, or {result["share_of_peak"]:.0%}.
`echo … | seq2rnn translate` takes {machine["translate_seconds"]:.1f} s, and \
`import tensorflow` {machine["import_seconds"]:.1f} s.
Peak memory in the full training run: {memory["halfway"]:,.0f} MB halfway, \
{memory["end"]:,.0f} MB at the end."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs/benchmark"), help="work folder")
    parser.add_argument("--rounds", type=int, default=3, help="with 0, only train the models")
    parser.add_argument("--threads", type=int, default=available_cores())
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument(
        "--scale",
        type=int,
        nargs="?",
        const=5_000_000,
        metavar="PAIRS",
        help="in place of the race, measure growth from a tenth of this many pairs to all",
    )
    arguments = parser.parse_args()
    if arguments.scale:
        sizes = [scale.measure(arguments.scale // n, arguments.threads) for n in (10, 1)]
        print(json.dumps(sizes) if arguments.json else scale.describe(*sizes))
        return
    work, config = arguments.work.absolute(), read_config(CONFIG)
    if sys.platform != "linux" or len(str(work).split()) > 1:
        parser.error("Marian needs Linux, and a work folder with no space in its path")

    ours = Seq2rnn(work, arguments.threads)
    marian = Marian(work, arguments.threads, ours.tokenizer)
    marian.install()
    peaks, _ = (prepare(toolkit, config.training.max_steps or 0) for toolkit in (ours, marian))
    test, rounds = load_corpus(config.data, Translation.corpus_kind).test, []
    for number in range(1, arguments.rounds + 1):
        log.info(f"Round {number} of {arguments.rounds}.")
        figures = {toolkit.name: measure(toolkit, test) for toolkit in (marian, ours)}
        rounds.append({**figures, "machine": measure_machine(ours, test[0].source)})
    if rounds:
        result = summarise(rounds, ours, peaks)
        (work / "result.json").write_text(json.dumps(result, indent=2))
        print(json.dumps(result) if arguments.json else describe(result))


if __name__ == "__main__":
    main()
