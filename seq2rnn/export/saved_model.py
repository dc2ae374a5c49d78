"""Writes a SavedModel that runs without seq2rnn."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import tensorflow as tf

from seq2rnn.errors import UserError
from seq2rnn.export.modules import ExportModule
from seq2rnn.files.atomic import replacing, write_text
from seq2rnn.files.outputs import check_replaceable
from seq2rnn.hardware.process import quietly
from seq2rnn.messages import log
from seq2rnn.storage.model_folder import TOKENIZERS, as_json, write_tokenizers

MARK = Path("assets.extra/seq2rnn.json")
_FILES = (
    "saved_model.pb",
    "fingerprint.pb",
    "variables",
    "variables/variables.index",
    "variables/variables.data-?????-of-?????",
    "assets",
    MARK.parent.name,
    MARK.as_posix(),
    *TOKENIZERS,
)


def write_saved_model(module: ExportModule, folder: str | Path, *, ids: bool) -> None:
    folder = Path(folder).expanduser()
    check_replaceable(folder, MARK, _FILES)
    _check_path(str(folder.resolve()))
    root = tf.Module()
    root.weights = module.variables()  # Serving restores only what the saved object leads to.
    serve: Callable[..., dict]
    if ids:
        serve = module.from_ids
        inputs = [
            tf.TensorSpec([None, None], tf.int32, "ids"),
            tf.TensorSpec([None], tf.int32, "length"),
        ]
    else:
        root.source, root.target = module.graph_tokenizers = _graph_tokenizers(module)
        serve, inputs = module.from_text, [tf.TensorSpec([None], tf.string, "text")]
    root.serve = tf.function(serve, input_signature=inputs, autograph=False)
    signatures = {"serving_default": root.serve}
    if module.controls:
        inputs = [*inputs, *module.controls]
        root.controlled = tf.function(serve, input_signature=inputs, autograph=False)
        signatures["controlled"] = root.controlled

    with replacing(folder) as draft, _root_logger_unchanged():
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        try:
            tf.saved_model.save(root, str(draft), signatures, options)
        except tf.errors.OpError as error:  # TensorFlow's own name for a full disk and the like.
            raise OSError(error.message.strip()) from error
        write_text(draft / MARK, as_json(module.description()))
        if ids:
            write_tokenizers(draft, module.tokenizers)


@contextmanager
def _root_logger_unchanged() -> Iterator[None]:
    """While saving, TensorFlow would set up the program's logging if that has no handler yet."""
    logging.root.addHandler(handler := logging.NullHandler())
    try:
        yield
    finally:
        logging.root.removeHandler(handler)


def _graph_tokenizers(module: ExportModule) -> list:
    try:
        import tensorflow_text
    except ImportError as error:
        raise UserError(
            "An export that takes text needs tensorflow-text, which is not installed and has no "
            "build for Windows. Install it, or export with --ids."
        ) from error
    with quietly():
        return [tensorflow_text.SentencepieceTokenizer(side.proto) for side in module.tokenizers]


def _check_path(path: str) -> None:
    if re.search("[\ud800-\udfff]", path) or (os.name == "nt" and not path.isascii()):
        raise UserError(f"TensorFlow cannot write to {path!a}. Give a path of ASCII characters.")
    if re.search(r"[*?[]", path):
        log.warn(f"TensorFlow takes {path} for a pattern. Move the export elsewhere to load it.")
