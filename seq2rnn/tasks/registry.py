"""The task object for each value of `task`."""

from collections.abc import Callable

from seq2rnn.config.schema import TaskName
from seq2rnn.tasks.labelling import LabellingTask
from seq2rnn.tasks.language import LanguageTask
from seq2rnn.tasks.translation import TranslationTask
from seq2rnn.training.objective import Task

TASK_TYPES: dict[TaskName, Callable[..., Task]] = {
    "translate": TranslationTask,
    "classify": LabellingTask,
    "tag": LabellingTask,
    "language_model": LanguageTask,
}
