"""`load`: from folders to a model that is ready for work."""

from pathlib import Path
from typing import Any

from seq2rnn.config.tasks import TASKS
from seq2rnn.errors import UserError
from seq2rnn.hardware.process import import_tensorflow
from seq2rnn.storage.model_folder import Blueprint, find_model, read_model


def load(
    model: str | Path, *others: str | Path, device: str | None = None, threads: int | None = None
) -> Any:
    """Opens a run's best model, or a `model/` folder: a `Translator`, `Labeller` or `Generator`.

    Args:
        others: more models with the same tokenizer, to translate with as an ensemble.
        device: `cpu`, `gpu` or `gpu:N`. By default, the first GPU if there is one.
        threads: how many batches the CPU works on at once. By default, one for each core.
    """
    stored = [read_model(find_model(path)) for path in (model, *others)]
    blueprint = stored[0][0]
    for path, (other, _) in zip(others, stored[1:], strict=True):
        blueprint = _join(blueprint, other, f"{path} cannot be in an ensemble with {model}")
    import_tensorflow()
    from seq2rnn.hardware.device import Device
    from seq2rnn.inference.building import build_model, put_to_work
    from seq2rnn.models.ensemble import Ensemble
    from seq2rnn.models.weights import assign, named_weights

    place = Device(device, threads)
    with place.scope():
        members = [build_model(own) for own, _ in stored]
        for member, (_, weights) in zip(members, stored, strict=True):
            assign(named_weights(member), weights)
        return put_to_work(blueprint, Ensemble(members) if others else members[0], place)


def _join(first: Blueprint, other: Blueprint, refusal: str) -> Blueprint:
    """How an ensemble treats text: as its first model does, with the slots that all know."""
    for task in {first.settings.task, other.settings.task} - {"translate"}:
        raise UserError(f"{refusal}: one is a {TASKS[task].model}, and only translators can be.")
    if [side.proto for side in first.tokenizers] != [side.proto for side in other.tokenizers]:
        raise UserError(
            f"{refusal}: their tokenizers differ. Train both on the same text with the same "
            "`tokenizer` settings, or give one the other's with `tokenizer.path`."
        )
    ours, theirs = first.settings, other.settings
    if ours.languages != theirs.languages:
        raise UserError(f"{refusal}: it translates {theirs.languages}, not {ours.languages}.")
    literals = [kind for kind in ours.literals if kind in theirs.literals]
    return first._replace(settings=ours.model_copy(update={"literals": literals}))
