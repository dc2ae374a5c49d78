"""The tasks' Keras models. Importing this package lets `keras.saving.load_model` open them."""

from seq2rnn.models.ensemble import Ensemble
from seq2rnn.models.labelling import LabellingModel
from seq2rnn.models.language import LanguageModel
from seq2rnn.models.translation import TranslationModel

__all__ = ["Ensemble", "LabellingModel", "LanguageModel", "TranslationModel"]
