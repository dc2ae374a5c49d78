"""Runs a process, and measures it from outside. Linux only, like Marian's build."""

import math
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Finished(NamedTuple):
    output: str
    log: str
    seconds: float
    peak_mb: list[float]
    """The peak of resident memory so far, at even intervals."""


def run(command: Sequence[object], stdin: str = "", limit: float = math.inf) -> Finished:
    """After `limit` seconds the process gets SIGTERM, which asks it to save and stop."""
    with tempfile.TemporaryDirectory() as folder:
        given, output, log = (Path(folder, name) for name in ("given", "output", "log"))
        given.write_text(stdin, encoding="utf-8")
        peaks, started, stopped = [], time.perf_counter(), False
        with given.open() as source, output.open("w") as out, log.open("w") as err:
            process = subprocess.Popen(
                list(map(str, command)), stdin=source, stdout=out, stderr=err
            )
            while process.returncode is None:
                peaks += _peak_mb(process.pid)
                if not stopped and time.perf_counter() - started > limit:
                    process.terminate()
                    stopped = True
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.25)
        seconds = time.perf_counter() - started
        texts = [path.read_text(encoding="utf-8", errors="replace") for path in (output, log)]
    if process.returncode and not (stopped and process.returncode == 128 + signal.SIGTERM):
        sys.exit(f"This failed: {' '.join(map(str, command))}\n{texts[1][-2000:]}")
    return Finished(texts[0], texts[1], seconds, peaks)


def _peak_mb(pid: int) -> list[float]:
    status = Path(f"/proc/{pid}/status").read_text().splitlines()
    return [int(line.split()[1]) * 1024 / 1e6 for line in status if line.startswith("VmHWM")]


def run_briefly(command: Sequence[object], stdin: str = "") -> tuple[float, float]:
    """The seconds and the peak megabytes of a process that is too short to be watched."""
    # A child's peak starts from its parent's, so a small process must be the one to start it.
    watcher = (
        "import resource, subprocess, sys, time; started = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
        "print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)[2])"
    )
    seconds, kilobytes = run([sys.executable, "-c", watcher, *command], stdin).output.split()
    return float(seconds), int(kilobytes) * 1024 / 1e6
