"""The `KEY=VALUE` arguments that change a config from the command line."""

from collections.abc import Mapping
from typing import Any

from seq2rnn.config.draft import Draft, Key, dotted
from seq2rnn.config.settings import settings
from seq2rnn.config.tables import is_table
from seq2rnn.config.yaml_text import parse_yaml
from seq2rnn.errors import UserError


def apply_override(draft: Draft, override: str) -> Draft:
    """A new draft in which the dotted key has the YAML value. Its errors name the override."""
    place = f"Override `{override}`"
    name, equals, text = override.partition("=")
    names = name.strip().split(".")
    if not equals or not all(names):
        raise UserError(f"{place}: write it as KEY=VALUE, such as `training.max_steps=50`.")
    value = parse_yaml(text, lambda _: place).values
    places = dict(draft.places)

    def put(old: Any, key: Key, names: list[str]) -> Any:
        if not names:
            for replaced in [other for other in places if other[: len(key)] == key]:
                del places[replaced]
            places[key] = place
            return value
        places.setdefault(key, place)
        if isinstance(old, list | tuple) and not is_table(old):
            if len(old) != 1:
                raise UserError(f"{place}: `{dotted(key)}` is a list, so set the whole list.")
            return [put(old[0], (*key, 0), names)]
        section = _as_mapping(old, key)
        first, *rest = names
        return {**section, first: put(section.get(first), (*key, first), rest)}

    return Draft(put(draft.values, (), names), places)


def _as_mapping(value: Any, key: Key) -> Mapping[str, Any]:
    """Expands a split's short form, so that `data.train.encoding=...` keeps its path."""
    if isinstance(value, Mapping):
        return value
    setting = settings().get(dotted(key))
    if setting and setting.is_split:
        return {"pairs" if is_table(value) else "path": value}
    return {}
