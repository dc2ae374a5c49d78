"""The one clean-up that all text gets before it is tokenized.

The patterns are spelled with literal characters so that Python and TensorFlow's RE2, which
repeats the clean-up inside an export, read them alike.
"""

import re
import unicodedata
from typing import NamedTuple

# Control characters, line breaks, a stray byte-order mark and SentencePiece's own mark for a space.
BREAKS = "[\x00-\x20\x7f-\x9f\u2028\u2029\u2581\ufeff]+"
# The same, less the space, the tab and the line feed, which running text keeps.
UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u2581\ufeff]"
# No-break and wide spaces belong to a language's typography, so they go only at the ends.
_SPACES = " \xa0\u1680" + "".join(map(chr, range(0x2000, 0x200B))) + "\u202f\u205f\u3000"
MARGINS = f"^[{_SPACES}]+|[{_SPACES}]+$"
# What SentencePiece writes for bytes that make up no character.
BROKEN = "\ufffd"

_BREAKS_OR_SURROGATES = re.compile(BREAKS.replace("]", "\ud800-\udfff]"))


class Pair(NamedTuple):
    """An example of any task. The target may be a label, tags, or for running text nothing."""

    source: str
    target: str


def clean(text: str) -> str:
    """Composes accents (NFC), turns each run of breaks into one space and trims the ends."""
    return _BREAKS_OR_SURROGATES.sub(" ", unicodedata.normalize("NFC", text)).strip(_SPACES)


def words(cleaned: str) -> list[str]:
    """What a tagger tags. Only a plain space parts two."""
    return cleaned.split(" ") if cleaned else []
