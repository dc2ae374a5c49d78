"""A config's values before they are checked, each with the place that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from seq2rnn.errors import UserError

Key = tuple[str | int, ...]
"""The path to a value through mappings and lists, such as `("data", "train", 0, "path")`."""


def dotted(key: Key) -> str:
    """The name of the setting at a key, such as `data.train.path`."""
    return ".".join(step for step in key if isinstance(step, str))


class Mistake(UserError):
    """A fault at one key of a config."""

    key: Key = ()
    is_missing = False
    meant = ""
    """For an unknown key, the name of the setting that it probably stands for."""


@dataclass
class Draft:
    values: Any
    places: dict[Key, str]
    """Where each key was set: a file and line, or an override. The empty key always has a place."""

    def error(self, key: Key, problem: str) -> Mistake:
        mistake = Mistake(f"{self.places[self._placed(key)]}: {problem}")
        mistake.key = key
        return mistake

    def position(self, key: Key) -> int:
        """It sorts keys as they were written."""
        return list(self.places).index(self._placed(key))

    def without(self, key: Key, stand_in: Any = None) -> "Draft":
        """A draft that lacks a mapping's key, or has the stand-in there."""
        return Draft(_without(self.values, key, stand_in), self.places)

    def _placed(self, key: Key) -> Key:
        """The key, or its nearest parent that has a place."""
        while key not in self.places:
            key = key[:-1]
        return key


def _without(values: Any, key: Key, stand_in: Any) -> Any:
    first, rest = key[0], key[1:]
    if rest and isinstance(values, list | tuple):
        return [_without(x, rest, stand_in) if n == first else x for n, x in enumerate(values)]
    if not isinstance(values, Mapping):
        return values
    if rest:
        return {**values, first: _without(values.get(first), rest, stand_in)}
    kept = {name: value for name, value in values.items() if str(name) != first}
    return kept if stand_in is None else kept | {first: stand_in}
