"""The labels in a target: one for a classifier's text, and one for each of a tagger's words."""

from collections import Counter
from collections.abc import Callable, Iterable

from seq2rnn.errors import UserError
from seq2rnn.messages.quoting import listing
from seq2rnn.text.segment import Pair

MAX_LABELS = 10_000


def count_labels(pairs: Iterable[Pair], split_labels: Callable[[str], list[str]]) -> Counter[str]:
    return Counter(label for pair in pairs for label in split_labels(pair.target))


def label_set(labels: list[str], known: list[str] | None) -> list[str]:
    """The labels that a model chooses from. A fine-tuned model keeps its `known` ones."""
    if known is not None:
        if new := sorted(set(labels) - set(known)):
            raise UserError(
                f"`data.train` has labels that the model of `training.init_from` lacks: "
                f"{listing(new)}. It has {listing(known)}. Use those, or train from scratch."
            )
        return known
    if not 2 <= len(labels) <= MAX_LABELS:
        raise UserError(
            f"A model chooses from 2 to {MAX_LABELS:,} labels, but `data.train` has "
            f"{len(labels):,}: {listing(labels)}. Check `columns`."
        )
    return labels
