"""From a blueprint to its task's model, and to the object that puts that model to work."""

import keras

from seq2rnn.backends.tensorflow.search_graph import Engine
from seq2rnn.hardware.device import Device
from seq2rnn.inference.generator import Generator
from seq2rnn.inference.labeller import Labeller
from seq2rnn.inference.translator import Translator
from seq2rnn.models.labelling import LabellingModel
from seq2rnn.models.language import LanguageModel
from seq2rnn.models.shortlist import Shortlist
from seq2rnn.models.translation import TranslationModel, Vocabularies
from seq2rnn.models.weights import seeded
from seq2rnn.storage.model_folder import Blueprint

Worker = Translator | Labeller | Generator


def build_model(
    blueprint: Blueprint, seed: int = 0, window: int | None = None
) -> keras.layers.Layer:
    """With its first weights."""
    settings, (source, target) = blueprint
    shortlist = Shortlist(settings.shortlist, target.size, target.unknown_id)
    with seeded(seed):
        match settings.task:
            case "translate":
                joint = blueprint.tokenizers.joint
                vocabularies = Vocabularies(source.size, joint, target.end_id, shortlist)
                return TranslationModel(settings.model, vocabularies, window)
            case "language_model":
                return LanguageModel(settings.model, shortlist, target.line_end_id)
            case _:
                opens = source.word_starts if settings.task == "tag" else [False] * source.size
                return LabellingModel(settings.model, opens, len(settings.labels), window)


def put_to_work(blueprint: Blueprint, model: keras.layers.Layer, device: Device) -> Worker:
    match blueprint.settings.task:
        case "translate":
            return Translator(Engine(blueprint, model), device)
        case "language_model":
            return Generator(blueprint, model, device)
        case _:
            return Labeller(blueprint, model, device)
