"""A subtitle file. The cues that a sentence spans are one unit, with cuts between them."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from seq2rnn.files.documents.formats.subtitles import markup
from seq2rnn.files.documents.formats.subtitles.cues import (
    Cue,
    Line,
    check,
    count_repeated_lines,
    find_cues,
    is_webvtt,
    repeat_lines,
)
from seq2rnn.files.documents.formats.subtitles.sentences import Habits, dots
from seq2rnn.files.documents.units import (
    Code,
    Document,
    Inline,
    Languages,
    Part,
    Unit,
    render,
    units_in,
)
from seq2rnn.files.loaded import LoadedFile, Text

MAX_CUES_IN_UNIT = 30
_LONGEST_PAUSE, _LONGEST_PAUSE_BEFORE_CAPITAL = 10, 1.5
"""In seconds, inside a sentence."""

_OPENING = re.compile(rf"((?:{markup.SETTING})*+)(?:<[\d:.]+>(?!<c>))?")
_LANGUAGE = re.compile(r"\A(WEBVTT.*+\n(?:\w++: .*+\n)*?Language: )[\w-]++")


class _Speech(NamedTuple):
    """What a cue says that the one before it has not said."""

    start: int
    end: int
    """Its range in the file, without the settings at its ends."""
    settings: str
    times: tuple[float, float]
    words: str


def read(source: LoadedFile) -> Document:
    file = Text(source)
    check(file)
    text, cues = file.text, list(find_cues(file.text))
    repeats = [0, *(count_repeated_lines(*pair) for pair in pairwise(cues))]
    speeches = [speech for speech in _speeches(text, cues, repeats) if speech.words]
    habits, is_vtt = Habits([speech.words for speech in speeches]), is_webvtt(text)
    parts: list[Part] = []
    position = 0
    for sentence in _sentences(speeches, habits):
        parts += [text[position : sentence[0].start], _unit(text, sentence, habits, is_vtt)]
        position = sentence[-1].end
    parts.append(text[position:])

    def write(languages: Languages) -> bytes:
        result = render(parts)
        if result != text:
            result = _LANGUAGE.sub(lambda header: header[1] + languages.target, result)
            result = repeat_lines(result, repeats) if any(repeats) else result
        return file.encode(result)

    return Document(list(units_in(parts)), write)


def _speeches(text: str, cues: list[Cue], repeats: list[int]) -> Iterator[_Speech]:
    """Where the next cue repeats some lines, each line is a speech, so that it stays a line."""
    for cue, (repeated, repeated_next) in zip(cues, pairwise([*repeats, 0]), strict=False):
        lines = cue.lines[repeated:]
        if repeated_next:
            yield from (_speech(text, [line], cue) for line in lines)
        elif lines:
            yield _speech(text, lines, cue)


def _speech(text: str, lines: list[Line], cue: Cue) -> _Speech:
    end = lines[-1].end() - len("</v>") * lines[-1][0].endswith("</v>")
    opening = next(_OPENING.finditer(text, lines[0].start(), end))
    words = " ".join(markup.plain_lines(text[opening.end() : end])).strip()
    return _Speech(opening.end(), end, opening[1], cue.times, words)


def _sentences(speeches: list[_Speech], habits: Habits) -> Iterator[list[_Speech]]:
    group: list[_Speech] = []
    for speech in speeches:
        if group and (len(group) == MAX_CUES_IN_UNIT or not _goes_on(group[-1], speech, habits)):
            yield group
            group = []
        group.append(speech)
    if group:
        yield group


def _goes_on(previous: _Speech, speech: _Speech, habits: Habits) -> bool:
    longest = _LONGEST_PAUSE_BEFORE_CAPITAL if speech.words[0].isupper() else _LONGEST_PAUSE
    return (
        speech.settings in ("", previous.settings)
        and previous.times[0] <= speech.times[0] <= previous.times[1] + longest
        and habits.goes_on(previous.words, speech.words)
    )


def _unit(text: str, sentence: list[_Speech], habits: Habits, is_vtt: bool) -> Unit:
    content, *others = (
        list(markup.read(text[x.start : x.end], is_vtt, habits.is_wrapped)) for x in sentence
    )
    for (previous, speech), pieces in zip(pairwise(sentence), others, strict=True):
        while _is_one_style(content[-1], pieces[0]):
            del content[-1], pieces[0]
        end, start = dots(content[-1], pieces[0])
        if end or start:
            content[-1] = str(content[-1]).removesuffix(end)
            pieces[0] = str(pieces[0]).removeprefix(start)
        content += [Code("cut", [end, text[previous.end : speech.start], start]), *pieces]
    original = text[sentence[0].start : sentence[-1].end]
    return Unit(content, [original], partial(markup.write, is_vtt))


def _is_one_style(last: Inline, first: Inline) -> bool:
    """Whether a tag that ends with one cue starts again with the next, as italics often do."""
    if isinstance(last, str) or isinstance(first, str):
        return False
    return (last.kind, first.kind) == ("close", "open") and last.name == first.name
