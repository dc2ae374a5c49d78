"""From the figures of several rounds to medians, ratios and a table."""

import platform
import re
import statistics
from pathlib import Path
from typing import Any

from tabulate import tabulate

ROWS = {  # The title of each figure, and whether its ratio is "more" or "less" is faster.
    "training": ("Training, target tokens/s", "more"),
    "beam": ("Beam 5, sentences/s", "more"),
    "greedy": ("Greedy, sentences/s", "more"),
    "single_ms": ("One sentence, beam 5, ms", "less"),
    "beam_bleu": ("BLEU, beam 5", None),
    "greedy_bleu": ("BLEU, greedy", None),
    "beam_words": ("Words in a translation, beam 5", None),
    "greedy_words": ("Words in a translation, greedy", None),
    "parameters": ("Parameters", None),
    "training_mb": ("Peak memory, training, MB", None),
    "decoding_mb": ("Peak memory, decoding, MB", None),
}

Figures = dict[str, float]
Rounds = list[dict[str, Figures]]
"""For each round, the figures of each toolkit."""


def medians(rounds: Rounds) -> dict[str, Figures]:
    return {
        name: {key: statistics.median(round_[name][key] for round_ in rounds) for key in figures}
        for name, figures in rounds[0].items()
    }


def speed_ratios(rounds: Rounds, ours: str, peer: str) -> Figures:
    """A ratio is the median of each round's own, so that slow spells cancel out."""
    return {
        key: statistics.median(round_[ours][key] / round_[peer][key] for round_ in rounds)
        ** (1 if faster == "more" else -1)
        for key, (_, faster) in ROWS.items()
        if faster and key in rounds[0][ours]
    }


def processor() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return name[1] if name else platform.machine()


def table(result: dict[str, Any], titles: dict[str, str]) -> str:
    """A column for each toolkit that has a title, and one for the ratios."""

    def row(key: str) -> list[str]:
        values, ratio = [result[x].get(key) for x in titles], result["speed_ratios"].get(key)
        cells = ["" if x is None else f"{x:,.0f}" if x >= 100 else f"{x:.1f}" for x in values]
        return [ROWS[key][0], *cells, f"{ratio:.1f}×" if ratio else ""]

    rows = [row(key) for key in ROWS if any(key in result[name] for name in titles)]
    return (
        tabulate(rows, ["", *titles.values(), "Speed"], "github", disable_numparse=True)
        + f"\n\nMedians of {len(result['rounds'])} rounds on {result['threads']} threads of "
        + f"{result['processor']}."
    )
