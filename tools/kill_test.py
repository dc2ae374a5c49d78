"""Shows that SIGKILL loses nothing: a run killed again and again ends as an unbroken one does.

    tools/run python tools/kill_test.py [--config CONFIG]

A checkpoint is written after every step, and the kills are spread over the run. Half come at a
random moment, and the others as soon as a save is seen to be under way. After each, the newest
checkpoint and the model must open whole, and the run must not have gone back.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from seq2rnn.storage.arrays import Arrays, read_arrays
from seq2rnn.storage.model_folder import read_model

CONFIG = Path(__file__).parents[1] / "configs" / "quickstart.yaml"
STEPS_PER_KILL = 4
SPARE_STEPS = 40
LONGEST_WAIT_SECONDS = 0.1
LONGEST_WAIT_STEPS = 2
"""Without this limit, a tiny model could finish its run during the wait."""


def start(config: Path, run: Path, steps: int) -> subprocess.Popen:
    settings = (
        f"max_steps={steps} max_minutes=null checkpoint_seconds=0 validate_every=7 patience=999"
    )
    overrides = [f"output={run}", *(f"training.{setting}" for setting in settings.split())]
    with (run.parent / "log").open("a") as log:
        command = [sys.executable, "-m", "seq2rnn", "fit", str(config), *overrides]
        return subprocess.Popen(command, stdout=log, stderr=log)


def checkpoints(run: Path) -> list[Path]:
    return sorted(run.glob("checkpoints/step-*.npz"))


def saved_step(run: Path) -> int:
    return max((int(path.stem.removeprefix("step-")) for path in checkpoints(run)), default=-1)


def saving(run: Path) -> bool:
    return any(run.glob("*/.draft-*")) or any(run.glob(".draft-*"))


def wait_for(condition: Callable[[], bool], process: subprocess.Popen) -> None:
    while not condition():
        if process.poll() is not None:
            sys.exit(f"FAILED: the run ended with status {process.returncode} before its kill.")
        time.sleep(0.001)


def kill_once(config: Path, run: Path, steps: int, after_step: int, chance: random.Random) -> None:
    after_step, process = max(after_step, saved_step(run) + 1), start(config, run, steps)
    wait_for(lambda: saved_step(run) >= after_step, process)
    deadline = time.monotonic() + chance.uniform(0, LONGEST_WAIT_SECONDS)
    last_step = after_step + LONGEST_WAIT_STEPS
    wait_for(lambda: time.monotonic() >= deadline or saved_step(run) >= last_step, process)
    if chance.random() < 0.5:
        wait_for(lambda: saving(run), process)
    reached = saved_step(run)
    process.kill()
    process.wait()
    read_arrays(checkpoints(run)[-1])  # These raise if a file is not whole.
    if (run / "model").exists():
        read_model(run / "model")
    if saved_step(run) < reached:
        sys.exit(f"FAILED: step {reached} was lost.")


def finish(config: Path, run: Path, steps: int) -> list[Arrays]:
    """The final checkpoint's arrays, and the best model's."""
    if start(config, run, steps).wait():
        sys.exit(f"FAILED: the run did not finish.\n{(run.parent / 'log').read_text()[-2000:]}")
    return [read_arrays(checkpoints(run)[-1])[1], read_model(run / "model")[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, default=CONFIG)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance, steps = random.Random(arguments.seed), STEPS_PER_KILL * arguments.kills + SPARE_STEPS
    with tempfile.TemporaryDirectory() as folder:
        config, run, torn = arguments.config, Path(folder, "killed"), 0
        for number in range(1, arguments.kills + 1):
            kill_once(config, run, steps, STEPS_PER_KILL * number - chance.randint(1, 4), chance)
            torn += saving(run)
            print(f"Kill {number}: after step {saved_step(run)}{', in a save' * saving(run)}")
        killed, unbroken = (finish(config, x, steps) for x in (run, Path(folder, "unbroken")))
        np.testing.assert_equal(killed, unbroken)
    print(
        f"After {arguments.kills} kills, {torn} of them in a save, the weights, the optimizer and "
        f"the best model equal those of an unbroken run of {steps} steps, bit for bit."
    )


if __name__ == "__main__":
    main()
