"""Finds the cues of a subtitle file, and the lines that rolling captions show again."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.documents.formats.subtitles.markup import without_timestamps
from seq2rnn.files.loaded import Text
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.segment import Edit, edited

_MOST_REPEATED_LINES = 3
_LONGEST_PAUSE_BEFORE_REPEAT = 0.5
"""In seconds."""

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_EMPTY_LINE = re.compile(r"\n\r|\n\n|\r\r(?!\n)")
_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,4}))?"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?!\S)")
_LOOKS_LIKE_TIMING = re.compile(
    r"\d+:[\d:.,]*+\s*+-->|(?:\d+:)++\d+[.,]\d++\s*+-+>|\d+:\d+:\d+[.,]\d[\W\d]*+$"
)
_CLASS_TAG = re.compile(r"</?c(?:\.[^<>]*)?>")

Line = re.Match[str]
"""A line that is not blank, without the spaces at its ends."""


class Cue(NamedTuple):
    times: tuple[float, float]
    """When it is shown and hidden, in seconds."""
    lines: list[Line]


def is_webvtt(text: str) -> bool:
    return text.lstrip().startswith("WEBVTT")


def check(file: Text) -> None:
    """Refuses a file with damaged times, because one cue would be read as the text of another."""
    follows_timing = has_timing = False
    for line in _LINE.finditer(file.text):
        is_timing = bool(_TIMING.match(line[0]))
        if _LOOKS_LIKE_TIMING.match(line[0]) and not (is_timing or follows_timing):
            raise file.error(
                line.start(),
                f"the times {excerpt(line[0])} are damaged or cut off. Write them as in "
                "00:00:01,000 --> 00:00:02,500.",
            )
        follows_timing = is_timing
        has_timing |= is_timing
    if file.text.strip() and not (has_timing or is_webvtt(file.text)):
        raise UserError(
            f"{file.source.name} has no line of times, such as 00:00:01,000 --> 00:00:02,500, "
            "so it is neither SubRip nor WebVTT."
        )


def find_cues(text: str) -> Iterator[Cue]:
    lines, is_vtt = list(_LINE.finditer(text)), is_webvtt(text)
    timings = [number for number, line in enumerate(lines) if _TIMING.match(line[0])]
    for first, end in pairwise([*timings, len(lines)]):
        if is_vtt:  # An empty line ends the cue. Notes and the next cue's name may follow.
            end = next((n for n in range(first + 1, end) if _starts_block(lines, n)), end)
        elif end < len(lines) and lines[end - 1][0].isdecimal():
            end -= 1  # This is the next cue's number.
        numbers = _TIMING.findall(lines[first][0])[0]
        yield Cue((_seconds(*numbers[:4]), _seconds(*numbers[4:])), lines[first + 1 : end])


def _starts_block(lines: list[Line], number: int) -> bool:
    previous, line = lines[number - 1], lines[number]
    return bool(_EMPTY_LINE.search(line.string, previous.end(), line.start()))


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def count_repeated_lines(previous: Cue, cue: Cue) -> int:
    """How many of the previous cue's last lines this one starts with."""
    if cue.times[0] > previous.times[1] + _LONGEST_PAUSE_BEFORE_REPEAT:
        return 0
    old, new = (
        [_CLASS_TAG.sub("", without_timestamps(line[0])).split() for line in lines]
        for lines in (previous.lines[-_MOST_REPEATED_LINES:], cue.lines[:_MOST_REPEATED_LINES])
    )
    return next((n for n in range(len(old), 0, -1) if old[-n:] == new[:n]), 0)


def repeat_lines(text: str, counts: list[int]) -> str:
    """Makes each cue start with the previous cue's last lines. `counts` tells with how many."""
    edits: list[Edit] = []
    shown: list[str] = []
    for cue, count in zip(find_cues(text), counts, strict=True):
        repeats = [without_timestamps(line) for line in shown[len(shown) - count :]]
        edits += [Edit(*line.span(), new) for line, new in zip(cue.lines, repeats, strict=False)]
        shown = [*repeats, *(line[0] for line in cue.lines[count:])]
    return edited(text, edits)
