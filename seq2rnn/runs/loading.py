"""`load`: from folders to a model that is ready for use."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from seq2rnn.config.recipe import MAX_CORES
from seq2rnn.decoding.engines import ENGINES
from seq2rnn.decoding.engines.base import EngineRequest, StoredModel
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.errors import UserError
from seq2rnn.hardware.choice import Hardware
from seq2rnn.hardware.process import import_tensorflow, require_tensorflow
from seq2rnn.hardware.workers import Workers
from seq2rnn.inference.translator import Translator
from seq2rnn.runs.extending import extend_spec, extend_weights
from seq2rnn.storage.model_folder import ModelSpec, find_model, read_model
from seq2rnn.text.extension import is_extension

LINES_FOR_A_WORKER = 500
"""Starting a worker takes about as long as translating these."""


def load(
    model: str | Path,
    *others: str | Path,
    device: str | None = None,
    threads: int | None = None,
    engine: str = "auto",
    int8: bool = False,
    workers: int | None = None,
) -> Any:
    """Opens a run's best model, or a `model/` folder: a translator, labeller or generator.

    Args:
        others: more models with the same tokenizer, to translate with as an ensemble.
        device: `cpu`, `gpu` or `gpu:N`. On TensorFlow, by default the first GPU if there is one.
        threads: how many batches the CPU works on at once. By default, one for each core.
        engine: `native`, `onnx` or `tensorflow`, or `auto` for the first that can run the model.
        int8: whether ONNX Runtime multiplies in 8 bits, as the native engine always does.
        workers: the most processes that the native engine may start. By default, `threads` - 1.
    """
    folders = [find_model(path) for path in (model, *others)]
    members = _with_one_vocabulary([StoredModel(x, *read_model(x)) for x in folders])
    spec, hardware = members[0].spec, Hardware(device, threads)
    for path, other in zip(others, members[1:], strict=True):
        spec = _ensemble_spec(spec, other.spec, f"{path} cannot be in an ensemble with {model}")
    engines = _engines_to_try(engine, int8, spec)
    load_model = cache(partial(_load_keras_model, members, hardware))
    if spec.metadata.task != "translate":
        with hardware.device.scope():
            predictor = _task(spec).make_predictor(spec, load_model(), hardware.device)
    else:
        is_named = int8 or engine != "auto"
        request = EngineRequest(spec, members, load_model, hardware, int8, is_named)
        export = partial(_export, folders, threads)
        predictor = Translator(spec, _open_searcher(engines, request), export)
        predictor.workers = _make_workers(predictor.backend, spec, members, workers)
    predictor.folders = [folder.resolve() for folder in folders]
    return predictor


def _make_workers(
    searcher: Searcher, spec: ModelSpec, members: list[StoredModel], most: int | None
) -> Workers | None:
    """They pay only on the native engine, where half of the time goes to Python."""
    count = min(searcher.device.threads - 1 if most is None else most, MAX_CORES - 1)
    if count < 1 or not searcher.works_in_shares:
        return None
    return Workers(partial(_copy_for_worker, spec, members), count, LINES_FOR_A_WORKER)


def _copy_for_worker(spec: ModelSpec, members: list[StoredModel]) -> Callable:
    hardware = Hardware(threads=1)
    load_model = partial(_load_keras_model, members, hardware)
    request = EngineRequest(spec, members, load_model, hardware, int8=True, is_named=True)
    return Translator(spec, _open_searcher(["native"], request)).search_share


def _with_one_vocabulary(members: list[StoredModel]) -> list[StoredModel]:
    """In an ensemble with a model that was fine-tuned from it, a parent gets the new pieces too."""
    new = max((x.spec.tokenizers for x in members), key=lambda x: x.source.size + x.target.size)

    def extend(member: StoredModel) -> StoredModel:
        folder, spec, weights = member
        old = spec.tokenizers
        if [x.size for x in old] == [x.size for x in new] or not is_extension(new, old):
            return member
        return StoredModel(folder, extend_spec(spec, new), extend_weights(weights, old, new))

    return list(map(extend, members))


def _engines_to_try(engine: str, int8: bool, spec: ModelSpec) -> list[str]:
    if engine not in ("auto", *ENGINES):
        raise UserError(f"`engine` is {engine!r}, but must be one of auto, {', '.join(ENGINES)}.")
    if int8 and engine == "tensorflow":
        raise UserError("TensorFlow does not run in `int8`. Leave out that or `engine`.")
    if spec.metadata.task != "translate" and (int8 or engine not in ("auto", "tensorflow")):
        wish = "int8" if int8 else "engine"
        raise UserError(f"This `{wish}` is only for translation models. Leave it out.")
    if engine == "auto":
        return ["native", "onnx"] if int8 else list(ENGINES)
    return [engine]


def _open_searcher(engines: list[str], request: EngineRequest) -> Searcher:
    """Opens the first engine that can run the model. The last is TensorFlow, which runs any."""
    if engines[1:]:
        open_next = partial(_open_searcher, engines[1:], request)
        with suppress(UserError):
            first_request = request._replace(is_named=False, open_next=open_next)
            return import_module(ENGINES[engines[0]]).open_searcher(first_request)
        return open_next()
    if engines[0] == "tensorflow":
        folder = request.members[0].folder
        require_tensorflow(
            "This" if request.is_named else f"{folder} has no usable ONNX graphs, so it"
        )
        import_tensorflow()
    return import_module(ENGINES[engines[0]]).open_searcher(request)


def _load_keras_model(members: Sequence[StoredModel], hardware: Hardware) -> Any:
    device = hardware.device
    from seq2rnn.models import Ensemble
    from seq2rnn.models.base import seeded
    from seq2rnn.models.weights import assign, named_weights

    with device.scope(), seeded(0):  # The seed keeps the host program's random numbers as they are.
        models: list[Any] = [_task(member.spec).make_model(member.spec) for member in members]
        for model, member in zip(models, members, strict=True):
            assign(named_weights(model), member.weights)
        return Ensemble(models) if len(models) > 1 else models[0]


def _task(spec: ModelSpec) -> Any:
    """The tasks import all that reads a corpus, which translating does not need."""
    from seq2rnn.tasks.registry import find_task

    return find_task(spec.metadata.task)


def _export(folders: list[Path], *arguments: Any, **options: Any) -> None:
    from seq2rnn.runs.exporting import export_translator

    export_translator(folders, *arguments, **options)


def _ensemble_spec(first: ModelSpec, other: ModelSpec, refusal: str) -> ModelSpec:
    """An ensemble treats text as its first model does, but has only the slots that all know."""
    ours, theirs = first.metadata, other.metadata
    for task in map(_task, (first, other)):
        if task.command != "translate":
            raise UserError(f"{refusal}: one is a {task.model_name}, and only translators can be.")
    if [side.proto for side in first.tokenizers] != [side.proto for side in other.tokenizers]:
        raise UserError(
            f"{refusal}: their tokenizers differ. Train both on the same text with the same "
            "`tokenizer` settings, or give one the other's with `tokenizer.path`."
        )
    tags = [[x.tag for x in metadata.profiles] for metadata in (ours, theirs)]
    if ours.languages != theirs.languages or tags[0] != tags[1]:
        raise UserError(f"{refusal}: it translates {theirs.languages}, not {ours.languages}.")
    profiles = []
    for profile, second in zip(ours.profiles, theirs.profiles, strict=True):
        literals = [kind for kind in profile.literals if kind in second.literals]
        table = profile.word_table or second.word_table
        profiles.append(profile.model_copy(update={"literals": literals, "word_table": table}))
    return first.with_profiles(profiles)
