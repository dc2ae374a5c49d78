"""Every task, by its name in a config."""

from seq2rnn.errors import UserError
from seq2rnn.tasks import labelling, language_modelling, translation
from seq2rnn.tasks.base import Task

TASKS: dict[str, Task] = {
    task.name: task
    for task in (
        translation.TranslationTask(),
        labelling.ClassificationTask(),
        labelling.TaggingTask(),
        language_modelling.LanguageModellingTask(),
    )
}


def find_task(name: str) -> Task:
    """The task of a stored model."""
    if name not in TASKS:
        raise UserError(f"The model is for the unknown task {name!r}. Upgrade to a newer seq2rnn.")
    return TASKS[name]
