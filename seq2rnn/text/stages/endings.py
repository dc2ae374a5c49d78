"""Removes the full stop that a model of whole sentences gives to a heading or a button."""

from itertools import islice

import regex

from seq2rnn.text.coded import CodedText
from seq2rnn.text.lazy import lazy
from seq2rnn.text.scripts import UNSPACED
from seq2rnn.text.segment import Edit, Segment
from seq2rnn.text.stages import spans

LONGEST_LABEL = 4
"""In words. A longer plain line is more likely a sentence whose writer left out the full stop."""

_WORD = lazy(regex.compile, rf"[{UNSPACED}]\p{{M}}*+|[^\W{UNSPACED}]++")
"""Unlike `words.WORD`, it counts a number too, which an export cannot tell from another span."""
_OPEN_ENDING = lazy(
    regex.compile, r"(?r)\w(?:(?P<mark>[:,]|\.\.\.|…)|[^\w\p{Terminal_Punctuation}…]*+)"
)
_FULL_STOP = lazy(regex.compile, r"(?r)\w[^\w\p{Terminal_Punctuation}…]*\.")


def end_like_source(output: Segment, source: Segment) -> Segment:
    """A label's translation ends as the label does: with no mark, or one such as a colon.

    A label is a short sentence or a part of one. In a document or an ICU message it may be long.
    """
    text = _readable(source)
    if not (ending := _OPEN_ENDING.match(text)):
        return output
    is_long = any(islice(_WORD.finditer(text), LONGEST_LABEL, None))
    if is_long and not (source.is_part or isinstance(source.original, CodedText)):
        return output
    if not (stop := _FULL_STOP.match(_readable(output))):
        return output
    mark = ending["mark"] or ""
    if mark == "..." and "…" in source.original:  # Folding has spelled it out.
        mark = "…"
    return output.edited([Edit(stop.end() - 1, stop.end(), mark)])


def _readable(segment: Segment) -> str:
    """The text with a space for each half of a pair of tags, and a letter for any other span."""
    edits = [Edit(n, n + 1, " " if spans.tag_name(x) else "x") for n, x in segment.gaps().items()]
    return segment.edited(edits).text.rstrip()
