"""Charts as SVG to put inside a page. They never contain any of the user's text."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

BLUE, ORANGE = "#2a66b0", "#d9731a"
MAX_POINTS = 400
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "seq2rnn",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa3ad",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8ebee",
    "legend.frameon": False,
}

Points = Sequence[tuple[float, float]]


class Chart(NamedTuple):
    title: str
    svg: Markup
    note: str = ""


def training_charts(records: Sequence[dict[str, Any]]) -> Iterator[Chart]:
    """A chart for each quantity in the records."""

    def points(key: str) -> Points:
        return [(x["step"], x[key]) for x in records if x.get(key) is not None]

    if points("loss"):
        svg = lines("Step", "Nats a token", {"training": points("loss"), "dev": points("dev_loss")})
        yield Chart("Loss", svg, "The training loss includes dropout and any label smoothing.")
    scores = {"BLEU, greedy search": points("dev_bleu"), "Accuracy, %": points("dev_accuracy")}
    if not any(scores.values()):
        scores = {"Perplexity": [(step, np.exp(min(x, 20))) for step, x in points("dev_loss")]}
    for name, series in scores.items():
        if series:
            yield Chart("Dev score", lines("Step", name, {name: series}))
    for key in dict.fromkeys(key for x in records for key in x if key.startswith("dev_bleu/")):
        svg = lines("Step", "BLEU, greedy search", {"BLEU": points(key)})
        yield Chart(f"Dev score, {key.partition('/')[2]}", svg)
    if rates := points("learning_rate"):
        yield Chart("Learning rate", lines("Step", "", {"rate": rates}, from_zero=True))
    if speeds := list(_speeds(records)):
        svg = lines("Step", "Tokens a second", {"speed": speeds}, from_zero=True)
        yield Chart("Speed", svg, "Without the time spent validating and saving.")
    if norms := points("gradient_norm"):
        svg = lines("Step", "Mean norm", {"norm": norms}, from_zero=True)
        yield Chart("Gradient's norm", svg, "Before clipping.")
        clipped = [(step, 100 * share) for step, share in points("clipped")]
        steps, shares = np.transpose(clipped)
        overall = np.average(shares, weights=np.maximum(np.diff(steps, prepend=0), 1))
        svg = lines("Step", "% of updates", {"clipped": clipped}, from_zero=True)
        yield Chart("Clipping", svg, f"{overall:.1f}% of all updates were clipped.")


def _speeds(records: Sequence[dict[str, Any]]) -> Iterator[tuple[float, float]]:
    for old, new in pairwise(records):
        if (seconds := new["train_seconds"] - old["train_seconds"]) > 0:
            yield new["step"], (new["target_tokens"] - old["target_tokens"]) / seconds


@style.context(["default", _STYLE])
def lines(
    x: str, y: str, series: dict[str, Points], from_zero: bool = False, log: bool = False
) -> Markup:
    axes = _axes(x, y)
    for colour, (name, points) in zip((BLUE, ORANGE), series.items(), strict=False):
        if points:
            kept = np.transpose(points[::-1][:: len(points) // MAX_POINTS + 1])
            marker = "o" if len(points) <= 20 else ""
            axes.plot(*kept, color=colour, label=name, linewidth=1.5, marker=marker, markersize=3)
    if len(axes.lines) > 1:
        axes.legend()
    if log:
        axes.set_yscale("log")
        low, high = np.log10(axes.dataLim.intervaly)
        axes.set_ylim(10 ** np.floor(low), 10 ** (np.floor(high) + 1))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    if from_zero:
        axes.set_ylim(bottom=0)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return _svg(axes)


@style.context(["default", _STYLE])
def bars(x: str, y: str, heights: dict[str, float]) -> Markup:
    axes = _axes(x, y)
    axes.bar_label(axes.bar(list(heights), list(heights.values()), color=BLUE), fmt="%.1f")
    axes.grid(visible=False, axis="x")
    axes.set_ylim(0, 1.12 * max(1, *heights.values()))
    return _svg(axes)


def _axes(x: str, y: str) -> Axes:
    figure = Figure((4.4, 2.6))
    figure.subplots_adjust(left=0.16, right=0.96, bottom=0.18, top=0.96)
    return figure.add_subplot(xlabel=x, ylabel=y)


def _svg(axes: Axes) -> Markup:
    """The chart as inline SVG, without the prologue, namespaces and metadata that a file needs."""
    text, figure = io.StringIO(), axes.get_figure(root=True)
    assert figure
    figure.savefig(text, format="svg")
    svg = text.getvalue()[text.getvalue().index("<svg") :]
    return Markup(re.sub(r'<metadata>.*?</metadata>| xmlns\S*=".*?"', "", svg, flags=re.DOTALL))
