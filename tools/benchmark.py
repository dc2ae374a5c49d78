"""Times seq2rnn beside Marian and beside CTranslate2, on the same cores and text, and `serve`.

    tools/run python tools/benchmark.py

The first run installs both and trains three models, which takes most of an hour on two cores. They
stay in the work folder. The timing needs the machine to itself.

With --scale it measures instead how time and memory grow from 0.5 to 5 million generated pairs.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from benchmarking import beside_ctranslate2, beside_marian, scale, serving
from benchmarking.toolkits import CONFIG

from seq2rnn.corpus.loading import load_corpus
from seq2rnn.hardware.process import available_cores
from seq2rnn.runs.configuration import read_config
from seq2rnn.tasks.translation import TranslationTask


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs/benchmark"), help="work folder")
    parser.add_argument(
        "--only", choices=["marian", "ctranslate2", "serve"], help="the one part to run"
    )
    parser.add_argument(
        "--model",
        type=Path,
        default=Path("runs/multi30k-en-de"),
        help="the run that races CTranslate2, which trains it if it is missing, and is served",
    )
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

    given = (
        work,
        arguments.threads,
        arguments.rounds,
        load_corpus(config.data, TranslationTask.corpus_kind).test,
    )
    result: dict[str, Any] = {}
    texts = []
    if arguments.only in (None, "marian") and (figures := beside_marian.race(*given)):
        result |= figures
        texts.append(beside_marian.describe(figures))
    model = arguments.model.absolute()
    if arguments.only in (None, "ctranslate2") and (
        figures := beside_ctranslate2.race(*given, model)
    ):
        result["beside_ctranslate2"] = figures
        texts.append(beside_ctranslate2.describe(figures))
    if arguments.only in (None, "serve") and (figures := serving.race(*given[1:], model)):
        result["serve"] = figures
        texts.append(serving.describe(figures))
    if result:
        work.mkdir(parents=True, exist_ok=True)
        (work / "result.json").write_text(json.dumps(result, indent=2))
        print(json.dumps(result) if arguments.json else "\n\n".join(texts))


if __name__ == "__main__":
    main()
