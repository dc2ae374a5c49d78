"""What a search is given, and what it gives back."""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from seq2rnn.models.search.constraints import Constraints

Step = Callable[[tf.Tensor, tf.Tensor, Any], tuple[tf.Tensor, Any]]
"""From each row's previous piece, sentence number and state, to logits [rows, vocab] and state.

A row is one unfinished hypothesis. A state is any nest of tensors with a row on the first axis.
"""


class SearchProblem(NamedTuple):
    """A batch of sentences to search."""

    step: Step
    state: Any
    """The first state, with one row for each sentence."""
    limit: tf.Tensor
    """[batch]: the most pieces that each result may have, its end included. At least 2."""
    constraints: Constraints

    @property
    def end_id(self) -> int:
        """The piece that ends a hypothesis. It is also the previous piece at the first step."""
        return self.constraints.end_id


class Hypotheses(NamedTuple):
    """Each sentence's results. A place that was not filled has a score of -inf."""

    ids: tf.Tensor  # [batch, beam, time], padded with the end's id
    length: tf.Tensor  # [batch, beam], the end included
    score: tf.Tensor  # [batch, beam]


def take_rows(nest: Any, rows: tf.Tensor) -> Any:
    return tf.nest.map_structure(lambda x: None if x is None else tf.gather(x, rows), nest)


def open_rows(nest: Any) -> Any:
    """Hides the number of rows from the graph, for loop variables in which it changes.

    Shape invariants alone would not do: given a fixed batch, TensorFlow's graph optimizer takes the
    first step's number of rows for every step's.
    """
    return tf.nest.map_structure(
        lambda x: tf.compat.v1.placeholder_with_default(x, [None, *x.shape[1:]]), nest
    )
