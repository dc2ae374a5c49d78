"""What reading and checking a corpus needs to know about its task."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from seq2rnn.config.schema import Part
from seq2rnn.files.corpora.parts import Languages
from seq2rnn.text.segment import Pair


@dataclass(frozen=True)
class CorpusKind:
    task: str
    """The task's name in a config."""
    examples: str
    """What its examples are called in messages, in the plural."""
    sides: tuple[str, ...]
    """What the sides of an example are called. Running text has only one."""
    read: Callable[[Part, Languages], Iterator[Pair]]
    parallel: bool = False
    """Whether the target is a translation of the source."""
    running_text: bool = False
    """Whether the examples are the lines of one text, whose order and spacing matter."""
    split_labels: Callable[[str], list[str]] | None = None
    """Gives the labels in a target, if targets are labels."""
