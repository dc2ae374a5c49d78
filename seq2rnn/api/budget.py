"""Whether a config's budget leaves a stored run anything to do."""

from seq2rnn.config.schema import Config, TrainingConfig
from seq2rnn.storage.checkpoints import Checkpoint
from seq2rnn.training.progress import Progress


def is_finished(last: Checkpoint, training: TrainingConfig) -> bool:
    """A run that ended goes on only if a limit was raised or lifted, and no other is reached."""
    new, old = training.budget, last.origin.config.training.budget
    larger = any(name not in new or new[name] > limit for name, limit in old.items())
    return last.progress["finished"] and (not larger or bool(_reached(last, training)))


def why_finished(last: Checkpoint, config: Config) -> str:
    now, before = config.training, last.origin.config.training
    limits = " and ".join(f"`training.{name}`" for name in _reached(last, now)) or "the budget"
    message = f"The run in {config.output} is finished. To train it on, raise {limits}."
    changed = {key for key, value in now if value != getattr(before, key)}
    if ignored := sorted(changed - now.budget.keys() - before.budget.keys()):
        message += f" The new {', '.join(ignored)} had no effect: for that, give another `output`."
    return message


def _reached(last: Checkpoint, training: TrainingConfig) -> list[str]:
    used = Progress(**last.progress).used
    return [name for name, limit in training.budget.items() if used[name] >= limit]
