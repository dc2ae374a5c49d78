"""Gives units their translations, from a function that translates lines."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.documents.echo import is_echo
from seq2rnn.files.documents.inline import STAND_IN, Segment, arrange, merged
from seq2rnn.files.documents.units import Content, Piece, Unit
from seq2rnn.messages.quoting import excerpt

MAX_SEGMENT_CHARACTERS = 100_000
MAX_SEGMENTS = 200_000


class Line(NamedTuple):
    text: str
    warnings: Sequence[str] = ()

    @property
    def plain(self) -> str:
        """The text without the stand-ins for its codes, as a user would look for it."""
        return " ".join(STAND_IN.sub("", self.text).split())


Translate = Callable[[list[str]], list[Line]]


def translate_units(
    units: Sequence[Unit], translate: Translate, look_up: Callable[[str], str | None]
) -> list[Line]:
    """Sets the units' translations, and returns each segment's source with its warnings.

    A unit whose translation would damage the file is translated again, with its codes left where
    they are. If that fails too, it keeps its source.

    Args:
        look_up: gives a message's approved translation, if there is one.
    """
    approved = dict.fromkeys(x for x in units if _take_approved(x, look_up))

    def without_echoes(sources: list[str]) -> list[Line]:
        return [
            line._replace(text=source)
            if is_echo(line.text, source) and not look_up(source)
            else line
            for source, line in zip(sources, translate(sources), strict=True)
        ]

    others = [unit for unit in units if unit not in approved]
    lines, failed = _attempt(others, without_echoes, piecemeal=False)
    _, untranslated = _attempt(failed, without_echoes, piecemeal=True)
    warnings = dict.fromkeys(failed, "markup") | dict.fromkeys(untranslated, "untranslated")
    return [Line(unit.message) for unit in approved] + [
        Line(text, [*dict.fromkeys([*own, warnings[unit]])] if unit in warnings else own)
        for unit, (text, own) in lines
    ]


def _take_approved(unit: Unit, look_up: Callable[[str], str | None]) -> bool:
    """A message is looked up whole, because a memory does not have its lines one by one."""
    text = unit.message.strip()
    approved = look_up(text) if "\n" in text else None
    return bool(approved and _accept(unit, [unit.message.replace(text, approved)]))


def _attempt(
    units: Sequence[Unit], translate: Translate, piecemeal: bool
) -> tuple[list[tuple[Unit, Line]], list[Unit]]:
    """Each segment's source with its warnings, and the units that got no sound translation."""
    arranged: dict[Unit, list[Piece | Segment]] = {}
    segments: list[tuple[Unit, str]] = []
    for unit in units:
        arranged[unit] = arrange(unit.content, piecemeal)
        lines = [x.line for x in arranged[unit] if isinstance(x, Segment)]
        segments += [(unit, line) for line in lines]
        _check_sizes(len(segments), max(lines, key=len, default=""))
    sources = list(dict.fromkeys(line for _, line in segments))
    results = dict(zip(sources, translate(sources) if sources else [], strict=True))
    failed = [x for x in units if not _accept(x, _assemble(arranged[x], results))]
    return [(unit, Line(line, results[line].warnings)) for unit, line in segments], failed


def _assemble(arranged: list[Piece | Segment], results: dict[str, Line]) -> Content | None:
    content: list[Piece] = []
    for item in arranged:
        pieces = item.read(results[item.line].text) if isinstance(item, Segment) else [item]
        if pieces is None:
            return None
        content += pieces
    return merged(content)


def _accept(unit: Unit, translation: Content | None) -> bool:
    if translation is None:
        return False
    if translation != merged(unit.content):
        if unit.is_sound and not unit.is_sound(translation):
            return False
        unit.translation = translation
    return True


def _check_sizes(segments: int, longest: str) -> None:
    if segments > MAX_SEGMENTS:
        raise UserError(f"The document is over the limit of {MAX_SEGMENTS:,} segments. Split it.")
    if len(longest) > MAX_SEGMENT_CHARACTERS:
        raise UserError(
            f"The paragraph {excerpt(longest)} is over the limit of {MAX_SEGMENT_CHARACTERS:,} "
            "characters. Split it."
        )
