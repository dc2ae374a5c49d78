"""Error messages for a config, each with the place, the key, the value found and the fix."""

import json
import reprlib
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from seq2rnn.config.draft import Draft, Key, Mistake, dotted
from seq2rnn.config.guesses import meant_setting, unit_of
from seq2rnn.config.settings import keys_in, settings
from seq2rnn.errors import UserError

MAX_MISTAKES = 20

T = TypeVar("T")

_DATA = {"train": "-", "source_language": "und", "target_language": "und"}
_STAND_INS = {"data": _DATA} | {f"data.{key}": value for key, value in _DATA.items()}
"""Values for the required settings, with which the rest of a config can be checked."""

_SHORT_REPR = reprlib.Repr()
_SHORT_REPR.maxstring, _SHORT_REPR.maxlevel = 200, 2


def check_all(draft: Draft, check: Callable[[Draft], T]) -> T:
    """Returns what `check` returns, or raises one error that lists every mistake.

    `check` stops at a mistake. So that key is taken out of the draft, and `check` runs again.
    """
    mistakes: list[Mistake] = []
    removed: set[Key] = set()
    while len(mistakes) < MAX_MISTAKES:
        try:
            result = check(draft)
        except Mistake as mistake:
            if not any(_follows_from(mistake, earlier) for earlier in mistakes):
                mistakes.append(mistake)
            key = mistake.key
            while key in removed:  # Taking it out did not help, so its parent goes too.
                key = key[:-1]
            if not key:
                break
            removed.add(key)
            draft = draft.without(key, _STAND_INS.get(dotted(key)))
        else:
            if not mistakes:
                return result
            break
    if len(mistakes) == 1:
        raise UserError(str(mistakes[0]))
    mistakes.sort(key=lambda mistake: draft.position(mistake.key))
    count = f"at least {MAX_MISTAKES}" if len(mistakes) == MAX_MISTAKES else len(mistakes)
    raise UserError("\n  ".join([f"The config has {count} mistakes:", *map(str, mistakes)]))


def _follows_from(mistake: Mistake, earlier: Mistake) -> bool:
    """Whether mending the earlier mistake may mend this one too."""
    if mistake.key == earlier.key[: len(mistake.key)]:
        return True
    setting = earlier.meant or dotted(earlier.key)
    # The task decides which settings are required.
    return mistake.is_missing and setting in (dotted(mistake.key), "task")


def explain(error: ValidationError, draft: Draft) -> Mistake:
    """Explains the most deeply nested error.

    For a union, Pydantic also reports a less deeply nested error for each of the other forms.
    """
    faults = [(_key_of(details, draft.values), details) for details in error.errors()]
    key, details = max(faults, key=lambda fault: len(fault[0]))
    name = dotted(key)
    if details["type"] == "missing" and not isinstance(details["loc"][-1], int):
        return missing(draft, key, settings()[name].allowed)
    if details["type"] == "value_error":
        found = f"`{name}` is {_quoted(details['input'])}: " if name else ""
        if key[-1:] == ("pairs",):
            found = f"`{dotted(key[:-1])}` cannot be read: "
        return draft.error(key, f"{found}{details['ctx']['error']}.")
    return wrong_value(draft, key, details["input"])


def missing(draft: Draft, key: Key, allowed: str) -> Mistake:
    mistake = draft.error(key, f"`{dotted(key)}` is missing. Set it to {allowed}.")
    mistake.is_missing = True
    return mistake


def wrong_value(draft: Draft, key: Key, value: Any, allowed: str = "") -> Mistake:
    allowed = allowed or settings()[dotted(key)].allowed
    hint = " Put it in quotes." if allowed == "text" and isinstance(value, int | float) else ""
    return draft.error(key, f"`{dotted(key)}` is {_quoted(value)}, but must be {allowed}.{hint}")


def unknown_key(draft: Draft, key: Key) -> Mistake:
    section, word = dotted(key[:-1]), str(key[-1])
    nearest = meant_setting(word, section)
    if nearest is None:
        fix = f"The keys here are {', '.join(keys_in(section))}."
    elif nearest.section == section:
        fix = f"Did you mean `{nearest.name}`?"
    else:
        where = f"under `{nearest.section}`" if nearest.section else "at the top level"
        fix = f"Did you mean `{nearest.name}`? It goes {where}."
    if nearest:
        fix = f"{fix} {unit_of(nearest)}".strip()
    problem = f"Unknown setting `{dotted(key)}`."
    if "." in word:
        problem = f"`{dotted(key)}` has dots, which only an override may have."
    mistake = draft.error(key, f"{problem} {fix}")
    mistake.meant = nearest.name if nearest else ""
    return mistake


def _key_of(details: ErrorDetails, values: Any) -> Key:
    """Pydantic's location without the steps that the user never wrote, such as a union's tags."""
    key: Key = ()
    for step in details["loc"]:
        if isinstance(values, list) and step in range(len(values)):
            key, values = (*key, step), values[int(step)]
        elif isinstance(values, dict) and dotted((*key, str(step))) in settings():
            key, values = (*key, step), values.get(step)
    return key


def _quoted(value: Any) -> str:
    return json.dumps(value) if isinstance(value, bool | None) else _SHORT_REPR.repr(value)
