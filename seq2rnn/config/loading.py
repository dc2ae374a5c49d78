"""From a YAML file or a dict, and any overrides, to a checked `Config`; and back to YAML."""

import os
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from seq2rnn.config.draft import Draft, Key, dotted
from seq2rnn.config.locations import absolute, exists, is_corpus_name, is_url
from seq2rnn.config.mistakes import check_all, explain, unknown_key, wrong_value
from seq2rnn.config.overrides import apply_override
from seq2rnn.config.schema import Config
from seq2rnn.config.settings import keys_in, settings
from seq2rnn.config.tables import is_table
from seq2rnn.config.yaml_text import format_yaml, read_yaml

_INPUT_KEYS = ("path", "source", "target", "source_path", "target_path", "init_from")


def load_config(
    config: str | Path | Mapping[str, Any],
    overrides: Sequence[str] = (),
    check: Callable[[Config, Draft], None] | None = None,
) -> Config:
    """Reads and checks a config. In the result, every input's path is absolute.

    The data need not exist: a run's stored config still loads when its corpus is gone.

    Args:
        check: makes the checks that need more than the schema. The draft tells it where each
            key was set.

    Raises:
        UserError: for all the mistakes, with the place of each and how to fix it.
    """
    if isinstance(config, Mapping):
        draft, folder = Draft(config, {(): "Config"}), Path()
    else:
        draft, folder = read_yaml(config), Path(absolute(config)).parent
    if not isinstance(draft.values, Mapping):
        problem = "a config is a YAML mapping with a `data` section. `seq2rnn init` writes one."
        raise draft.error((), problem)
    for override in overrides:
        draft = apply_override(draft, override)

    def validate(draft: Draft) -> Config:
        preparer = _Preparer(draft, folder, from_python=isinstance(config, Mapping))
        prepared = Draft(preparer.prepare(draft.values, ()), draft.places)
        try:
            checked = Config.model_validate(prepared.values)
        except ValidationError as error:
            raise explain(error, prepared) from None
        if check:
            check(checked, prepared)
        return checked

    return check_all(draft, validate)


def dump_config(config: Config) -> str:
    """YAML that lists every setting. `load_config` reads it back as an equal config."""
    return format_yaml(config.model_dump(mode="json"))


def starter_config() -> str:
    """The commented config that `seq2rnn init` writes. It works as it is, offline."""
    return files("seq2rnn.config").joinpath("template.yaml").read_text(encoding="utf-8")


class _Preparer:
    """Prepares a draft for the schema: checks its keys, drops nulls and makes paths absolute."""

    def __init__(self, draft: Draft, config_folder: Path, from_python: bool) -> None:
        self.draft = draft
        self.config_folder = config_folder
        self.from_python = from_python

    def prepare(self, value: Any, key: Key) -> Any:
        if key[-1:] == ("pairs",):
            return value
        if self.from_python and key and settings()[dotted(key)].is_split and is_table(value):
            return {"pairs": value}
        if isinstance(value, Mapping) and keys_in(dotted(key)):
            return self._section(value, key)
        if isinstance(value, list | tuple):
            return [self.prepare(item, (*key, index)) for index, item in enumerate(value)]
        return self._scalar(os.fspath(value) if isinstance(value, os.PathLike) else value, key)

    def _section(self, section: Mapping[str, Any], key: Key) -> dict[str, Any]:
        known = keys_in(dotted(key))
        for name in section:
            if name not in known:
                raise unknown_key(self.draft, (*key, str(name)))
        given = {name: value for name, value in section.items() if value is not None}
        return {name: self.prepare(value, (*key, name)) for name, value in given.items()}

    def _scalar(self, value: Any, key: Key) -> Any:
        setting = settings()[dotted(key)]
        if isinstance(value, bool) and not setting.is_boolean:  # Pydantic would take it for 0 or 1.
            raise wrong_value(self.draft, key, value)
        if not isinstance(value, str):
            return value
        if "\0" in value:  # No system takes it in a path.
            raise wrong_value(self.draft, key, value, "text without a null character")
        if setting.key == "encoding" and not _is_encoding(value):
            allowed = "the name of an encoding, such as `latin-1`, `cp1252` or `gb18030`"
            raise wrong_value(self.draft, key, value, allowed)
        if value and (setting.is_split or setting.key in _INPUT_KEYS):
            return self._location(value, key)
        return value

    def _location(self, location: str, key: Key) -> str:
        if is_url(location) or is_corpus_name(location):
            return location
        path, beside_config = absolute(location), absolute(self.config_folder / location)
        if not exists(path) and exists(beside_config):
            raise self.draft.error(
                key,
                f"`{dotted(key)}` is '{location}', which exists beside the config but not in the "
                f"working directory, {Path.cwd()}, where paths start. Run from the config's "
                f"folder, or write {beside_config}",
            )
        return path


def _is_encoding(name: str) -> bool:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return False
    return True
