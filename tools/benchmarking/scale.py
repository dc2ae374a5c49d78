"""How time and memory grow with the size of a corpus, and of a file to translate."""

import json
import os
import random
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from tabulate import tabulate

from benchmarking.processes import run
from seq2rnn.corpora import toy
from seq2rnn.messages import log
from seq2rnn.storage.run_folder import Run

STEPS = 150
LINES_FOR_EACH_PAIR = 0.02
ROWS = {
    "pairs": "Pairs",
    "preparing_seconds": "Seconds to the first update",
    "training_mb": "Peak memory, preparing and training, MB",
    "resuming_seconds": "Seconds to the first update, on resuming",
    "lines": "Lines to translate",
    "translating_mb": "Peak memory, translating, MB",
}


def measure(pairs: int, threads: int) -> dict[str, float]:
    """Each pair is two of the generated corpus's, joined."""
    log.info(f"Measuring {pairs:,} pairs.")
    sentences, chance = toy.splits()["train"], random.Random(0)
    lines = round(LINES_FOR_EACH_PAIR * pairs)
    with tempfile.TemporaryDirectory() as name:
        corpus, config, text, output = (Path(name, x) for x in ("a.tsv", "a.yaml", "a.en", "run"))
        with corpus.open("w", encoding="utf-8") as file:
            for _ in range(pairs):
                sides = zip(*chance.choices(sentences, k=2), strict=True)
                file.write("\t".join(map(" ".join, sides)) + "\n")
        text.write_text("".join(f"{source}\n" for source, _ in islice(cycle(sentences), lines)))
        data = {"source_language": "en", "target_language": "de", "train": str(corpus)}
        config.write_text(json.dumps({"output": str(output), "data": data}))
        os.environ["XDG_CACHE_HOME"] = name

        def command(*arguments: object) -> float:
            words = [sys.executable, "-m", "seq2rnn", *arguments, f"--threads={threads}"]
            return max(run(words).peak_mb)

        training_mb = command("fit", config, f"training.max_steps={STEPS}")
        first = Run(output).records()
        command("fit", config, f"training.max_steps={STEPS + 1}")
        return {
            "pairs": pairs,
            "preparing_seconds": first[0]["seconds"],
            "training_mb": training_mb,
            "resuming_seconds": Run(output).records()[-1]["seconds"] - first[-1]["seconds"],
            "lines": lines,
            "translating_mb": command("translate", output, text, "--beam=1"),
        }


def describe(small: dict[str, float], large: dict[str, float]) -> str:
    rows = [
        [title, f"{small[key]:,.0f}", f"{large[key]:,.0f}", f"{large[key] / small[key]:.2f}×"]
        for key, title in ROWS.items()
    ]
    return tabulate(rows, ["", "Small", "Large", "Growth"], "github", disable_numparse=True)
