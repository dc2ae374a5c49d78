"""For the engines that keep a copy of the weights, which has to follow the Keras model's."""

from typing import Any

from seq2rnn.storage.arrays import Arrays


def changed_weights(model: Any, known: Arrays) -> Arrays | None:
    """The model's weights, unless they are the known ones."""
    from seq2rnn.models.weights import named_weights, values_of

    weights = values_of(named_weights(model))
    return weights if any((x != known[name]).any() for name, x in weights.items()) else None
