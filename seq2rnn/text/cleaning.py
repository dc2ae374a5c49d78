"""The one clean-up that all text gets before it is tokenized.

The patterns are spelled with literal characters so that Python and TensorFlow's RE2, which
repeats the clean-up inside an export, read them alike.
"""

import re
import unicodedata

# Control characters, line breaks, a stray byte-order mark and SentencePiece's own mark for a space.
BREAKS = "[\x00-\x20\x7f-\x9f\u2028\u2029\u2581\ufeff]+"
# The same without the space, the tab and the line feed, which running text keeps.
UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u2581\ufeff]"
# No-break and wide spaces belong to a language's typography, so they go only at the ends.
_SPACES = " \xa0\u1680" + "".join(map(chr, range(0x2000, 0x200B))) + "\u202f\u205f\u3000"
MARGINS = f"^[{_SPACES}]+|[{_SPACES}]+$"
# What SentencePiece writes for bytes that make up no character.
BROKEN = "\ufffd"

_BREAKS_OR_SURROGATES = re.compile(BREAKS.replace("]", "\ud800-\udfff]"))
_UNPRINTABLE_OR_SURROGATE = re.compile(UNPRINTABLE.replace("]", "\ud800-\udfff]"))


def clean(text: str) -> str:
    """Composes accents (NFC), turns each run of breaks into one space and trims the ends."""
    return _BREAKS_OR_SURROGATES.sub(" ", unicodedata.normalize("NFC", text)).strip(_SPACES)


def clean_running_text(text: str) -> str:
    """Composes accents (NFC) and makes line ends plain. Other controls but tabs become spaces."""
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n")
    return _UNPRINTABLE_OR_SURROGATE.sub(" ", text)


def words(cleaned: str) -> list[str]:
    """The words that a tagger tags. Only a plain space separates two words."""
    return cleaned.split(" ") if cleaned else []
