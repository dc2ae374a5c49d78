"""A refusal of models that are too large, made from their settings before any memory is spent."""

from seq2rnn.config.schema import ModelConfig
from seq2rnn.errors import UserError

MAX_PARAMETERS = 300_000_000

_GATES = {"vanilla": 1, "gru": 3, "lstm": 4}


def check_size(model: ModelConfig, vocab_size: int) -> None:
    """Counts the cells' matrices and the embeddings, which are nearly all of a model."""
    embedding, hidden, directions = model.embedding_size, model.hidden_size, 1 + model.bidirectional
    cells = directions * model.encoder_layers + model.decoder_layers + (model.attention != "none")
    inputs = (directions + 1) * embedding + (cells - directions - 1) * hidden
    parameters = _GATES[model.cell] * hidden * (inputs + cells * hidden)
    parameters += vocab_size * embedding * (1 if model.tie_embeddings else 3)
    if parameters > MAX_PARAMETERS:
        raise UserError(
            f"The model would have about {parameters:,} parameters, and the limit is "
            f"{MAX_PARAMETERS:,}. Lower `model.hidden_size`, `model.embedding_size` or the layers."
        )
