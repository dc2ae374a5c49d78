"""Recurrent cells, the loop that runs them, and attention, as ordinary Keras layers."""

from seq2rnn.layers.attention import AdditiveAttention
from seq2rnn.layers.cell import Cell
from seq2rnn.layers.gru import GRUCell
from seq2rnn.layers.lstm import LSTMCell
from seq2rnn.layers.recurrence import Recurrence
from seq2rnn.layers.vanilla import VanillaCell

__all__ = ["AdditiveAttention", "Cell", "GRUCell", "LSTMCell", "Recurrence", "VanillaCell"]
