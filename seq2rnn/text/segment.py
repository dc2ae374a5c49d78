"""The values that text travels in."""

from collections.abc import Sequence
from typing import NamedTuple


class Pair(NamedTuple):
    """An example of any task. The target may be a label, tags, or for running text nothing."""

    source: str
    target: str


class Segment(NamedTuple):
    """A piece of text on its way through the stages.

    On the way in, each stage changes `text` and notes what it took out. The model's output then
    takes the place of `text`, and on the way out each stage's inverse puts its part back.
    """

    text: str
    spans: tuple[str, ...] = ()
    """What the slots in the text stand for."""
    ids: Sequence[int] = ()
    """The text's pieces, without the end of sentence."""
