"""What every format makes of its file: units of text with inline codes, and the rest as it is."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from seq2rnn.text.stages.memory import MemoryMatch

Kind = Literal["open", "close", "value", "mark", "break", "wrap", "cut"]


@dataclass(eq=False, slots=True)
class Code:
    """Markup inside a unit. Its kind says where it goes in the translation.

    - `open` and `close` go around the matching words. One with no partner counts as a break.
    - A `value`, such as a variable, reads as a word, and the model places it.
    - A `mark`, such as a footnote's number, is hidden from the model and follows its word.
    - A `break` stays where it is, and the text on each side is translated by itself.
    - A `wrap`, such as a line's end inside a sentence, reads as a space. It comes back about as
      far into the translation, if there is room.
    - A `cut` is a wrap that must come back, such as the gap between two subtitles.
    """

    kind: Kind
    parts: "Sequence[Part]"
    name: str = ""
    """The two codes of a pair have the same name. Values with a name keep their order."""
    rewritten: "Sequence[Part]" = ()
    """What takes the place of `parts` in a translation, if those fit only the source."""


@dataclass(eq=False, slots=True)
class Unit:
    """A paragraph, a message or an attribute's value."""

    content: "Content"
    original: "Sequence[Part]"
    """The unit as the file has it, with any units inside its codes."""
    write: Callable[["Content"], str]
    """Puts content into the file's syntax."""
    is_sound: Callable[["Content"], bool] | None = None
    """Tells whether a translation is one that the file's readers can use."""
    message: str = ""
    """All of it as plain text, if a translation memory may have it so, with its line breaks."""
    translation: "Content | None" = None
    """None as long as it does not differ from the content."""
    is_skipped: bool = False
    match: MemoryMatch | None = None
    """The memory's entry that the translation came from, or followed closely."""


Part = str | Unit
"""A stretch of a file. A string is in the file's own syntax, and is written as it stands."""
Inline = str | Code
"""A stretch of a unit. A string is plain text, which has to be escaped when it is written."""
Content = Sequence[Inline]


class Languages(NamedTuple):
    """A language that is not known is the empty string."""

    source: str = ""
    target: str = ""


class Document(NamedTuple):
    units: list[Unit]
    write: Callable[[Languages], bytes]
    """Gives the file with its units' translations, and with these languages declared."""
    declared: Sequence[Languages] = ()
    """What the file says that it is to be translated from and into."""
    holds_work: bool = False
    """Whether it has translations already, which stay."""
    name: str = ""
    """What messages call the file."""
    keep_anchors: Callable[[Mapping[str, set[str]]], None] | None = None
    """Takes the links of other files, so that the headings they lead to can still be found."""

    @property
    def skipped(self) -> list[str]:
        """The texts that stay as they are, because the reader cannot tell if they are prose."""
        return [render(unit.original) for unit in self.units if unit.is_skipped]


def render(parts: Iterable[Part]) -> str:
    return "".join(part if isinstance(part, str) else _render_unit(part) for part in parts)


def _render_unit(unit: Unit) -> str:
    return render(unit.original) if unit.translation is None else unit.write(unit.translation)


def spell(content: Content, escape: Callable[[str], str] = str) -> str:
    """The content in a file's syntax. All text goes through `escape`, and no code does."""
    return "".join(
        escape(piece) if isinstance(piece, str) else render(piece.rewritten or piece.parts)
        for piece in content
    )


def units_in(parts: Iterable[Part]) -> Iterator[Unit]:
    for part in parts:
        if isinstance(part, Unit):
            yield part
            yield from units_in(part.original)


def skip(raw: str) -> Unit:
    """A stretch of a file that may not be prose. It stays as it is, and the user is told."""
    return Unit([], [raw], spell, is_skipped=True)


def declaration(code: str) -> Unit:
    """The code of the language that a file's text is in. `declare` changes it."""
    return Unit([], [code], spell)


def declare(declarations: Iterable[Unit], language: str, units: Iterable[Unit]) -> None:
    """Changes the declared language, unless none of the text has changed."""
    if any(unit.translation is not None for unit in units):
        for unit in declarations:
            unit.translation = [language]
