"""Times one toolkit's decoding, in a process of its own, and prints the result as JSON.

    decode.py marian|seq2rnn FOLDER THREADS < sentences

It runs in either toolkit's environment, so it imports only the one that it is asked for.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable

SINGLE_SENTENCES = 100
LEAST_SECONDS = 5

Translate = Callable[[list[str]], list[str]]


def marian(folder: str, threads: int, beam: int) -> Translate:
    import pymarian

    return pymarian.Translator(
        f"-m {folder}/model.npz -v {folder}/vocab.spm {folder}/vocab.spm -b {beam} -n 1 "
        f"--cpu-threads {threads} --mini-batch 32 --maxi-batch 100 --maxi-batch-sort src "
        "-w 512 --max-length-factor 2 --quiet"
    ).translate


def seq2rnn(folder: str, threads: int, beam: int) -> Translate:
    from seq2rnn import load
    from seq2rnn.hardware import process

    process.tune_process(threads, verbose=False)  # As the `seq2rnn` command does.
    translator = load(folder, device="cpu", threads=threads)
    return lambda lines: translator.translate(lines, beam=beam)


def timed(translate: Translate, lines: list[str]) -> tuple[float, list[str]]:
    started = time.perf_counter()
    translations = translate(lines)
    return time.perf_counter() - started, list(translations)


def main() -> None:
    toolkit, folder, threads = sys.argv[1:]
    lines = sys.stdin.read().splitlines()
    result: dict[str, object] = {}
    for name, beam in (("greedy", 1), ("beam", 5)):
        translate = {"marian": marian, "seq2rnn": seq2rnn}[toolkit](folder, int(threads), beam)
        translate(lines[:64])  # Tracing and the first allocations belong to start-up.
        passes = [timed(translate, lines)]
        while sum(seconds for seconds, _ in passes) < LEAST_SECONDS:
            passes.append(timed(translate, lines))
        speed = len(lines) / statistics.mean(seconds for seconds, _ in passes)
        result |= {name: speed, f"{name}_translations": passes[0][1]}
    alone = [timed(translate, [line])[0] for line in lines[:SINGLE_SENTENCES]]
    print(json.dumps({**result, "single_ms": 1000 * statistics.median(alone)}))


if __name__ == "__main__":
    main()
