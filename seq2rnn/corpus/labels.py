"""The labels in a target: one for a classifier's text, and one for each of a tagger's words."""

from collections import Counter
from collections.abc import Iterable

from seq2rnn.config.schema import TaskName
from seq2rnn.errors import UserError
from seq2rnn.messages.quoting import listing
from seq2rnn.text.cleaning import Pair, words

MOST_LABELS = 10_000


def labels_in(target: str, task: TaskName) -> list[str]:
    return words(target) if task == "tag" or not target else [target]


def count_labels(pairs: Iterable[Pair], task: TaskName) -> Counter[str]:
    return Counter(label for pair in pairs for label in labels_in(pair.target, task))


def label_set(labels: list[str], known: list[str] | None) -> list[str]:
    """What a model chooses from. One that goes on from another has that one's `known` labels."""
    if known is not None:
        if new := sorted(set(labels) - set(known)):
            raise UserError(
                f"`data.train` has labels that the model of `training.init_from` lacks: "
                f"{listing(new)}. It has {listing(known)}. Use those, or train from nothing."
            )
        return known
    if not 2 <= len(labels) <= MOST_LABELS:
        raise UserError(
            f"A model chooses from 2 to {MOST_LABELS:,} labels, but `data.train` has "
            f"{len(labels):,}: {listing(labels)}. Check `columns`."
        )
    return labels
