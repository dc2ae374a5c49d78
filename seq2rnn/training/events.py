"""A copy of the run's records for TensorBoard, if that is installed."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import tensorflow as tf

from seq2rnn.messages import log


def event_writer(folder: Path) -> Callable[[dict[str, Any]], None]:
    if find_spec("tensorboard") is None:
        return lambda record: None
    # A run's folder must stay empty until its first checkpoint, so the file is made only when the
    # first record comes.
    writer = cache(lambda: tf.summary.create_file_writer(str(folder)))

    has_failed = False

    def write(record: dict[str, Any]) -> None:
        nonlocal has_failed
        if has_failed:
            return
        try:
            with writer().as_default(step=record["step"]):
                for name, value in record.items():
                    if name != "step" and value is not None:
                        tf.summary.scalar(name, value)
            writer().flush()
        except (tf.errors.OpError, ValueError):  # It refuses some paths that Python takes.
            log.warn(f"TensorBoard's log cannot be written to {str(folder)!r}, so it is left out.")
            has_failed = True

    return write
