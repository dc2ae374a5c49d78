"""TMX translation memories."""

from collections.abc import Iterator
from typing import Any

from seq2rnn.files.corpora.keyed import keyed_pairs
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.xml import XmlFormat, language_of, read_entries, tag_of, text_of
from seq2rnn.files.opening import File
from seq2rnn.files.syntax.inline_codes import paired, separate_words, stand_alone
from seq2rnn.text.segment import Pair

_TMX = XmlFormat("TMX", roots=("tmx",), entries=("tu",))
_PAIRED_CODES = {"bpt", "ept", "it"}
"""They hold the original document's markup, such as `<b>`. Others, like <hi>, hold text."""


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    units = read_entries(file, encoding, _TMX)
    return keyed_pairs(file.name, ((x.sourceline, _segments(file.name, x)) for x in units), sides)


def _segments(name: str, unit: Any) -> dict[str, object]:
    """The unit's text by language tag. Of two variants with one tag, the first counts."""
    segments: dict[str, object] = {}
    for segment in unit.iterfind("{*}tuv/{*}seg"):
        text = separate_words(text_of(name, segment, _spell))
        segments.setdefault(language_of(segment.getparent()), text)
    return segments


def _spell(element: Any) -> str | None:
    if tag_of(element) in ("ph", "ut"):
        return stand_alone(element.text or "", element.get("type", ""))
    return paired(element.text or "") if tag_of(element) in _PAIRED_CODES else None
