"""What an inline code of TMX or XLIFF leaves in the text of a pair."""

import re

from seq2rnn.text.patterns import CODE, MARKUP

SEPARATOR = "\0"
"""It stands for a code that may be all that parts two words. XML itself cannot hold it."""

_CODE, _MARKUP = re.compile(CODE, re.ASCII), re.compile(MARKUP, re.ASCII)
_BREAK = re.compile(
    r"</?(?:\w+:)?(?:br|tab|p|li|td)\b.*|\\(?:[nrt]|line|tab|par)\b.*|\s+", re.I | re.S
)
_BREAK_TYPES = ("lb", "pb", "cb", "x-lb", "x-br", "x-tab", "xlf:lb", "xlf:pb")


def stand_alone(content: str, type_: str) -> str:
    """A placeholder stays, a line break becomes a space, and other markup only parts words."""
    if type_.lower() in _BREAK_TYPES or _BREAK.fullmatch(content):
        return " "
    content = content.strip()
    return content if _CODE.fullmatch(content) and not _MARKUP.fullmatch(content) else SEPARATOR


def paired(content: str) -> str:
    """The start or the end of formatting leaves nothing, but that of a block parts words."""
    return SEPARATOR if _BREAK.fullmatch(content) else ""


def separate_words(text: str) -> str:
    return re.sub(f"(?<=[\\w.!?,;:]){SEPARATOR}++(?=\\w)", " ", text).replace(SEPARATOR, "")
