"""Runs the experiments of docs/gates.md, draws its figures and prints its numbers.

tools/run python tools/why_gates.py
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from seq2rnn.hardware.process import import_tensorflow, tune_process

tune_process(threads=None, verbose=False)
import_tensorflow()

from experiments.recall import Recall  # noqa: E402
from experiments.repeating import Repeater  # noqa: E402
from keras.optimizers import SGD, Adam  # noqa: E402
from keras.optimizers.schedules import CosineDecay  # noqa: E402

from seq2rnn.models.base import seeded  # noqa: E402

LENGTH = 40
SMOOTHING = 20
"""Steps that are averaged into one point of a curve."""


def distance(figure: Figure) -> None:
    """Gradient against distance, before and after learning to name a string's first symbol."""
    before, after = figure.subplots(1, 2, sharey=True)
    for cell in ("vanilla", "gru", "lstm"):
        model = Recall(cell, place=0)
        flows = [model.gradient_flow(LENGTH)]
        model.learn(Adam(0.01, global_clipnorm=1), growing(600))
        flows.append(model.gradient_flow(LENGTH))
        for axes, flow in zip((before, after), flows, strict=True):
            axes.semilogy(range(1, LENGTH), flow, label=cell)
        sizes = " then ".join(f"{flow[-1]:.1e}" for flow in flows)
        print(f"{cell}: {LENGTH - 1} steps back {sizes}, accuracy {model.accuracy(LENGTH):.0f}%")
    before.set(title="Untrained", xlabel="Steps back", ylabel="Gradient's relative norm")
    after.set(title="Trained", xlabel="Steps back")
    before.legend()


def clipping(figure: Figure) -> None:
    """Plain gradient descent on a vanilla cell whose first weights are too large, or too small."""
    cases = {"Exploding": (1.5, -4), "Vanishing": (0.5, 0)}  # The gain, and the place to name.
    grid = figure.subplots(2, 2, sharex=True, sharey="row")
    for (title, (gain, place)), (above, below) in zip(cases.items(), grid.T, strict=True):
        for name, limit, style in (("not clipped", None, "-"), ("clipped at 1", 1, "--")):
            with seeded(1):
                model = Recall("vanilla", place, gain)
            loss, norm = model.learn(SGD(0.3, global_clipnorm=limit), [LENGTH] * 400)
            above.plot(*smooth(loss), style, label=name)
            below.semilogy(norm, style, linewidth=0.8)
            print(
                f"{title}, {name}: largest norm {norm.max():.3g}, last loss "
                f"{loss[-SMOOTHING:].mean():.2f}, accuracy {model.accuracy(LENGTH):.0f}%"
            )
        above.set(title=title, ylabel="Loss", ylim=(0, 2.2))
        below.set(xlabel="Step", ylabel="Norm before clipping")
    grid[0, 1].legend()
    figure.set_figheight(4.6)


def truncation(figure: Figure) -> None:
    """An LSTM learns to name the first of 12 symbols, by full BPTT and through windows."""
    axes = figure.add_subplot(xlabel="Step", ylabel="Loss")
    for window in (None, 4):
        with seeded(1):
            model = Recall("lstm", place=0, window=window)
        loss, _ = model.learn(Adam(0.01, global_clipnorm=1), [12] * 600)
        name = f"a window of {window}" if window else "full BPTT"
        axes.plot(*smooth(loss), label=name)
        print(f"{name}: accuracy {model.accuracy(12):.0f}%")
    axes.legend()


def attention(figure: Figure) -> None:
    """An encoder–decoder learns to repeat strings of up to 24 symbols."""
    axes = figure.add_subplot(xlabel="Length", ylabel="Symbols that are right, %", ylim=(0, 104))
    lengths, steps = [2, 4, 6, 8, 12, 16, 20, 24], 1200
    for kind in ("additive", "none"):
        model = Repeater(kind)
        model.learn(Adam(CosineDecay(0.01, steps), global_clipnorm=1), steps, max(lengths))
        scores = {length: round(model.accuracy(length)) for length in lengths}
        axes.plot(lengths, list(scores.values()), marker="o", label=f"attention: {kind}")
        print(f"attention: {kind}: {scores}")
    axes.legend()


def growing(steps: int) -> list[int]:
    """Lengths that grow to the full one, so that there is something to learn from at first."""
    return np.linspace(2, 1.5 * LENGTH, steps).clip(max=LENGTH).astype(int).tolist()


def smooth(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    means = values.reshape(-1, SMOOTHING).mean(1)
    return SMOOTHING * np.arange(1, len(means) + 1), means


EXPERIMENTS: dict[str, Callable[[Figure], None]] = {
    experiment.__name__: experiment for experiment in (distance, clipping, truncation, attention)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=EXPERIMENTS, help="run one experiment")
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs/gates")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name in [arguments.only] if arguments.only else EXPERIMENTS:
        print(f"\n{EXPERIMENTS[name].__doc__}")
        figure = Figure((7, 3), layout="constrained")
        with seeded(1), rc_context({"svg.fonttype": "none", "svg.hashsalt": "same"}):
            EXPERIMENTS[name](figure)
            figure.savefig(arguments.output / f"{name}.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
