"""`load`: from folders to a model that is ready for use."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from seq2rnn.api.hardware import Hardware
from seq2rnn.backends.onnx.network import Member
from seq2rnn.backends.onnx.translation import OnnxTranslation
from seq2rnn.errors import UserError
from seq2rnn.hardware.process import require_tensorflow
from seq2rnn.hardware.threads import ThreadPool, thread_count
from seq2rnn.inference.predictor import Predictor
from seq2rnn.inference.translator import Translator
from seq2rnn.storage.arrays import Arrays
from seq2rnn.storage.graphs import read_graphs
from seq2rnn.storage.model_folder import ModelSpec, find_model, read_model

ENGINES = ("auto", "tensorflow", "onnx")

Stored = Sequence[tuple[ModelSpec, Arrays]]


def load(
    model: str | Path,
    *others: str | Path,
    device: str | None = None,
    threads: int | None = None,
    engine: str = "auto",
    int8: bool = False,
) -> Any:
    """Opens a run's best model, or a `model/` folder: a translator, labeller or generator.

    Args:
        others: more models with the same tokenizer, to translate with as an ensemble.
        device: `cpu`, `gpu` or `gpu:N`. On TensorFlow, by default the first GPU if there is one.
        threads: how many batches the CPU works on at once. By default, one for each core.
        engine: `tensorflow`, `onnx`, or `auto` for ONNX Runtime if the folder has its graphs.
        int8: whether ONNX Runtime multiplies in 8 bits, which is faster.
    """
    folders = [find_model(path) for path in (model, *others)]
    stored = list(map(read_model, folders))
    spec = stored[0][0]
    for path, (other, _) in zip(others, stored[1:], strict=True):
        spec = _ensemble_spec(spec, other, f"{path} cannot be in an ensemble with {model}")
    engine = _narrow_engine(engine, int8, device, spec)
    on_tensorflow = cache(partial(_load_on_tensorflow, spec, stored, Hardware(device, threads)))
    if spec.metadata.task != "translate":
        return _loaded_from(folders, on_tensorflow())

    def make_model() -> Any:
        return on_tensorflow().backend.model

    backend = None
    if engine != "tensorflow":
        graphs = [read_graphs(folder, *own) for folder, own in zip(folders, stored, strict=True)]
        members = [Member(*own, x) for own, x in zip(stored, graphs, strict=True) if x]
        pool = ThreadPool(thread_count(threads))
        if len(members) == len(stored):
            with suppress(UserError):  # Another version of ONNX Runtime may refuse the graphs.
                backend = OnnxTranslation(members, int8, pool, make_model)
        if backend is None:
            require_tensorflow(f"{model} has no usable ONNX graphs, so it")
        if backend is None and engine == "onnx":
            backend = OnnxTranslation(_convert(stored, make_model()), int8, pool, make_model)
    translator = Translator(spec, backend or on_tensorflow().backend, partial(_export, folders))
    return _loaded_from(folders, translator)


def _loaded_from(folders: list[Path], predictor: Predictor) -> Predictor:
    predictor.folders = [folder.resolve() for folder in folders]
    return predictor


def _narrow_engine(engine: str, int8: bool, device: str | None, spec: ModelSpec) -> str:
    """`auto` is left only if both engines would do."""
    if engine not in ENGINES:
        raise UserError(f"`engine` is {engine!r}, but must be one of {', '.join(ENGINES)}.")
    obstacle = None
    if engine == "tensorflow":
        obstacle = "`engine` is tensorflow"
    elif spec.metadata.task != "translate":
        obstacle = "that runs only translation models"
    elif (device or "cpu").lower() not in ("cpu", "auto"):
        obstacle = f"that runs on the CPU alone, and `device` is {device}"
    if int8 or engine == "onnx":
        if obstacle:
            wish = "int8" if int8 else "engine"
            raise UserError(f"`{wish}` asks for ONNX Runtime, but {obstacle}. Leave it out.")
        return "onnx"
    return "tensorflow" if obstacle else "auto"


def _load_on_tensorflow(spec: ModelSpec, stored: Stored, hardware: Hardware) -> Any:
    from seq2rnn.tasks.registry import find_task

    task, place = find_task(spec.metadata.task), hardware.device
    from seq2rnn.models import Ensemble
    from seq2rnn.models.base import seeded
    from seq2rnn.models.weights import assign, named_weights

    with place.scope(), seeded(0):  # The seed keeps the host program's random numbers as they are.
        members: list[Any] = [task.make_model(own) for own, _ in stored]
        for member, (_, weights) in zip(members, stored, strict=True):
            assign(named_weights(member), weights)
        return task.make_predictor(spec, Ensemble(members) if stored[1:] else members[0], place)


def _convert(stored: Stored, model: Any) -> list[Member]:
    """The graphs are kept only in memory, because the folder may not be ours to change."""
    from seq2rnn.api.graphs import convert_model

    models = model.members if stored[1:] else [model]
    return [convert_model(spec, own) for (spec, _), own in zip(stored, models, strict=True)]


def _export(folders: list[Path], *arguments: Any, **options: Any) -> None:
    from seq2rnn.api.exporting import export_translator

    export_translator(folders, *arguments, **options)


def _ensemble_spec(first: ModelSpec, other: ModelSpec, refusal: str) -> ModelSpec:
    """An ensemble treats text as its first model does, but has only the slots that all know."""
    from seq2rnn.tasks.registry import find_task

    ours, theirs = first.metadata, other.metadata
    for task in map(find_task, (ours.task, theirs.task)):
        if task.command != "translate":
            raise UserError(f"{refusal}: one is a {task.model_name}, and only translators can be.")
    if [side.proto for side in first.tokenizers] != [side.proto for side in other.tokenizers]:
        raise UserError(
            f"{refusal}: their tokenizers differ. Train both on the same text with the same "
            "`tokenizer` settings, or give one the other's with `tokenizer.path`."
        )
    tags = [[x.tag for x in metadata.profiles.values()] for metadata in (ours, theirs)]
    if ours.languages != theirs.languages or tags[0] != tags[1]:
        raise UserError(f"{refusal}: it translates {theirs.languages}, not {ours.languages}.")
    literals = [kind for kind in ours.literals if kind in theirs.literals]
    return first._replace(metadata=ours.model_copy(update={"literals": literals}))
