"""What sets the four tasks apart, before any of them is built."""

from collections.abc import Iterator
from typing import NamedTuple

from seq2rnn.config.schema import Config, TaskName

_FOR_PAIRS = (
    *("data.max_length_ratio", "data.copy_literals", "training.teacher_forcing"),
    *("tokenizer.joint", "tokenizer.target_path"),
    *("model.attention", "model.attention_size", "model.lexical_shortcut"),
)
_FOR_DECODERS = ("model.decoder_layers", "model.shortlist", "model.tie_embeddings")
_FOR_ENCODERS = ("model.encoder_layers", "model.bidirectional", "model.initial_state")


class Traits(NamedTuple):
    model: str
    """What its model is called."""
    command: str
    """The command that puts its model to work."""
    examples: str
    """What it learns from."""
    sides: tuple[str, ...]
    """What the two sides of an example are called. Running text has only one."""
    unused: tuple[str, ...]
    """The settings that mean nothing to it."""


TASKS: dict[TaskName, Traits] = {
    "translate": Traits("translation model", "translate", "pairs", ("source", "target"), ()),
    "classify": Traits(
        "classifier", "predict", "texts", ("text", "label"), _FOR_PAIRS + _FOR_DECODERS
    ),
    "tag": Traits("tagger", "predict", "sentences", ("words", "tags"), _FOR_PAIRS + _FOR_DECODERS),
    "language_model": Traits(
        "language model",
        "generate",
        "lines",
        ("text",),
        (*_FOR_PAIRS, *_FOR_ENCODERS, "data.max_characters"),
    ),
}


def idle_settings(config: Config) -> Iterator[str]:
    """The keys that a config changes, although its task does not use them."""
    for name in TASKS[config.task].unused:
        section_name, key = name.split(".")
        section = getattr(config, section_name)
        if getattr(section, key) != type(section).model_fields[key].default:
            yield name
