"""Word's paragraphs. Their runs are joined into sentences, and made anew for the translation."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

from seq2rnn.files.documents.formats import xml
from seq2rnn.files.documents.formats.xml import Element
from seq2rnn.files.documents.units import Code, Content, Inline, Kind, Part, Unit, render
from seq2rnn.text.scripts import has_letters

_NAMESPACES = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
)
_CONTAINERS = (
    "hyperlink",
    "ins",
    "moveTo",
    "smartTag",
    "customXml",
    "sdt",
    "sdtContent",
    "dir",
    "bdo",
)
_STALE = ("proofErr", "lastRenderedPageBreak", "softHyphen")
"""These belong to the source's words, and Word makes them again."""
_BREAKS = ("br", "cr", "tab", "ptab", "instrText", "oMathPara", "footnoteRef", "endnoteRef")
_VALUES = ("fldSimple", "oMath", "sym", "object", "pgNum", "ruby")
_RANGE = re.compile(r"(bookmark|commentRange|perm|move\w+Range)(Start|End)")
# Runs that differ only in these look the same.
_UNSEEN = re.compile(r'<[\w:]*(?:lang|noProof|rFonts [\w:]*hint="\w+")\b[^<>]*/>|</?[\w:]*rPr/?>')
_RAISED_OR_LOWERED = re.compile(r'"su(?:per|b)script"|position [\w:]*val="-?[1-9]')
_CODE_STYLE = re.compile(r'rStyle [\w:]*val="(?:VerbatimChar|HTMLCode|SourceText|\w+Tok)"')


class _Run(NamedTuple):
    text: str
    properties: str

    @property
    def look(self) -> str:
        return _UNSEEN.sub("", self.properties)


class _Style(Code):
    """Opens or closes text that does not look like most of its paragraph. It is not written."""

    def __init__(self, kind: Kind, properties: str) -> None:
        is_index = _RAISED_OR_LOWERED.search(properties)
        super().__init__(kind, (), "sup" if is_index else "g")
        self.properties = properties


_Item: TypeAlias = _Run | Code


class Story:
    """One part of a document, such as its body or a header."""

    def __init__(self, root: Element) -> None:
        self._units: dict[Element, list[Part]] = {}
        self.parts = self._parts(root, 0, len(root.source))

    def _parts(self, element: Element, start: int, end: int) -> list[Part]:
        """A range of the file, with units for the paragraphs that the element has in it."""
        parts: list[Part] = []
        for paragraph in _paragraphs(element):
            if paragraph not in self._units:
                self._units[paragraph] = self._paragraph(paragraph)
            parts += [element.source[start : paragraph.start], *self._units[paragraph]]
            start = paragraph.end
        return [*parts, element.source[start:end]]

    def _whole(self, element: Element) -> list[Part]:
        return self._parts(element, element.start, element.end)

    def _paragraph(self, paragraph: Element) -> list[Part]:
        prefix = paragraph.prefix
        items = _with_fields(self._items(paragraph), prefix)
        if not any(isinstance(item, _Run) and has_letters(item.text) for item in items):
            return self._whole(paragraph)
        usual = _usual_run(items)
        items = [Code("break", [paragraph.start_tag]), *items, Code("break", [paragraph.end_tag])]
        write = partial(_write, prefix, usual.properties)
        return [Unit(list(_with_styles(items, usual.look)), self._whole(paragraph), write)]

    def _items(self, parent: Element) -> Iterator["_Item | tuple[Element, Code]"]:
        children = [child for child in parent.elements() if child.name not in _STALE]
        ranges = _ranges(children)
        for child in children:
            if child.namespace == parent.namespace and child.name == "r":
                yield from self._run(child)
            elif child.name in _CONTAINERS and child.end_tag and not _is_bound(child):
                properties = [x for x in child.elements() if x.name.endswith("Pr")]
                opening = child.source[
                    child.start : max([child.inner_start, *(x.end for x in properties)])
                ]
                yield Code("open", [opening], "a")
                yield from self._items(child)
                yield Code("close", [child.end_tag], "a")
            elif child.name == "pPr":
                yield Code("break", [child.raw])
            elif not (child.name.endswith("Pr") and parent.name in _CONTAINERS):
                yield ranges.get(child) or Code(_kind(child), self._whole(child))

    def _run(self, run: Element) -> Iterator["_Item | tuple[Element, Code]"]:
        """Each thing in a run that is not text gets a run of its own."""
        properties = found.raw if (found := run.find("rPr")) else ""
        for child in (x for x in run.elements() if x.name not in ("rPr", *_STALE)):
            if child.name == "t" and not _CODE_STYLE.search(properties):
                yield _Run(child.text, properties)
            elif child.name == "noBreakHyphen":
                yield _Run("\u2011", properties)
            else:
                code = Code(
                    _kind(child), [run.start_tag, properties, *self._whole(child), run.end_tag]
                )
                yield (child, code) if child.name in ("fldChar", "instrText") else code


def _paragraphs(element: Element) -> Iterator[Element]:
    """The outermost ones. A text box puts paragraphs inside a paragraph."""
    for child in element.elements():
        if child.name == "p" and child.namespace in _NAMESPACES:
            yield child
        elif child.name not in ("del", "moveFrom"):
            yield from _paragraphs(child)


def _kind(element: Element) -> Kind:
    if element.name in _BREAKS:
        return "break"
    return "value" if element.name in (*_VALUES, "t", "sdt") else "mark"


def _is_bound(element: Element) -> bool:
    """Whether it is a control that Word fills by itself, such as a date or a citation."""
    properties = element.find("sdtPr")
    return bool(properties and any(properties.elements("dataBinding", "date", "citation")))


def _ranges(children: list[Element]) -> dict[Element, Code]:
    """A bookmark or a comment's range is a pair, if it has both ends here and is not empty."""
    codes, starts = {}, {}
    for number, child in enumerate(children):
        if match := _RANGE.fullmatch(child.name):
            name = f"{match[1]} {child.attributes.get(f'{child.prefix}id')}"
            if match[2] == "Start":
                starts[name] = number
            elif (first := starts.pop(name, number)) < number - 1:
                codes[children[first]] = Code("open", [children[first].raw], name)
                codes[child] = Code("close", [child.raw], name)
    return codes


def _with_fields(found: Iterator["_Item | tuple[Element, Code]"], prefix: str) -> list[_Item]:
    """A field that Word computes, such as a page number, is one value. A link's text is text."""
    items: list[_Item] = []
    depth, start, separator, instruction = 0, 0, 0, ""
    for item in found:
        if isinstance(item, _Run | Code):
            items.append(item)
            continue
        element, code = item
        code.kind = "break"
        items.append(code)
        step = element.attributes.get(f"{prefix}fldCharType")
        depth += {"begin": 1, "end": -1}.get(step or "", 0)
        if step == "begin" and depth == 1:
            start, separator, instruction = len(items) - 1, 0, ""
        elif step == "separate" and depth == 1:
            separator = len(items)
        elif depth < 0:  # The field began in an earlier paragraph.
            depth = 0
        elif step == "end" and depth == 0:
            if separator and instruction.split()[:1] == ["HYPERLINK"]:
                items[start:separator] = [_joined("open", items[start:separator], prefix)]
                code.kind, code.name = "close", "a"
            else:
                items[start:] = [_joined("value" if separator else "mark", items[start:], prefix)]
        elif len(instruction) < 100:
            instruction += element.text
    return items


def _joined(kind: Kind, items: list[_Item], prefix: str) -> Code:
    spelled = (x.parts if isinstance(x, Code) else [_spell_run(x, prefix)] for x in items)
    name = "a" if kind == "open" else ""
    return Code(kind, [part for parts in spelled for part in parts], name)


def _usual_run(items: list[_Item]) -> _Run:
    """A run with the look that most of the text has. Text in links counts only if all is."""
    sizes, depth = Counter[str](), 0
    runs: dict[str, _Run] = {}
    for item in items:
        if isinstance(item, _Run):
            runs.setdefault(item.look, item)
            sizes[item.look] += len(item.text.strip()) * (1 if depth else 1000)
        elif item.name == "a":
            depth += 1 if item.kind == "open" else -1
    return runs[sizes.most_common(1)[0][0]]


def _with_styles(items: list[_Item], usual: str) -> Iterator[Inline]:
    """Runs in a row that look alike are one text. The items end with a break."""
    look = usual
    style = _Style("open", "")
    for item in items:
        if isinstance(item, _Run):
            new = item.look
        elif item.kind == "mark":
            new = look
        else:
            new = usual
        if new != look:
            if look != usual:
                yield _Style("close", style.properties)
            if isinstance(item, _Run) and new != usual:
                yield (style := _Style("open", item.properties))
            look = new
        yield item.text if isinstance(item, _Run) else item


def _write(prefix: str, usual: str, content: Content) -> str:
    parts, properties = [], [usual]
    for piece in content:
        if isinstance(piece, str):
            parts.append(_spell_run(_Run(piece, properties[-1]), prefix))
        elif not isinstance(piece, _Style):
            parts.append(render(piece.parts))
        elif piece.kind == "open":
            properties.append(piece.properties)
        else:
            properties.pop()
    return "".join(parts)


def _spell_run(run: _Run, prefix: str) -> str:
    text = f'<{prefix}t xml:space="preserve">{xml.escape(run.text)}</{prefix}t>'
    return f"<{prefix}r>{run.properties}{text}</{prefix}r>"
