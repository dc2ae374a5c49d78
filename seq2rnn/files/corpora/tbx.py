"""TBX term bases, in versions 2 and 3. Every synonym in the source gets the preferred target."""

from collections.abc import Iterator
from typing import Any

from seq2rnn.files.corpora.keyed import keyed_pairs
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.xml import XmlFormat, language_of, read_entries, text_of
from seq2rnn.files.opening import File
from seq2rnn.text.segment import Pair

_TBX = XmlFormat("TBX", roots=("martif", "tbx"), entries=("termEntry", "conceptEntry"))
_SEPARATOR = "\0"  # XML cannot hold it.
_PREFERRED, _ALLOWED, _FORBIDDEN = range(3)


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    entries = read_entries(file, encoding, _TBX)
    records = ((entry.sourceline, _terms(file.name, entry)) for entry in entries)
    for sources, targets in keyed_pairs(file.name, records, sides):
        for source in filter(None, sources.split(_SEPARATOR)):
            yield Pair(source, targets.partition(_SEPARATOR)[0])


def _terms(name: str, entry: Any) -> dict[str, object]:
    """Each language's terms, joined. The first is the one to write, and is empty if none may be."""
    terms: dict[str, object] = {}
    for section in entry.iterchildren("{*}langSet", "{*}langSec"):
        ranked = sorted(section.iter("{*}term"), key=_rank)
        in_order = [text_of(name, term) for term in ranked]
        if ranked and _rank(ranked[0]) == _FORBIDDEN:
            in_order.insert(0, "")
        terms.setdefault(language_of(section), _SEPARATOR.join(in_order))
    return terms


def _rank(term: Any) -> int:
    notes = term.itersiblings("{*}termNote", "{*}administrativeStatus")
    status = " ".join(note.text or "" for note in notes).lower()
    if any(word in status for word in ("deprecated", "superseded", "notrecommended", "forbidden")):
        return _FORBIDDEN
    return _PREFERRED if "preferred" in status else _ALLOWED
