"""Word's fields. Each is a beginning, an instruction, a separator, a result and an end.

Word computes the result, such as a page number or a bibliography, so a field stays as it is.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from seq2rnn.files.documents.formats.docx.runs import Item, Run
from seq2rnn.files.documents.units import Code, Kind, Part

_LONGEST_INSTRUCTION = 100
"""No more of one is read."""


class FieldPart(Code):
    """Its `step` is `begin`, `separate` or `end`, or is empty for a part of the instruction."""

    def __init__(self, parts: list[Part], step: str, instruction: str) -> None:
        super().__init__("mark", parts)
        self.step, self.instruction = step, instruction


@dataclass
class _Field:
    may_show_prose: bool
    instruction: str = ""
    is_in_prose: bool = False


def shows_prose(instruction: str) -> bool:
    """A link's text is the author's, and a table of contents repeats the headings."""
    return instruction.upper().split()[:1] in (["HYPERLINK"], ["TOC"])


class Fields:
    """Follows the fields through a story, since one may span paragraphs."""

    def __init__(self) -> None:
        self._open: list[_Field] = []

    @property
    def is_inside(self) -> bool:
        """Whether the text that comes next is a field's own, and stays."""
        return bool(self._open) and not self._open[-1].is_in_prose

    def join(self, items: Iterable[Item]) -> Iterator[Item]:
        """A paragraph's items, with one code for each field. Around prose there is a pair."""
        held: list[Item] = []
        for item in items:
            was_inside = self.is_inside
            step = self._follow(item) if isinstance(item, FieldPart) else ""
            if self.is_inside:
                held.append(item)
            elif was_inside:
                yield _joined([*held, item], "open" if step == "separate" else "value")
                held = []
            else:
                yield _joined([item], "close") if step == "end" else item
        if held:
            yield _joined(held, "break")

    def _follow(self, part: FieldPart) -> str:
        if part.step == "begin":
            self._open.append(_Field(may_show_prose=not self.is_inside))
        elif not self._open:
            return ""
        elif part.step == "end":
            self._open.pop()
        elif part.step == "separate":
            field = self._open[-1]
            field.is_in_prose = field.may_show_prose and shows_prose(field.instruction)
        elif len(self._open[-1].instruction) < _LONGEST_INSTRUCTION:
            self._open[-1].instruction += part.instruction
        return part.step


def _joined(items: list[Item], kind: Kind) -> Code:
    codes = [item for item in items if isinstance(item, Code)]
    steps = [code.step for code in codes if isinstance(code, FieldPart)]
    has_half_a_pair = sum((x.kind == "open") - (x.kind == "close") for x in codes) != 0
    began_earlier = kind != "close" and not isinstance(items[0], FieldPart)
    if has_half_a_pair or began_earlier:
        kind = "break"
    elif kind == "value" and "separate" not in steps:  # It shows nothing, like an index's entry.
        kind = "mark"
    parts = [x for item in items for x in ([item.raw] if isinstance(item, Run) else item.parts)]
    return Code(kind, parts, "a" if kind in ("open", "close") else "")
