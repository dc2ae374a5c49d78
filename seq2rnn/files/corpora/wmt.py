"""WMT's test sets: the XML that holds all sides, and the older SGML with a file for each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from xml.sax.saxutils import unescape

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.keyed import Record, keyed_pairs
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.xml import XmlFormat, read_entries, tag_of, text_of
from seq2rnn.files.loaded import LoadedFile, Text
from seq2rnn.files.opening import File
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.segment import Pair

MAX_MEGABYTES = 100
SGML_ENDINGS = (".sgm", ".sgml")

Segments = dict[tuple[str, str], str]
"""Texts by their document's id and their segment's id."""

_XML = XmlFormat("a WMT test set", roots=("dataset",), entries=("doc",))
# The SGML leaves `&` and `<` as they are, so no parser of XML or HTML reads it.
_SGML_TAG = re.compile(r"<(doc|seg)\b([^<>]*+)>|</seg\s*+>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w{1,20})\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S+))""")


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    """Each source with its first reference."""
    return keyed_pairs(file.name, _records(file, encoding), sides)


def read_xml(file: File, encoding: str | None) -> dict[tuple[str, str], Segments]:
    """The sources and each translator's references, by the language and the translator."""
    versions: dict[tuple[str, str], Segments] = defaultdict(dict)
    for number, document in enumerate(read_entries(file, encoding, _XML)):
        for side in document.iterchildren("{*}src", "{*}ref"):
            author = "" if tag_of(side) == "src" else side.get("translator", "A")
            for segment in side.iter("{*}seg"):
                key = document.get("id", str(number)), segment.get("id", "")
                versions[side.get("lang", ""), author][key] = text_of(file.name, segment)
    return versions


def read_sgml(file: File, encoding: str | None) -> list[Segments]:
    """The one text of a source file, or each translator's in a file of references."""
    text = Text(LoadedFile.read(file, encoding, MAX_MEGABYTES)).text
    versions: dict[str, Segments] = defaultdict(dict)
    document: dict[str, str] = {}
    for tag, following in pairwise([*_SGML_TAG.finditer(text), None]):
        assert tag
        found = _ATTRIBUTE.findall(tag[2] or "")
        attributes = {name.lower(): "".join(values) for name, *values in found}
        if (tag[1] or "").lower() == "doc":
            document = attributes
        elif tag[1]:
            segments = versions[document.get("sysid", "")]
            key = document.get("docid", ""), attributes.get("id", str(len(segments)))
            if not following or following[1] or key in segments:
                raise UserError(f"{file.name}: {_describe(key)} is not closed, or is there twice.")
            content = text[tag.end() : following.start()]
            segments[key] = " ".join(unescape(content, {"&quot;": '"', "&apos;": "'"}).split())
    if not versions:
        raise UserError(f"{file.name} has no <seg>, so it is not a test set in WMT's SGML.")
    return list(versions.values())


def align(name: str, sources: Segments, references: Sequence[Segments]) -> list[list[str]]:
    """The lines of each, in the sources' order. A reference is blank where it has a gap."""
    if unmatched := sources.keys() ^ set().union(*references):
        segment = _describe(min(unmatched))
        raise UserError(f"{name}: only one side has {segment}. Give files of one test set.")
    return [[version.get(key, "") for key in sources] for version in (sources, *references)]


def _describe(key: tuple[str, str]) -> str:
    return f"segment {excerpt(key[1])} of the document {excerpt(key[0])}"


def _records(file: File, encoding: str | None) -> Iterator[Record]:
    for document in read_entries(file, encoding, _XML):
        records: dict[str, Record] = {}
        for side in document.iterchildren("{*}src", "{*}ref"):
            for segment in side.iter("{*}seg"):
                _, texts = records.setdefault(segment.get("id", ""), (segment.sourceline, {}))
                texts.setdefault(side.get("lang", ""), text_of(file.name, segment))
        yield from records.values()
