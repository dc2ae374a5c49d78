"""`load`: from a folder to a translator."""

from pathlib import Path
from typing import TYPE_CHECKING

from seq2rnn.runtime import import_tensorflow
from seq2rnn.storage.model_folder import find_model, read_model

if TYPE_CHECKING:
    from seq2rnn.inference.translator import Translator


def load(
    model: str | Path, *, device: str | None = None, threads: int | None = None
) -> "Translator":
    """Opens a run's best model, or a `model/` folder.

    Args:
        device: `cpu`, `gpu` or `gpu:N`. By default, a GPU if there is one.
        threads: how many batches the CPU works on at once. By default, one for each core.
    """
    blueprint, weights = read_model(find_model(model))
    import_tensorflow()
    from seq2rnn.device import Device
    from seq2rnn.inference.engine import Engine, build_model
    from seq2rnn.inference.translator import Translator
    from seq2rnn.models.weights import assign, named_weights

    place = Device(device, threads)
    with place.scope():
        network = build_model(blueprint)
        assign(named_weights(network), weights)
        return Translator(Engine(blueprint, network), place)
