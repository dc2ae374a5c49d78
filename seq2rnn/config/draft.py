"""A config's values before they are checked, each with the place that it came from."""

from dataclasses import dataclass
from typing import Any

from seq2rnn.errors import UserError

Key = tuple[str | int, ...]
"""The path to a value through mappings and lists, such as `("data", "train", 0, "path")`."""


def dotted(key: Key) -> str:
    """The name of the setting at a key, such as `data.train.path`."""
    return ".".join(step for step in key if isinstance(step, str))


@dataclass
class Draft:
    values: Any
    places: dict[Key, str]
    """Where each key was set: a file and line, or an override. The empty key always has a place."""

    def error(self, key: Key, problem: str) -> UserError:
        """An error that starts with the place of the key, or of its nearest parent that has one."""
        while key not in self.places:
            key = key[:-1]
        return UserError(f"{self.places[key]}: {problem}")
