"""The cell that a config names."""

import tensorflow as tf

from seq2rnn.config.resolved import Architecture
from seq2rnn.errors import UserError
from seq2rnn.layers import Cell, GRUCell, LSTMCell, VanillaCell
from seq2rnn.layers.cell import CUSTOM_CELLS
from seq2rnn.models.weights import named_weights

CELLS = {"vanilla": VanillaCell, "gru": GRUCell, "lstm": LSTMCell}


def make_cell(architecture: Architecture, inputs: int) -> Cell:
    if architecture.cell in CELLS:
        cell = CELLS[architecture.cell](architecture.hidden_size, architecture.layer_norm)
        cell.build((None, inputs))
        return cell
    return _make_custom_cell(architecture, inputs)


def _make_custom_cell(architecture: Architecture, inputs: int) -> Cell:
    """Makes the cell and runs one trial step, which builds its layers and reveals mistakes."""
    name, units = architecture.cell, architecture.hidden_size
    if name not in CUSTOM_CELLS:
        raise UserError(
            f"The model uses the cell {name!r}, which is not defined. Give the Python file that "
            "defines it with --cells, or in Python import that file first."
        )
    try:
        cell = CUSTOM_CELLS[name](units, layer_norm=architecture.layer_norm)
    except TypeError as error:
        raise UserError(
            f"{name} must take `units` and `layer_norm`, as Cell does: {error}"
        ) from error
    cell.build((None, inputs))

    def trial_step() -> tuple:
        return cell.step(cell.project(tf.zeros([1, inputs])), tuple(cell.get_initial_state(1)))

    state = trial_step()
    shapes = [list(part.shape) for part in state] if isinstance(state, tuple) else type(state)
    if shapes != [[1, units]] * cell.state_parts:
        raise UserError(
            f"{name}.step must return a tuple of {cell.state_parts} tensors [batch, {units}], "
            f"such as `(h,)`, but for a batch of 1 it returned {shapes}."
        )
    _check_graph(cell, tf.function(trial_step, autograph=False).get_concrete_function())
    return cell


def _check_graph(cell: Cell, step: tf.types.experimental.ConcreteFunction) -> None:
    """Refuses what a checkpoint could not hold: variables that are not weights, and randomness."""
    name, values = type(cell).__name__, [weight.value for weight in named_weights(cell).values()]
    # On several devices a weight has a copy for each.
    stored = {id(x) for value in values for x in (value, *getattr(value, "values", ()))}
    for variable in step.variables:
        if id(variable) not in stored:
            raise UserError(
                f"{name} uses the variable {variable.name!r}, which is not one of its weights and "
                "would not be saved. Make it with `self.add_weight`, or keep its layer in an "
                "attribute of the cell."
            )
    if any("Random" in operation.type for operation in step.graph.get_operations()):
        raise UserError(
            f"{name} draws random numbers, so its training could not be resumed exactly."
        )
