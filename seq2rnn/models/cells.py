"""The cell that a config names."""

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers import GRUCell, LSTMCell, VanillaCell
from seq2rnn.layers.cell import Cell

CELLS = {"vanilla": VanillaCell, "gru": GRUCell, "lstm": LSTMCell}


def make_cell(config: ModelConfig, inputs: int) -> Cell:
    cell = CELLS[config.cell](config.hidden_size, config.layer_norm)
    cell.build((None, inputs))
    return cell
