"""Draws runs' dev BLEU against their minutes of training.

tools/run python tools/plot_bleu.py docs/bleu.svg runs/multi30k-en-de ...
"""

import argparse
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from seq2rnn.storage.run_folder import Run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("runs", type=Run, nargs="+")
    arguments = parser.parse_args()
    figure = Figure((6, 3.2), layout="constrained")
    axes = figure.add_subplot(xlabel="Minutes", ylabel="Dev BLEU, greedy search")
    for run in arguments.runs:
        points = [(x["seconds"] / 60, x["dev_bleu"]) for x in run.records() if "dev_bleu" in x]
        axes.plot(*zip(*points, strict=True), marker="o", markersize=4, label=run.folder.name)
    axes.set_xlim(left=0)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "same"}):
        figure.savefig(arguments.picture, metadata={"Date": None})


if __name__ == "__main__":
    main()
