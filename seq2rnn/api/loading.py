"""`load`: from folders to a model that is ready for use."""

from pathlib import Path
from typing import Any

from seq2rnn.api.hardware import Hardware
from seq2rnn.errors import UserError
from seq2rnn.storage.model_folder import ModelSpec, find_model, read_model
from seq2rnn.tasks.registry import find_task


def load(
    model: str | Path, *others: str | Path, device: str | None = None, threads: int | None = None
) -> Any:
    """Opens a run's best model, or a `model/` folder: a translator, labeller or generator.

    Args:
        others: more models with the same tokenizer, to translate with as an ensemble.
        device: `cpu`, `gpu` or `gpu:N`. By default, the first GPU if there is one.
        threads: how many batches the CPU works on at once. By default, one for each core.
    """
    stored = [read_model(find_model(path)) for path in (model, *others)]
    spec = stored[0][0]
    task = find_task(spec.metadata.task)
    for path, (other, _) in zip(others, stored[1:], strict=True):
        spec = _ensemble_spec(spec, other, f"{path} cannot be in an ensemble with {model}")
    place = Hardware(device, threads).device
    from seq2rnn.models import Ensemble
    from seq2rnn.models.base import seeded
    from seq2rnn.models.weights import assign, named_weights

    with place.scope(), seeded(0):  # The seed keeps the host program's random numbers as they are.
        members: list[Any] = [task.make_model(own) for own, _ in stored]
        for member, (_, weights) in zip(members, stored, strict=True):
            assign(named_weights(member), weights)
        return task.make_predictor(spec, Ensemble(members) if others else members[0], place)


def _ensemble_spec(first: ModelSpec, other: ModelSpec, refusal: str) -> ModelSpec:
    """An ensemble treats text as its first model does, but has only the slots that all know."""
    ours, theirs = first.metadata, other.metadata
    for task in map(find_task, (ours.task, theirs.task)):
        if task.command != "translate":
            raise UserError(f"{refusal}: one is a {task.model_name}, and only translators can be.")
    if [side.proto for side in first.tokenizers] != [side.proto for side in other.tokenizers]:
        raise UserError(
            f"{refusal}: their tokenizers differ. Train both on the same text with the same "
            "`tokenizer` settings, or give one the other's with `tokenizer.path`."
        )
    if ours.languages != theirs.languages:
        raise UserError(f"{refusal}: it translates {theirs.languages}, not {ours.languages}.")
    literals = [kind for kind in ours.literals if kind in theirs.literals]
    return first._replace(metadata=ours.model_copy(update={"literals": literals}))
