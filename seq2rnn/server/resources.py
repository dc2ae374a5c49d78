"""Gives each of the models' directions its own part of the glossary and the memory."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from seq2rnn.errors import UserError
from seq2rnn.inference.resources import (
    names_its_languages,
    read_glossary,
    read_memory,
    read_resources,
)
from seq2rnn.messages import log
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.stages.resources import Resources

T = TypeVar("T")


def resources_for_each(
    profiles: Sequence[TextProfile],
    glossary: str | None,
    memory: str | None,
    keep: Sequence[str],
    needs_memory: bool,
) -> list[Resources]:
    """With `needs_memory`, a direction for which the file has nothing gets an empty memory."""
    glossaries = _read_for_each(profiles, read_glossary, "glossary", glossary)
    memories = _read_for_each(profiles, read_memory, "memory", memory)
    for number, profile in enumerate(profiles):
        if needs_memory and memories[number] is None:
            memories[number] = read_memory([], profile)
    patterns = [read_resources(profile, keep=keep).keep for profile in profiles]
    return list(map(Resources, glossaries, memories, patterns))


def _read_for_each(
    profiles: Sequence[TextProfile],
    read: Callable[[str, TextProfile], T],
    name: str,
    file: str | None,
) -> list[T | None]:
    """What the file has for each direction, or None. It must have something for one of them."""
    if file is None:
        return [None] * len(profiles)
    if len(profiles) == 1:
        return [read(file, profiles[0])]
    if not names_its_languages(file):
        raise UserError(
            f"The {name} {file} does not say which of the {len(profiles)} directions it is for. "
            "Give a table with a header that names the languages, or a TMX or TBX file."
        )
    found: list[T | None] = []
    used, errors = [], []
    for profile in profiles:
        try:
            found.append(read(file, profile))
            used.append(str(profile.direction))
        except UserError as error:
            found.append(None)
            errors.append(error)
    if not used:
        raise errors[0]
    log.info(f"The {name} is used for {', '.join(used)}.")
    return found
