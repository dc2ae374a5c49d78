"""TMX translation memories."""

from collections.abc import Iterator
from typing import Any

from seq2rnn.formats.keyed import keyed_pairs
from seq2rnn.formats.sides import Sides
from seq2rnn.formats.xml import XmlFormat, language_of, read_entries, text_of
from seq2rnn.io.files import File
from seq2rnn.text.segment import Pair

_TMX = XmlFormat("TMX", roots=("tmx",), entries=("tu",))
# These hold the original document's markup, such as `<b>`. Others, like <hi>, hold text.
_CODES = {"bpt", "ept", "it", "ph", "ut"}


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    units = read_entries(file, encoding, _TMX)
    return keyed_pairs(file.name, ((x.sourceline, _segments(file.name, x)) for x in units), sides)


def _segments(name: str, unit: Any) -> dict[str, object]:
    """The unit's text by language tag. Of two variants with one tag, the first counts."""
    segments: dict[str, object] = {}
    for segment in unit.iterfind("{*}tuv/{*}seg"):
        segments.setdefault(language_of(segment.getparent()), text_of(name, segment, _CODES))
    return segments
