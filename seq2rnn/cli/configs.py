"""What `fit` and `data` are given: a config, a run to go on with, or a corpus."""

import json
import os
import re
from pathlib import Path
from typing import Any

from seq2rnn.config.locations import absolute, exists, is_corpus_name, is_stream, is_url
from seq2rnn.config.schema import Config
from seq2rnn.config.yaml_text import MAX_BYTES
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.folders import list_files
from seq2rnn.files.corpora.parts import ENDINGS, are_aligned
from seq2rnn.files.opening import suffix_of
from seq2rnn.messages.quoting import excerpt
from seq2rnn.storage.run_folder import Run

_LANGUAGE_KEYS = ("data.source_language", "data.target_language")
_CONFIG_KEY = re.compile(rf"""(?m)^[ {{]*["']?({"|".join(Config.model_fields)})["']?\s*:""")


def choose_config(
    first: str, others: list[str], source: str | None, target: str | None
) -> tuple[str | Path | dict[str, Any], list[str]]:
    """A config and its overrides, from a command's arguments and its --from and --to."""
    languages = zip(_LANGUAGE_KEYS, (source, target), strict=True)
    overrides = [_override(key, code) for key, code in languages if code is not None]
    run = Run(absolute(first))
    if os.path.isdir(run.folder) and run.has_started:  # noqa: PTH112  It never raises.
        return run.config, [_override("output", str(run.folder)), *overrides, *others]
    if _is_config(first, has_languages=bool(overrides)):
        return first, overrides + others

    if not _is_location(first):
        raise UserError(f"{first} does not exist. Give a corpus, or a config from `seq2rnn init`.")
    locations = [first]
    for argument in others:
        (locations if _is_location(argument) else overrides).append(argument)
    keys = {override.partition("=")[0].strip() for override in overrides}
    if "task" not in keys and not keys.issuperset(_LANGUAGE_KEYS):
        raise UserError(
            f"{first} is no config, so it is taken for a corpus. Give its two languages, as in "
            "--from en --to de, or another task, as in task=classify."
        )
    if stray := next((x for x in overrides if "=" not in x), None):
        raise UserError(
            f"{excerpt(stray)} is neither a file that exists nor a setting. Write a setting as "
            "KEY=VALUE, such as training.max_minutes=20."
        )
    return {"data": {"train": _training_split(locations, (source or "", target or ""))}}, overrides


def _override(key: str, text: str) -> str:
    return f"{key}={json.dumps(text, ensure_ascii=False)}"


def _is_config(location: str, has_languages: bool) -> bool:
    """A config may have any name. One that is not named as YAML is known by its keys."""
    if suffix_of(location) in (".yaml", ".yml"):
        return True
    path = Path(absolute(location))
    if has_languages or not os.path.exists(path):  # noqa: PTH110
        return False
    if is_stream(path) or path.is_dir():
        return is_stream(path)
    with path.open("rb") as file:
        text = file.read(MAX_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    return _CONFIG_KEY.search(re.sub(r"#.*", "", text).lstrip()[:1000]) is not None


def _is_location(argument: str) -> bool:
    if is_url(argument) or is_corpus_name(argument) or exists(absolute(argument)):
        return True
    return "=" not in argument and list_files(absolute(argument)) is not None


def _training_split(locations: list[str], languages: tuple[str, str]) -> Any:
    """Two files are aligned, unless their formats hold both sides. Their names may swap them."""
    if len(locations) != 2 or any(is_corpus_name(x) or Path(x).is_dir() for x in locations):
        return locations
    source, target = locations
    if any(suffix_of(x) in (*ENDINGS, ".zip") for x in locations):
        return locations
    if are_aligned(target, source, languages) and not are_aligned(source, target, languages):
        source, target = target, source
    return {"source": source, "target": target}
