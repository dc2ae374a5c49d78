"""What the translator, the labellers and the generator share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol

from seq2rnn.errors import UserError
from seq2rnn.evaluation.scores import Scores
from seq2rnn.files.outputs import check_output_folder
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.storage.run_folder import model_inputs
from seq2rnn.storage.saving import save_model
from seq2rnn.text.segment import Pair


class Backend(Protocol):
    """Runs a predictor's model on ids."""

    device: Any
    """Where its batches run."""
    weights_may_change: bool
    """If it is set, nothing that was computed from the weights in an earlier call is trusted."""

    @property
    def model(self) -> Any:
        """The `keras.Model` whose results the backend computes."""


class Predictor:
    """A trained model, ready for use. `seq2rnn.load` makes one.

    Args:
        exporter: writes an export, given the spec, the model and the arguments of `export`.
    """

    def __init__(
        self, spec: ModelSpec, backend: Backend, exporter: Callable[..., None] | None = None
    ) -> None:
        self.spec, self.backend, self._exporter = spec, backend, exporter
        self.folders: Sequence[Path] = ()
        """The model folders that it was loaded from, which nothing that it writes may replace."""

    @property
    def model(self) -> Any:
        """The `keras.Model`. Whoever has it may change its weights, and the predictor follows."""
        model = self.backend.model  # This fails without TensorFlow, and must then change nothing.
        self.backend.weights_may_change = True
        return model

    def save(self, folder: str | Path) -> None:
        """Writes a model folder with the weights that `model` has now."""
        if len(self.folders) > 1:
            raise UserError("A folder holds one model. Load and save an ensemble's one by one.")
        folder = Path(folder).expanduser()
        check_output_folder(folder, model_inputs(self.folders))
        save_model(folder, self.spec, self.backend.model.get_named_weights(), *self.folders)

    def export(self, folder: str | Path, *, ids: bool = False, **options: Any) -> None:
        """Writes a SavedModel that takes text, or with `ids` one that needs only core ops.

        With `onnx=True`, a translator writes a folder for ONNX Runtime instead.
        """
        assert self._exporter, "only a predictor that `load` made can be exported"
        check_output_folder(Path(folder).expanduser(), model_inputs(self.folders))
        self._exporter(self.spec, self.backend.model, folder, ids=ids, **options)

    def evaluate_split(self, pairs: Sequence[Pair]) -> tuple[list[str], Scores]:
        """The output for each of a split's examples, and the score of them all."""
        raise NotImplementedError


def as_strings(texts: Iterable[Any], name: str) -> list[str]:
    """Checks that the argument `name` is a list of strings."""
    if isinstance(texts, str | bytes):
        raise UserError(f"`{name}` must be a list of strings. For a single one, pass [text].")
    texts = list(texts)
    for text in texts:
        if not isinstance(text, str):
            raise UserError(f"`{name}` must be a list of strings, but holds {text!r}.")
    return texts
