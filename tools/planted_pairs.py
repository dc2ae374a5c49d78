"""Spoils 5% of a corpus's pairs, and counts how many of them `audit` puts in its worst 7.5%.

tools/run python tools/planted_pairs.py configs/catalogues.yaml
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import seq2rnn
from seq2rnn.corpus.directions import load_directions
from seq2rnn.files.atomic import write_lines
from seq2rnn.runs.auditing import audit
from seq2rnn.runs.configuration import read_config
from seq2rnn.tasks.translation import TranslationTask
from seq2rnn.text.segment import Pair

PLANTED, LISTED = 0.05, 0.075
KINDS = ("swapped", "copied", "halved")


def plant(pairs: Sequence[Pair], seed: int) -> tuple[list[Pair], dict[int, str]]:
    """The spoiled corpus, and the kind of fault on each line that has one."""
    rows = random.Random(seed).sample(range(len(pairs)), int(PLANTED * len(pairs)))
    spoiled, kinds = list(pairs), {row: KINDS[n % 3] for n, row in enumerate(rows)}
    swapped = sorted(rows[::3], key=lambda row: len(pairs[row].target))
    for row, kind in kinds.items():
        source, target = pairs[row]
        if kind == "swapped":
            target = pairs[swapped[min(swapped.index(row) ^ 1, len(swapped) - 1)]].target
        elif kind == "halved":
            target = target[: len(target) // 2 + 1].rsplit(" ", 1)[0]
        spoiled[row] = Pair(source, source if kind == "copied" else target)
    return spoiled, {row + 1: kind for row, kind in kinds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    for config in arguments.configs:
        corpus, *_ = load_directions(read_config(config).data, TranslationTask.corpus_kind)
        pairs, kinds = plant(corpus.train, arguments.seed)
        with tempfile.TemporaryDirectory() as name:
            files = {side: Path(name, side) for side in Pair._fields}
            for side, path in files.items():
                write_lines(path, [getattr(pair, side) for pair in pairs])
            languages = dict(
                zip(("source_language", "target_language"), corpus.direction, strict=True)
            )
            data = {**languages, "train": files, "dev": corpus.dev[:2]}
            # `audit` uses the run's tokenizer but not its weights, so one step is enough.
            run = seq2rnn.fit({"output": Path(name, "run"), "data": data}, ["training.max_steps=1"])
            lines = [suspect.line for suspect in audit(run, int(LISTED * len(pairs)))]
        found, planted = Counter(kinds[x] for x in lines if x in kinds), Counter(kinds.values())
        shares = ", ".join(f"{kind} {found[kind] / planted[kind]:.0%}" for kind in KINDS)
        print(f"{config}: {found.total() / planted.total():.0%} of {planted.total()} ({shares})")


if __name__ == "__main__":
    main()
