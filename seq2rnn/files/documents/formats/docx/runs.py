"""Word's runs. Those of a paragraph are joined into sentences, and made anew for a translation."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import regex

from seq2rnn.files.documents.formats import xml
from seq2rnn.files.documents.units import Code, Content, Inline, Kind, render

# Runs that differ only in these look the same.
_UNSEEN = re.compile(
    r'<[\w:]*?\b(?:lang|noProof|rtl|rFonts [\w:]*hint="\w+"(?=/))(?: [^<>]*)?/>|</?[\w:]*rPr/?>'
)
_RAISED_OR_LOWERED = re.compile(r'"su(?:per|b)script"|position [\w:]*val="-?[1-9]')
_INITIAL = regex.compile(r"\W*+\X")

_LEFT, _RIGHT = r"\p{Bidi_Class=L}", r"\p{Bidi_Class=R}\p{Bidi_Class=AL}"
_LEFT_TO_RIGHT = regex.compile(rf"([{_LEFT}](?:[^{_RIGHT}]*[{_LEFT}])?\p{{M}}*)")
_RIGHT_TO_LEFT = regex.compile(rf"([{_RIGHT}](?:[^{_LEFT}]*[{_RIGHT}])?\p{{M}}*)")
_FOLLOWERS = {
    "rtl": "cs em lang eastAsianLayout specVanish oMath rPrChange",
    "bidi": "adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap "
    "jc textDirection textAlignment textboxTightWrap outlineLvl divId cnfStyle rPr sectPr "
    "pPrChange",
}
"""The properties that the schema puts after a run's direction, and after a paragraph's."""


class Run(NamedTuple):
    text: str
    properties: str
    raw: str
    """The file's XML for a run with only this text."""

    @property
    def look(self) -> str:
        return _UNSEEN.sub("", self.properties)


Item: TypeAlias = Run | Code


class Properties(Code):
    """Those of a paragraph. They may be empty."""

    def __init__(self, raw: str) -> None:
        super().__init__("break", [raw])


class _Style(Code):
    """Opens or closes text that does not look like most of its paragraph. It is not written."""

    def __init__(self, kind: Kind, properties: str) -> None:
        is_index = _RAISED_OR_LOWERED.search(properties)
        super().__init__(kind, (), "sup" if is_index else "g")
        self.properties = properties


def usual_run(items: list[Item]) -> Run:
    """A run with the look that most of the text has. Text in links counts only if all is."""
    sizes, depth = Counter[str](), 0
    runs: dict[str, Run] = {}
    for item in items:
        if isinstance(item, Run):
            runs.setdefault(item.look, item)
            sizes[item.look] += len(item.text.strip()) * (1 if depth else 1000)
        elif item.name == "a":
            depth += 1 if item.kind == "open" else -1
    return runs[sizes.most_common(1)[0][0]]


def with_styles(items: list[Item], usual: str) -> Iterator[Inline]:
    """Runs in a row that look alike are one text. The items end with a break."""
    look = usual
    style = _Style("open", "")
    for item in items:
        if isinstance(item, Run):
            new = item.look
        elif item.kind == "mark":
            new = look
        else:
            new = usual
        if new != look:
            if look != usual:
                yield _Style("close", style.properties)
            if isinstance(item, Run) and new != usual:
                yield (style := _Style("open", item.properties))
            look = new
        yield item.text if isinstance(item, Run) else item


@dataclass
class Writer:
    """Writes translated paragraphs, in the direction of their new language."""

    prefix: str
    was_right_to_left: bool = False
    is_right_to_left: bool = False

    def paragraph(self, usual: str, content: Content) -> str:
        """`usual` are the properties of text that has no style of its own."""
        parts: list[str] = []
        properties = [usual]
        for piece in content:
            if isinstance(piece, str):
                parts += self._runs(piece, properties[-1])
            elif isinstance(piece, Properties) and self.is_right_to_left != self.was_right_to_left:
                raw = render(piece.parts)
                parts.append(self._switched(raw, "pPr", "bidi", self.is_right_to_left))
            elif not isinstance(piece, _Style):
                parts.append(render(piece.parts))
            elif piece.kind == "open":
                properties.append(piece.properties)
            else:
                properties.pop()
        return "".join(parts)

    def with_drop_cap(self, frame: list[Item], usual: str, content: Content) -> str:
        """Writes two paragraphs. The first letter takes the place of the text in `frame`."""
        initial, rest = "", list(content)
        for place, piece in enumerate(rest):
            if isinstance(piece, str) and (match := _INITIAL.match(piece)):
                initial, rest[place] = match[0], piece[match.end() :]
                break
        large = next(item for item in frame if isinstance(item, Run))
        pieces = [x if isinstance(x, Code) else initial if x is large else "" for x in frame]
        return self.paragraph(large.properties, pieces) + self.paragraph(usual, rest)

    def _runs(self, text: str, properties: str) -> Iterator[str]:
        """A run has one direction, so words that go against the language's get their own."""
        w = self.prefix
        if self.is_right_to_left:  # Such scripts have their own bold, italics and size.
            without_twin = rf"<{w}(b|i|sz)\b([^<>]*/>)(?!\s*<{w}\1Cs)"
            properties = re.sub(without_twin, rf"\g<0><{w}\1Cs\2", properties)
        against = _LEFT_TO_RIGHT if self.is_right_to_left else _RIGHT_TO_LEFT
        for number, stretch in enumerate(against.split(text)):
            if self.is_right_to_left != bool(number % 2):
                directed = self._switched(properties, "rPr", "rtl", True)
            else:
                directed = re.sub(rf"<{w}rtl\b[^<>]*/>", "", properties)
            if stretch:
                escaped = xml.escape(stretch)
                yield f'<{w}r>{directed}<{w}t xml:space="preserve">{escaped}</{w}t></{w}r>'

    def _switched(self, properties: str, parent: str, name: str, is_on: bool) -> str:
        """The properties with a switch set, at the place that the schema gives it."""
        w = self.prefix
        if properties.count("<") < 2:
            properties = f"<{w}{parent}></{w}{parent}>"
        followers = "|".join(_FOLLOWERS[name].split())
        place = rf"<{w}{name}\b[^<>]*/>|(?=<{w}(?:{followers})\b|</{w}{parent}>)"
        switch = f"<{w}{name}/>" if is_on else f'<{w}{name} {w}val="0"/>'
        return re.sub(place, switch, properties, count=1)
