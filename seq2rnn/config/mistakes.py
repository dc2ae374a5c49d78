"""Error messages for a config, each with the place, the key, the value found and the fix."""

import json
import reprlib
from difflib import SequenceMatcher
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from seq2rnn.config.draft import Draft, Key, dotted
from seq2rnn.config.settings import Setting, keys_in, settings
from seq2rnn.errors import UserError

_MIN_SIMILARITY = 0.7
_SAME_SECTION_BONUS = 0.1

_SHORT_REPR = reprlib.Repr()
_SHORT_REPR.maxstring, _SHORT_REPR.maxlevel = 200, 2


def explain(error: ValidationError, draft: Draft) -> UserError:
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


def missing(draft: Draft, key: Key, allowed: str) -> UserError:
    return draft.error(key, f"`{dotted(key)}` is missing. Set it to {allowed}.")


def wrong_value(draft: Draft, key: Key, value: Any, allowed: str = "") -> UserError:
    allowed = allowed or settings()[dotted(key)].allowed
    hint = " Put it in quotes." if allowed == "text" and isinstance(value, int | float) else ""
    return draft.error(key, f"`{dotted(key)}` is {_quoted(value)}, but must be {allowed}.{hint}")


def unknown_key(draft: Draft, key: Key) -> UserError:
    section, word = dotted(key[:-1]), str(key[-1])
    nearest = _nearest(word, section)
    if nearest is None:
        fix = f"The keys here are {', '.join(keys_in(section))}."
    elif nearest.section == section:
        fix = f"Did you mean `{nearest.name}`?"
    else:
        where = f"under `{nearest.section}`" if nearest.section else "at the top level"
        fix = f"Did you mean `{nearest.name}`? It goes {where}."
    if "." in word:
        return draft.error(key, f"`{dotted(key)}` has dots, which only an override may have. {fix}")
    return draft.error(key, f"Unknown setting `{dotted(key)}`. {fix}")


def _nearest(word: str, section: str) -> Setting | None:
    word = word.rpartition(".")[-1].lower()[:100]

    def similarity(setting: Setting) -> float:
        bonus = _SAME_SECTION_BONUS if setting.section == section else 0
        return SequenceMatcher(None, word, setting.key).ratio() + bonus

    best = max(settings().values(), key=similarity)
    return best if similarity(best) >= _MIN_SIMILARITY else None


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
