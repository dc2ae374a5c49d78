"""Refuses a model that is too large, before any memory is spent on it."""

from seq2rnn.config.recipe import MIN_WIDTH
from seq2rnn.config.schema import ModelConfig
from seq2rnn.errors import UserError

MAX_PARAMETERS = 300_000_000

_GATES = {"vanilla": 1, "gru": 3, "lstm": 4}


def check_size(model: ModelConfig, vocab_size: int) -> None:
    """Counts the cells' matrices and the embeddings, which are nearly all of a model.

    A width that has not been chosen yet is counted at its minimum, and a custom cell is counted
    with one gate.
    """
    embedding, hidden = model.embedding_size or MIN_WIDTH, model.hidden_size or MIN_WIDTH
    directions = 1 + model.bidirectional
    cells = directions * model.encoder_layers + model.decoder_layers + (model.attention != "none")
    inputs = (directions + 1) * embedding + (cells - directions - 1) * hidden
    parameters = _GATES.get(model.cell, 1) * hidden * (inputs + cells * hidden)
    parameters += vocab_size * embedding * (1 if model.tie_embeddings else 3)
    if parameters > MAX_PARAMETERS:
        raise UserError(
            f"The model would have about {parameters:,} parameters, and the limit is "
            f"{MAX_PARAMETERS:,}. Lower `model.hidden_size`, `model.embedding_size` or the layers."
        )
