"""Records beside a new target which entry of the memory it came from."""

import html
from collections.abc import Iterator, Mapping
from itertools import count

from seq2rnn.files.documents.formats import xml
from seq2rnn.files.documents.formats.xml import Element
from seq2rnn.text.segment import Edit
from seq2rnn.text.stages.memory import MemoryMatch

_MODULE = "urn:oasis:names:tc:xliff:matches:2.0"


def as_alternative(unit: Element, source: Element, match: MemoryMatch) -> Edit:
    """Version 1.2 has `<alt-trans>`, after the unit's target. The source may be a `<mrk>`."""
    name, end = f"{unit.prefix}alt-trans", (unit.find("target") or source).end
    values = {"match-quality": f"{match.similarity:.0%}", "origin": "memory"}
    if source.name == "mrk":
        values["mid"] = html.escape(source.attributes.get("mid", ""))
    tag = xml.with_attributes(f"<{name}>", values)
    return Edit(end, end, f"{tag}{_both_sides(unit, match)}</{name}>")


def as_candidates(
    parent: Element, matches: Mapping[Element, MemoryMatch], ids: dict[Element, str]
) -> Iterator[Edit]:
    """Version 2 lists them at the start of a unit. `ids` gets one for a segment without."""
    for child in parent.elements("file", "group", "unit"):
        yield from as_candidates(child, matches, ids)
    free_ids = (x for n in count(1) if (x := f"match{n}") not in parent.raw)
    entries = ""
    for segment in (x for x in parent.elements("segment") if x in matches):
        name = segment.attributes.get("id") or ids.setdefault(segment, next(free_ids))
        values = {
            "ref": f"#{html.escape(name)}",
            "similarity": f"{100 * matches[segment].similarity:.1f}",
        }
        tag = xml.with_attributes(f'<mtc:match xmlns:mtc="{_MODULE}" type="tm">', values)
        entries += f"{tag}{_both_sides(segment, matches[segment])}</mtc:match>"
    if not entries:
        return
    if listed := next((x for x in parent.elements() if x.namespace == _MODULE), None):
        yield Edit(listed.inner_end, listed.inner_end, entries)
    else:
        text = f'<mtc:matches xmlns:mtc="{_MODULE}">{entries}</mtc:matches>'
        yield Edit(parent.inner_start, parent.inner_start, text)


def _both_sides(beside: Element, match: MemoryMatch) -> str:
    sides = {f"{beside.prefix}source": match.source, f"{beside.prefix}target": match.target}
    return "".join(f"<{name}>{xml.escape(text)}</{name}>" for name, text in sides.items())
