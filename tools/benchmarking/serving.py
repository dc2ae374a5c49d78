"""`serve` under load, beside `translate` on the same sentences.

The callers share the machine with the server, so they speak HTTP over bare sockets, at little cost.
"""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import cycle, islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from benchmarking.processes import run_briefly
from benchmarking.tables import Figures, medians, processor
from seq2rnn.messages import log
from seq2rnn.storage.model_folder import find_model, read_metadata
from seq2rnn.text.segment import Pair

CALLERS = 32
SENTENCES = 3000
DOCUMENT_LINES = 2000


class Server(NamedTuple):
    port: int
    fields: dict[str, str]
    """The source and the target."""


class Reply(NamedTuple):
    translation: str
    seconds: float


def race(threads: int, rounds: int, test: list[Pair], model: Path) -> dict[str, Any]:
    if not rounds:
        return {}
    sources = list(islice(cycle(pair.source for pair in test), SENTENCES))
    results = []
    with _serving(model, threads) as server:
        for number in range(1, rounds + 1):
            log.info(f"Serving, round {number} of {rounds}.")
            results.append({"serve": _measure_round(server, model, threads, sources)})
    return {
        **medians(results)["serve"],
        "same_translations": min(x["serve"]["same_translations"] for x in results),
        "processor": processor(),
        "threads": threads,
        "rounds": results,
    }


def _measure_round(server: Server, model: Path, threads: int, sources: list[str]) -> Figures:
    expected, file_seconds = _translate_file(model, threads, sources)
    started = time.perf_counter()
    replies = asyncio.run(_call(server, sources, CALLERS))
    seconds = time.perf_counter() - started
    return {
        "file_speed": len(sources) / file_seconds,
        "speed": len(sources) / seconds,
        "speed_ratio": file_seconds / seconds,
        "same_translations": statistics.mean(
            reply.translation == line for reply, line in zip(replies, expected, strict=True)
        ),
        "p95_ms": _p95_ms(replies),
        "alone_p95_ms": _p95_ms(asyncio.run(_call(server, sources[:200], 1))),
        "p95_ms_beside_document": _p95_ms(asyncio.run(_beside_document(server, sources, CALLERS))),
        "alone_p95_ms_beside_document": _p95_ms(asyncio.run(_beside_document(server, sources, 1))),
    }


def _translate_file(model: Path, threads: int, sources: list[str]) -> tuple[list[str], float]:
    """The command's translations, and its time less that of a start with one sentence."""
    with tempfile.TemporaryDirectory() as folder:
        given, output = Path(folder, "given"), Path(folder, "output")
        command = [*_command("translate", model, threads), given, "-o", output]
        seconds = []
        for lines in (sources[:1], sources):
            given.write_text("\n".join(lines), encoding="utf-8")
            seconds.append(run_briefly(command)[0])
        return output.read_text(encoding="utf-8").splitlines(), seconds[1] - seconds[0]


def _command(name: str, model: Path, threads: int) -> list[str]:
    return [sys.executable, "-m", "seq2rnn", name, str(model), f"--threads={threads}"]


@contextmanager
def _serving(model: Path, threads: int) -> Iterator[Server]:
    command = [*_command("serve", model, threads), "--port=0"]
    fields = read_metadata(find_model(model)).directions[0]._asdict()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stderr.readline() if process.stderr else ""
            if not (port := re.search(r"127\.0\.0\.1:(\d+)", greeting)):
                sys.exit(f"This failed: {' '.join(command)}\n{greeting}")
            yield Server(int(port[1]), fields)
        finally:
            process.terminate()


async def _call(server: Server, texts: Iterable[str], callers: int) -> list[Reply]:
    """Each caller sends the next text as soon as its last has been answered."""
    numbered, replies = enumerate(texts), {}

    async def call() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        with closing(writer):
            for number, text in numbered:
                started, body = time.perf_counter(), json.dumps({"q": text, **server.fields})
                writer.write(_request("/translate", "application/json", body))
                translation = (await _answer(reader))["translatedText"]
                replies[number] = Reply(translation, time.perf_counter() - started)

    await asyncio.gather(*(call() for _ in range(callers)))
    return [replies[number] for number in range(len(replies))]


async def _beside_document(server: Server, sources: list[str], callers: int) -> list[Reply]:
    """The replies to the requests that are sent while a long file is being translated."""
    lines = "\n".join(f"{n}. {x}" for n, x in enumerate(islice(cycle(sources), DOCUMENT_LINES)))
    header = 'Content-Disposition: form-data; name="file"; filename="long.txt"'
    body = f"--boundary\r\n{header}\r\n\r\n{lines}\r\n--boundary--\r\n"
    route = "/translate_file?source={source}&target={target}".format(**server.fields)
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    with closing(writer):
        writer.write(_request(route, "multipart/form-data; boundary=boundary", body))
        document = asyncio.create_task(_answer(reader))
        texts = takewhile(lambda _: not document.done(), cycle(sources))
        replies = await _call(server, texts, callers)
        await document
    return replies


def _request(route: str, kind: str, body: str) -> bytes:
    headers = f"Host: localhost\r\nContent-Type: {kind}\r\nContent-Length: {len(body.encode())}"
    return f"POST {route} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode()


async def _answer(reader: asyncio.StreamReader) -> dict[str, str]:
    head = await reader.readuntil(b"\r\n\r\n")
    length = int(re.findall(rb"content-length: (\d+)", head)[0])
    answer = json.loads(await reader.readexactly(length))
    if "error" in answer:
        sys.exit(f"The server refused a request: {answer['error']}")
    return answer


def _p95_ms(replies: Sequence[Reply]) -> float:
    return 1000 * statistics.quantiles((reply.seconds for reply in replies), n=20)[-1]


def describe(result: dict[str, Any]) -> str:
    return f"""\
| 95th-percentile latency, ms | 1 caller | {CALLERS} callers |
| --- | --- | --- |
| Sentences alone | {result["alone_p95_ms"]:.0f} | {result["p95_ms"]:.0f} |
| While a file of {DOCUMENT_LINES:,} lines is translated | \
{result["alone_p95_ms_beside_document"]:.0f} | {result["p95_ms_beside_document"]:.0f} |

With {CALLERS} callers `serve` translates {result["speed"]:,.0f} sentences a second, which is \
{result["speed_ratio"]:.2f} of the {result["file_speed"]:,.0f} of `translate` on a file. \
{result["same_translations"]:.2%} of the translations are the same.
Medians of {len(result["rounds"])} rounds on {result["threads"]} threads of \
{result["processor"]}."""
