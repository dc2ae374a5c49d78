"""Reads a config, with the checks that depend on the tasks and cells that exist."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from seq2rnn.config.draft import Draft
from seq2rnn.config.loading import load_config
from seq2rnn.config.locations import absolute
from seq2rnn.config.mistakes import wrong_value
from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.config.schema import BUILT_IN_CELLS, Config
from seq2rnn.tasks.registry import TASKS


def read_config(source: str | Path | Mapping[str, Any], overrides: Sequence[str] = ()) -> Config:
    """In the result, `output` is set and every path is absolute."""
    config = load_config(source, overrides, _check)
    output = config.output or TASKS[config.task].default_output(config.data)
    return config.model_copy(update={"output": absolute(output)})


def unused_settings(config: Config) -> Iterator[str]:
    """The settings that a config changes, although its task does not use them."""
    for name in TASKS[config.task].unused_settings:
        section_name, key = name.split(".")
        section = getattr(config, section_name)
        # A run's own config has the resolved value of a setting that was left unset.
        kinds: Any = type(section), ResolvedConfig.model_fields[section_name].annotation
        if all(getattr(section, key) != kind.model_fields[key].default for kind in kinds):
            yield name


def _check(config: Config, draft: Draft) -> None:
    if config.task not in TASKS:
        raise wrong_value(draft, ("task",), config.task, _one_of(list(TASKS)))
    if config.model.cell not in (cells := [*BUILT_IN_CELLS, *_custom_cells()]):
        allowed = f"{_one_of(cells)}. A cell of your own must be imported first, as --cells does"
        raise wrong_value(draft, ("model", "cell"), config.model.cell, allowed)
    for name in _custom_cells():
        if name.lower() == config.model.cell and config.model.cell in BUILT_IN_CELLS:
            problem = f"your class {name} has the name of a built-in cell. Give it another name."
            raise draft.error(("model", "cell"), problem)
    TASKS[config.task].check_config(config, draft)


def _custom_cells() -> list[str]:
    """There can be none until their base class is imported, so TensorFlow is not loaded here."""
    module = sys.modules.get("seq2rnn.layers.cell")
    return list(module.CUSTOM_CELLS) if module else []


def _one_of(names: list[str]) -> str:
    return "one of " + ", ".join(f"`{name}`" for name in names)
