"""Times one toolkit's decoding, in a process of its own, and prints the result as JSON.

    decode.py marian|ctranslate2|seq2rnn FOLDER THREADS SETTINGS < sentences

SETTINGS is JSON. For CTranslate2 it may be `"tune"`, and then its best settings are printed. It
runs in each toolkit's own environment, so it imports only the toolkit that it is asked for.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

BEAMS = {"greedy": 1, "beam": 5, "single": 5}
SINGLE_SENTENCES = 200
LEAST_SECONDS = 5

Translate = Callable[[list[str]], list[str]]


def marian(folder: str, threads: int, beam: int) -> Translate:
    import pymarian

    return pymarian.Translator(
        f"-m {folder}/model.npz -v {folder}/vocab.spm {folder}/vocab.spm -b {beam} -n 1 "
        f"--cpu-threads {threads} --mini-batch 32 --maxi-batch 100 --maxi-batch-sort src "
        "-w 512 --max-length-factor 2 --quiet"
    ).translate


def ctranslate2(folder: str, threads: int, beam: int, workers: int, batch: int) -> Translate:
    from ctranslate2 import Translator
    from sentencepiece import SentencePieceProcessor

    tokenizer = SentencePieceProcessor(f"{folder}/vocab.spm", num_threads=1)
    model = Translator(f"{folder}/int8", inter_threads=workers, intra_threads=threads // workers)

    def translate(lines: list[str]) -> list[str]:
        """The weights are random, so each translation is made as long as its batch's sources."""
        pieces = sorted((tokenizer.encode(line, out_type=str) for line in lines), key=len)
        results = []
        for sources in (pieces[first : first + batch] for first in range(0, len(pieces), batch)):
            length = round(statistics.mean(map(len, sources))) + 1
            lengths = {"min_decoding_length": length, "max_decoding_length": length}
            results += model.translate_batch(sources, beam_size=beam, asynchronous=True, **lengths)
        return [tokenizer.decode(result.result().hypotheses[0]) for result in results]

    return translate


def seq2rnn(folder: str, threads: int, beam: int, **options: Any) -> Translate:
    from seq2rnn import load
    from seq2rnn.hardware import process

    process.tune_process(threads, verbose=False)  # As the `seq2rnn` command does.
    translator = load(folder, device="cpu", threads=threads, **options)
    return lambda lines: translator.translate(lines, beam=beam)


def timed(translate: Translate, lines: list[str]) -> tuple[float, list[str]]:
    started = time.perf_counter()
    translations = translate(lines)
    return time.perf_counter() - started, list(translations)


def single_ms(translate: Translate, lines: list[str]) -> float:
    return 1000 * statistics.median(timed(translate, [x])[0] for x in lines[:SINGLE_SENTENCES])


def tune_ctranslate2(folder: str, threads: int, lines: list[str]) -> dict[str, dict[str, int]]:
    """For each measurement, the settings that are fastest in the best of three tries."""
    settings = [{"workers": threads, "batch": batch} for batch in (16, 32, 64, 128)]
    settings.append({"workers": 1, "batch": 64})

    def cost(name: str, setting: dict[str, int]) -> float:
        translate = ctranslate2(folder, threads, BEAMS[name], **setting)
        return single_ms(translate, lines) if name == "single" else timed(translate, lines)[0]

    return {name: min(settings * 3, key=partial(cost, name)) for name in BEAMS}


def measure(make: Callable[..., Translate], settings: dict, lines: list[str]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for name, beam in BEAMS.items():
        translate = make(beam, **settings.get(name, settings))
        translate(lines[:64])  # Tracing and the first allocations belong to start-up.
        if name == "single":
            result["single_ms"] = single_ms(translate, lines)
            continue
        passes = [timed(translate, lines)]
        while sum(seconds for seconds, _ in passes) < LEAST_SECONDS:
            passes.append(timed(translate, lines))
        speed = len(lines) / statistics.mean(seconds for seconds, _ in passes)
        result |= {name: speed, f"{name}_translations": passes[0][1]}
    return result


def main() -> None:
    toolkit, folder, threads, settings = *sys.argv[1:3], int(sys.argv[3]), json.loads(sys.argv[4])
    lines = sys.stdin.read().splitlines()
    if settings == "tune":
        print(json.dumps(tune_ctranslate2(folder, threads, lines)))
        return
    toolkits: dict[str, Any] = {x.__name__: x for x in (marian, ctranslate2, seq2rnn)}
    print(json.dumps(measure(partial(toolkits[toolkit], folder, threads), settings, lines)))


if __name__ == "__main__":
    main()
