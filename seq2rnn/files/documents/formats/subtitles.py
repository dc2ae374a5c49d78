"""SubRip and WebVTT. The cues that a sentence spans are one unit, with cuts between them."""

import html
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import regex

from seq2rnn.errors import UserError
from seq2rnn.files.documents.formats.html import unescape
from seq2rnn.files.documents.units import (
    Code,
    Content,
    Document,
    Inline,
    Part,
    Unit,
    render,
    spell,
    units_in,
)
from seq2rnn.files.loaded import LoadedFile, Text
from seq2rnn.messages.quoting import excerpt

MAX_CUES_IN_UNIT = 30
_LONGEST_PAUSE, _LONGEST_PAUSE_BEFORE_CAPITAL = 10, 1.5
"""In seconds, inside a sentence."""

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,4}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?!\S)")
_LOOKS_LIKE_TIMING = re.compile(r"\s*[\d:.,]+\s*-+>|\s*\d+:\d+:\d+[,.]\d")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
_SETTING = r"\{\\[^{}]*\}|\{[A-Za-z]:[^{}]*\}|</?v(?:[ .][^<>]*)?>"
"""A position or a voice, which holds for the whole cue."""
_MARKUP = re.compile(
    rf"{_SETTING}|<(?P<end>/?)(?P<name>[A-Za-z]+)(?:[ .][^<>]*)?>|(?P<time> ?<[\d:.]+> ?)"
    r"|(?P<line>(?<![ \t])[ \t]*+(?:[\r\n]++[ \t]*+|\\N))"
)
_OPENING_SETTINGS = re.compile(rf"(?:{_SETTING})*+")
_NEW_SPEECH = regex.compile(r"[-–—♪♫\[(]|>>|&gt;&gt;|\p{Lu}[\p{Lu} ]{1,30}:")
_SPEECH_END = regex.compile(r"(?r)[\p{Sentence_Terminal}…♪♫\])][\p{Pf}\p{Pi}\"'\s]*+")
_TRAILING_DOTS = regex.compile(r"(?r)(?<=\w)(?: ?(?:\.\.\.|…))?")
_LEADING_DOTS = regex.compile(r"(?:(?:\.\.\.|…) ?)?(?=\w)")


class _Cue(NamedTuple):
    start: int
    end: int
    """The range of its text, without the settings at its ends."""
    settings: str
    times: tuple[float, float]
    words: str


def read(source: LoadedFile) -> Document:
    file = Text(source)
    is_vtt = file.text.lstrip().startswith("WEBVTT")
    parts: list[Part] = []
    position = 0
    for cues in _sentences(_cues(file, is_vtt)):
        parts += [file.text[position : cues[0].start], _unit(file.text, cues, is_vtt)]
        position = cues[-1].end
    parts.append(file.text[position:])
    return Document(list(units_in(parts)), lambda _: file.encode(render(parts)))


def _cues(file: Text, is_vtt: bool) -> Iterator[_Cue]:
    lines = [x for x in re.finditer(r"[^\r\n]+", file.text) if x[0].strip()]
    timings = [n for n, line in enumerate(lines) if _TIMING.match(line[0])]
    if lines and not (timings or is_vtt):
        raise UserError(
            f"{file.source.name} has no line of times, such as 00:00:01,000 --> 00:00:02,500, "
            "so it is neither SubRip nor WebVTT."
        )
    if not is_vtt:
        _check(file, lines[: timings[0]] if timings else [])
    for first, following in pairwise([*timings, len(lines)]):
        text_lines = lines[first + 1 : following]
        if is_vtt:
            text_lines = _first_block(file, lines[first], text_lines)
        elif text_lines and text_lines[-1][0].strip().isdecimal() and following < len(lines):
            text_lines.pop()  # This is the next cue's number.
        _check(file, text_lines)
        if text_lines:
            end = text_lines[-1].start() + len(text_lines[-1][0].rstrip())
            yield _cue(file.text, text_lines[0].start(), end, lines[first][0])


def _first_block(
    file: Text, timing: re.Match[str], lines: list[re.Match[str]]
) -> list[re.Match[str]]:
    """In WebVTT an empty line ends a cue. Notes and the next cue's name may follow."""
    gaps = (file.text[a.end() : b.start()] for a, b in pairwise([timing, *lines]))
    starts = [n for n, gap in enumerate(gaps) if re.search(r"\n\r|\n\n|\r\r(?!\n)", gap)]
    for start, end in pairwise([*starts, len(lines)]):
        if not _NOT_A_CUE.match(lines[start][0]):
            _check(file, lines[start:end])
    return lines[: starts[0]] if starts else lines


def _check(file: Text, lines: list[re.Match[str]]) -> None:
    for line in (x for x in lines if _LOOKS_LIKE_TIMING.match(x[0])):
        raise file.error(
            line.start(),
            f"the times {excerpt(line[0])} are damaged or cut off. Write them as in "
            "00:00:01,000 --> 00:00:02,500.",
        )


def _cue(text: str, start: int, end: int, timing: str) -> _Cue:
    settings = next(_OPENING_SETTINGS.finditer(text, start, end))[0]
    if text.endswith("</v>", start, end):
        end -= len("</v>")
    start += len(settings)
    numbers = _TIMING.findall(timing)[0]
    shown, hidden = (
        int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")
        for hours, minutes, seconds, fraction in (numbers[:4], numbers[4:])
    )
    end = max(start, end)
    return _Cue(start, end, settings, (shown, hidden), _MARKUP.sub(" ", text[start:end]).strip())


def _sentences(cues: Iterator[_Cue]) -> Iterator[list[_Cue]]:
    group: list[_Cue] = []
    for cue in cues:
        if group and (len(group) == MAX_CUES_IN_UNIT or not _goes_on(group[-1], cue)):
            yield group
            group = []
        group.append(cue)
    if group:
        yield group


def _goes_on(previous: _Cue, cue: _Cue) -> bool:
    longest = _LONGEST_PAUSE_BEFORE_CAPITAL if cue.words[:1].isupper() else _LONGEST_PAUSE
    is_sign = previous.words.isupper() != cue.words.isupper() and cue.words[:1].isupper()
    return (
        bool(previous.words and cue.words)
        and cue.settings in ("", previous.settings)
        and previous.times[0] < cue.times[0] <= previous.times[1] + longest
        and not is_sign
        and (any(_dots(previous.words, cue.words)) or not _is_new_speech(previous.words, cue.words))
    )


def _dots(before: Inline, after: Inline) -> tuple[str, str]:
    """The ellipses that carry a sentence from one cue to the next. Either may be empty."""
    if isinstance(before, str) and isinstance(after, str):
        end, start = _TRAILING_DOTS.match(before), _LEADING_DOTS.match(after)
        if end and start and (start[0] or after[0].islower()):
            return end[0], start[0]
    return "", ""


def _is_new_speech(before: str, after: str) -> bool:
    return bool(_SPEECH_END.match(before) or _NEW_SPEECH.match(after))


def _unit(text: str, cues: list[_Cue], is_vtt: bool) -> Unit:
    content = list(_content(text[cues[0].start : cues[0].end], is_vtt))
    for previous, cue in pairwise(cues):
        pieces = list(_content(text[cue.start : cue.end], is_vtt))
        while content and pieces and _is_one_style(content[-1], pieces[0]):
            del content[-1], pieces[0]
        end, start = _dots(content[-1], pieces[0]) if content and pieces else ("", "")
        if end or start:
            content[-1] = str(content[-1]).removesuffix(end)
            pieces[0] = str(pieces[0]).removeprefix(start)
        content += [Code("cut", [end, text[previous.end : cue.start], start]), *pieces]
    write = partial(_write, partial(html.escape, quote=False) if is_vtt else _escape_subrip)
    return Unit(content, [text[cues[0].start : cues[-1].end]], write)


def _is_one_style(last: Inline, first: Inline) -> bool:
    """Whether a tag that ends with one cue starts again with the next, as italics often do."""
    if isinstance(last, str) or isinstance(first, str):
        return False
    return (last.kind, first.kind) == ("close", "open") and last.name == first.name


def _content(text: str, is_vtt: bool) -> Iterator[Inline]:
    """A closing tag has the name of its opening one, which is all of that tag."""
    words = _MARKUP.sub(lambda match: "\n" if match["line"] else "", text)
    lines = [line.strip() for line in words.split("\n")]
    ends = (_is_new_speech(*pair) for pair in pairwise(lines))
    opened: list[Code] = []
    pieces: list[Inline] = []
    position = 0
    for match in _MARKUP.finditer(text):
        code = Code("mark" if match["time"] else "break", [match[0]])
        is_time_between_words = match["time"] and " " in match[0]  # Unlike marks, wraps keep order.
        if is_time_between_words or (match["line"] and not next(ends)):
            code.kind = "wrap"
        elif match["name"] and not match["end"]:
            opened.append(code)
        elif match["name"] and opened:
            opening = opened.pop()
            opening.kind, code.kind = "open", "close"
            opening.name = code.name = render(opening.parts).strip("<>")
        pieces += [text[position : match.start()], code]
        position = match.end()
    for piece in filter(None, [*pieces, text[position:]]):
        yield unescape(piece) if is_vtt and isinstance(piece, str) else piece


def _write(escape: Callable[[str], str], content: Content) -> str:
    """A style ends with its cue, so one that goes on is closed, and opened again in the next.

    A cut has three parts: the ellipsis before the gap, the gap, and the ellipsis after it.
    """
    pieces: list[Inline] = []
    opened: list[Code] = []
    closings = {x.name: x for x in content if isinstance(x, Code) and x.kind == "close"}
    for piece in content:
        kind = piece.kind if isinstance(piece, Code) else "text"
        if isinstance(piece, Code) and kind == "cut":
            end, gap, start = (Code("break", [part]) for part in piece.parts)
            pieces += [end, *(closings[x.name] for x in reversed(opened)), gap, *opened, start]
            continue
        pieces.append(piece)
        if isinstance(piece, Code) and kind == "open":
            opened.append(piece)
        elif kind == "close":
            opened.pop()
    return spell(pieces, escape)


def _escape_subrip(text: str) -> str:
    """SubRip has no escapes, so what would be read as markup gets signs that look much the same."""
    text = re.sub(r"<(?=[/A-Za-z])([^<>]*)>", r"‹\1›", text.replace("-->", "→"))
    return re.sub(r"\{(?=\\|[A-Za-z]:)", "｛", text)
