"""Reads the paragraphs of a story: a part of a document, such as its body or a header."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import accumulate, zip_longest

from seq2rnn.files.documents.formats.docx import runs
from seq2rnn.files.documents.formats.docx.fields import FieldPart, Fields, shows_prose
from seq2rnn.files.documents.formats.docx.runs import Item, Properties, Run, Writer
from seq2rnn.files.documents.formats.xml import Element
from seq2rnn.files.documents.units import Code, Kind, Part, Unit, render, skip
from seq2rnn.text.scripts import has_letters

_NAMESPACES = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
)
_CONTAINERS = ("hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "dir", "bdo")
_STALE = ("proofErr", "lastRenderedPageBreak", "softHyphen")
"""These belong to the source's words, and Word makes them again."""
_BREAKS = ("br", "cr", "tab", "ptab", "oMathPara", "footnoteRef", "endnoteRef")
_VALUES = ("fldSimple", "oMath", "sym", "object", "pgNum", "ruby", "sdt", "t")
_FILLED_BY_WORD = ("dataBinding", "date", "citation", "dropDownList", "checkbox")
_RANGE = re.compile(r"(bookmark|commentRange|perm|move\w+Range)(Start|End)")
_CODE_STYLE = re.compile(r"VerbatimChar|HTMLCode|SourceText|\w+Tok")
_LISTING_STYLE = re.compile(r"(?:Source)?Code(?:Block)?|\w*Preformatted\w*")
_INSIDE_WORD = re.compile(r"(?<=\w)\w")


class _Edge(Code):
    """The start or the end of an element that holds runs, such as a link."""

    def __init__(self, kind: Kind, raw: str, element: Element) -> None:
        super().__init__(kind, [raw], "ins" if element.name == "ins" else "a")
        self.element = element


class Story:
    """Its `parts` make up its XML, and `skipped` are the paragraphs that may not be prose.

    Args:
        hiding_styles: the ids of the styles whose text is hidden.
    """

    def __init__(self, root: Element, hiding_styles: Collection[str]) -> None:
        self.writer, self.hiding_styles = Writer(root.prefix), hiding_styles
        self.skipped: list[Unit] = []
        self._fields = Fields()
        self._read: dict[Element, list[Part]] = {}
        self.parts = self._parts(root, 0, len(root.source))

    def _parts(self, element: Element, start: int, end: int) -> list[Part]:
        """A range of the file, with units for the paragraphs that the element has in it."""
        parts: list[Part] = []
        for drop_cap, block in _blocks(element):
            if block not in self._read:
                self._read[block] = self._block(block, drop_cap)
            parts += [element.source[start : (drop_cap or block).start], *self._read[block]]
            start = block.end
        return [*parts, element.source[start:end]]

    def _whole(self, element: Element) -> list[Part]:
        return self._parts(element, element.start, element.end)

    def _block(self, block: Element, drop_cap: Element | None) -> list[Part]:
        if block.name == "sdt":
            self._skip(block)
            return [block.raw]
        starts_in_field = self._fields.is_inside
        frame = self._paragraph(drop_cap) if drop_cap else []
        items = self._paragraph(block)
        before = block.source[(drop_cap or block).start : block.start]
        is_listing = _LISTING_STYLE.fullmatch(_value(block, "pPr", "pStyle"))
        if is_listing or not any(isinstance(x, Run) and has_letters(x.text) for x in items):
            if is_listing or starts_in_field or self._fields.is_inside:
                self._skip(block)
            return [before, *self._whole(block)]
        usual = runs.usual_run(items)
        write = partial(self.writer.paragraph, usual.properties)
        if drop_cap and (large := [item for item in frame if isinstance(item, Run)]):
            place, first = next((n, x) for n, x in enumerate(items) if isinstance(x, Run))
            items.insert(place, first._replace(text="".join(run.text for run in large)))
            frame.append(Code("break", [block.source[drop_cap.end : block.start]]))
            write = partial(self.writer.with_drop_cap, frame, usual.properties)
        else:
            items.insert(0, Code("break", [before]))
        content = list(runs.with_styles(items, usual.look))
        return [Unit(content, [before, *self._whole(block)], write)]

    def _skip(self, block: Element) -> None:
        if has_letters(text := _text(block)):
            self.skipped.append(skip(text))

    def _paragraph(self, paragraph: Element) -> list[Item]:
        properties = paragraph.find("pPr")
        items = [Properties(properties.raw if properties else ""), *self._items(paragraph)]
        items = _with_whole_words_inserted(list(self._fields.join(items)))
        return [Code("break", [paragraph.start_tag]), *items, Code("break", [paragraph.end_tag])]

    def _items(self, parent: Element) -> Iterator[Item]:
        children = [x for x in parent.elements() if x.name not in _STALE and not _is_properties(x)]
        ranges = _ranges(children)
        for child in children:
            if child.namespace == parent.namespace and child.name == "r":
                yield from self._run(child)
            elif inside := _inside(child):
                ends = [x.end for x in inside.elements() if _is_properties(x)]
                start = max(ends, default=inside.inner_start)
                yield _Edge("open", child.source[child.start : start], child)
                yield from self._items(inside)
                yield _Edge("close", child.source[inside.inner_end : child.end], child)
            else:
                yield ranges.get(child) or Code(_kind(child), self._whole(child))

    def _run(self, run: Element) -> Iterator[Item]:
        """Each thing in a run that is not text gets a run of its own."""
        properties = found.raw if (found := run.find("rPr")) else ""
        style = _value(run, "rPr", "rStyle")
        is_hidden = _hides(run, by_default=style in self.hiding_styles)
        for child in (x for x in run.elements() if x.name not in ("rPr", *_STALE)):
            parts = [run.start_tag, properties, *self._whole(child), run.end_tag]
            if child.name in ("fldChar", "instrText"):
                step = child.attributes.get(f"{child.prefix}fldCharType", "")
                yield FieldPart(parts, step, child.text)
            elif is_hidden:
                yield Code("mark", parts)
            elif child.name in ("t", "noBreakHyphen") and not _CODE_STYLE.fullmatch(style):
                text = child.text if child.name == "t" else "\u2011"
                yield Run(text, properties, render(parts))
            else:
                yield Code(_kind(child), parts)


def find_hiding_styles(styles: Element) -> set[str]:
    """The ids of the styles that hide their text, or that are based on one which does."""
    heirs: dict[str, list[Element]] = {}
    for style in styles.elements("style"):
        heirs.setdefault(_value(style, "basedOn"), []).append(style)
    hiding = [style for style in styles.elements("style") if _hides(style, by_default=False)]
    ids = set()
    for style in hiding:  # The list grows meanwhile.
        ids.add(id_ := style.attributes.get(f"{style.prefix}styleId", "?"))
        hiding += [heir for heir in heirs.pop(id_, []) if _hides(heir, by_default=True)]
    return ids


def _hides(element: Element, by_default: bool) -> bool:
    """Whether a run or a style makes its text hidden."""
    if not _descendant(element, "rPr", "vanish"):
        return by_default
    return _value(element, "rPr", "vanish") not in ("0", "false", "off")


def _descendant(element: Element, *path: str) -> Element | None:
    child = element.find(path[0])
    return _descendant(child, *path[1:]) if child and path[1:] else child


def _value(element: Element, *path: str, attribute: str = "val") -> str:
    found = _descendant(element, *path)
    return found.attributes.get(f"{found.prefix}{attribute}", "") if found else ""


def _text(element: Element) -> str:
    return element.text if element.name == "t" else "".join(map(_text, element.elements()))


def _is_properties(element: Element) -> bool:
    return element.name.endswith("Pr")


def _blocks(element: Element) -> Iterator[tuple[Element | None, Element]]:
    """The outermost paragraphs, each after its drop cap, and the controls that Word fills.

    A drop cap is a paragraph of its own, and a text box puts paragraphs inside a paragraph.
    """
    children, drop_cap = list(element.elements()), None
    for child, following in zip_longest(children, children[1:]):
        if child.name == "p" and child.namespace in _NAMESPACES:
            is_large = _value(child, "pPr", "framePr", attribute="dropCap") in ("drop", "margin")
            if is_large and not drop_cap and following and following.name == "p":
                drop_cap = child
            else:
                yield drop_cap, child
                drop_cap = None
        elif child.name == "sdt" and _is_filled_by_word(child):
            yield None, child
        elif child.name not in ("del", "moveFrom"):
            yield from _blocks(child)


def _inside(element: Element) -> Element | None:
    """What holds the runs of a link, a control or the like, if their text is the author's."""
    instruction = element.attributes.get(f"{element.prefix}instr", "")
    if element.name not in _CONTAINERS and not shows_prose(instruction):
        return None
    inside = element.find("sdtContent") if element.name == "sdt" else element
    return inside if inside and inside.end_tag and not _is_filled_by_word(element) else None


def _is_filled_by_word(control: Element) -> bool:
    properties = control.find("sdtPr")
    return bool(properties and any(x.name in _FILLED_BY_WORD for x in properties.elements()))


def _kind(element: Element) -> Kind:
    if element.name in _BREAKS:
        return "break"
    return "value" if element.name in _VALUES else "mark"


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


def _with_whole_words_inserted(items: list[Item]) -> list[Item]:
    """Accepts a tracked insertion of part of a word. Rejecting it would delete the whole word."""
    texts = [x.text if isinstance(x, Run) else " " * (x.kind in ("value", "break")) for x in items]
    text = "".join(texts)
    edges = {
        item: offset
        for item, offset in zip(items, accumulate(map(len, texts)), strict=True)
        if isinstance(item, _Edge) and item.name == "ins"
    }
    inside_words = {x.element for x, n in edges.items() if _INSIDE_WORD.match(text, n)}
    counts = Counter(edge.element for edge in edges)  # A field's code may hold the other edge.
    accepted = {element for element in inside_words if counts[element] == 2}
    return [x for x in items if not (isinstance(x, _Edge) and x.element in accepted)]
