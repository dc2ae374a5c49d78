"""Sets aside the sign that marks a menu item's access key, as in E&xit or _Open."""

import regex

from seq2rnn.text.lazy import lazy
from seq2rnn.text.segment import Edit, Segment

# R&D and snake_case have none.
_MNEMONIC = lazy(
    regex.compile, r"(?:(?<!\S)&(?=\p{L}{2})|(?<=\p{L})&(?=\p{Ll})|(?<!\S)_(?=\p{Lu}\p{Ll}))\p{L}"
)
_CASED_LETTER = lazy(regex.compile, r"[\p{Lu}\p{Ll}]")


def find(text: str) -> regex.Match[str] | None:
    """The sign and its letter."""
    if text.count("&") != 1 and text.count("_") != 1:
        return None
    match = _MNEMONIC.search(text)
    return match if match and text.count(match[0][0]) == 1 else None


def set_aside(segment: Segment) -> Segment:
    if not (match := find(segment.text)):
        return segment
    return segment._replace(mnemonic=match[0]).edited([Edit(match.start(), match.start() + 1, "")])


def restore(output: Segment, source: Segment) -> Segment:
    """The sign goes before the same letter, or else the first. Japanese writes (&X) at the end."""
    if not source.mnemonic or find(output.text):
        return output
    sign, key, text = source.mnemonic[0], source.mnemonic[1], output.text
    letters = list(_CASED_LETTER.finditer(text))
    if not letters:
        end = len(text.rstrip(".…:："))
        return output.edited([Edit(end, end, f"({sign}{key.upper()})")])
    start = next((x for x in letters if x[0].lower() == key.lower()), letters[0]).start()
    return output.edited([Edit(start, start, sign)])
