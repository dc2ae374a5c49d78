"""Reads and checks a glossary, a translation memory and patterns to keep. It needs no model."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import regex
from pydantic import ValidationError

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.opening import recording_files
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.cleaning import clean
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.languages import Direction
from seq2rnn.text.memory_index import MemoryIndex
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair
from seq2rnn.text.stages.glossary import Glossary
from seq2rnn.text.stages.memory import TranslationMemory, entry_of
from seq2rnn.text.stages.numbers import NumberFormat
from seq2rnn.text.stages.resources import Resources

MAX_TERM_CHARACTERS = 200
MAX_ENTRIES = 2_000_000
LARGE_MEMORY = 20_000
_INDEX = "memory.sqlite"

_LITERAL_BRACE = re.compile(r"(\\[pPN]\{|\\.|\{\d*,?\d*\})|\{")
"""`re` takes `{s}` for text, but `regex` takes it for a request to match approximately."""


def read_resources(
    profile: TextProfile, glossary: Any = None, memory: Any = None, keep: Any = None
) -> Resources:
    """A job calls this once for each direction, and gives the result to each of its searches."""
    patterns = _read_patterns(keep)
    if patterns:
        _require_slots(profile)
    return Resources(
        None if glossary is None else read_glossary(glossary, profile),
        None if memory is None else read_memory(memory, profile),
        patterns,
    )


def read_glossary(given: Any, profile: TextProfile) -> Glossary:
    _require_slots(profile)
    terms = map(_checked_term, _entries(given, "glossary", profile.direction))
    return Glossary(terms, profile.target_language)


def read_memory(given: Any, profile: TextProfile) -> TranslationMemory:
    numbers = NumberFormat(profile, SpanFinder(profile.literals, profile.copying))
    indexes = [MemoryIndex.new(), _index_of(given, profile.direction)]
    return TranslationMemory(indexes, profile.target_language, numbers.localised)


def checked_pairs(given: Any, profile: TextProfile) -> list[Pair]:
    """The entries of what could be given as a memory."""
    return list(_entries(given, "memory", profile.direction))


def _index_of(given: Any, direction: Direction) -> MemoryIndex:
    """The index of a large file is kept in the cache, for as long as the file stays the same."""
    from seq2rnn.corpus import cache
    from seq2rnn.files.corpora.folders import list_files

    key = None
    if isinstance(given, str | os.PathLike):
        location = os.path.expanduser(given)  # noqa: PTH111
        key = "memory", direction, Path(location).absolute(), list_files(location)
        if folder := cache.find_entry(key):
            with suppress(*cache.DAMAGE_ERRORS):
                return MemoryIndex.open(cache.verified(folder) / _INDEX)
    index = MemoryIndex.new()
    with recording_files() as sources:
        entries = map(entry_of, _entries(given, "memory", direction))
        first = list(islice(entries, LARGE_MEMORY))
        if is_kept := key and len(first) == LARGE_MEMORY:
            log.info("Indexing the memory. That takes a while, but only after it has changed.")
        index.add(chain(first, entries))
    index.seal()
    if is_kept and all(sources.values()):  # A pipe has no hash.
        with suppress(OSError, UserError):  # Without the cache, the next start is only slower.
            cache.add_entry(key, sources, lambda folder: index.save(folder / _INDEX))
    return index


def names_its_languages(file: str) -> bool:
    """A file that names no languages can be read for any, even for the unassigned qaa and qab."""
    try:
        next(_entries(file, "file", Direction("qaa", "qab")))
    except UserError:
        return True
    return False


def _require_slots(profile: TextProfile) -> None:
    if not profile.literals:
        raise UserError(
            "A glossary and `keep` need a model with slots, but this one was trained with "
            "`data.copy_literals: false`, or with a tokenizer that cannot spell them."
        )


def _checked_term(term: Pair) -> Pair:
    if len(term.source) > MAX_TERM_CHARACTERS:
        raise UserError(
            f"The glossary's term {excerpt(term.source)} is over the limit of "
            f"{MAX_TERM_CHARACTERS} characters. Give whole sentences as a memory instead."
        )
    return term


def _entries(given: Any, name: str, direction: Direction) -> Iterator[Pair]:
    """Streams the entries that have both sides, from files, a dict, pairs or a DataFrame."""
    from seq2rnn.files.corpora.folders import read_files
    from seq2rnn.files.corpora.parts import read_entries

    try:
        if isinstance(given, str | os.PathLike):
            part = Part(path=os.path.expanduser(given))  # noqa: PTH111
        else:
            part = Part(pairs=given.items() if isinstance(given, Mapping) else given)
    except ValidationError:
        raise UserError(
            f"The {name} must be a file, a dict or a list of pairs of strings."
        ) from None
    pairs = read_files(part, direction, read_entries, parallel=True)
    complete = (pair for pair in pairs if all(map(clean, pair)))
    count = 0
    for count, pair in enumerate(complete, 1):
        if count > MAX_ENTRIES:
            raise UserError(
                f"The {name} is over the limit of {MAX_ENTRIES:,} entries. Give a part."
            )
        yield pair
    if part.path and not count:
        raise UserError(
            f"The {name} {part.path} has no entry with both {direction.source} and "
            f"{direction.target}. Give a file with a column for each, and at least one row."
        )


def _read_patterns(keep: Any) -> list[regex.Pattern[str]]:
    if isinstance(keep, Iterable) and not isinstance(keep, str):
        return list(map(checked_pattern, keep))
    return [checked_pattern(keep)] if keep else []


def checked_pattern(given: Any) -> regex.Pattern[str]:
    """From a text, or a pattern that `re` or `regex` has compiled."""
    shown = excerpt(str(getattr(given, "pattern", given)))
    try:
        pattern = given if isinstance(given, regex.Pattern) else _compile(given)
        matches_nothing = pattern.fullmatch("")
    except (regex.error, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise UserError(
            f"The pattern to keep, {shown}, is not a regular expression: {error}."
        ) from None
    if matches_nothing:
        raise UserError(
            f"The pattern to keep, {shown}, matches the empty text. Make it need at least one "
            "character, for instance with + in place of *."
        )
    return pattern


def _compile(given: Any) -> regex.Pattern[str]:
    """Gives a pattern the meaning that it has in `re`. Only `regex` can stop a slow one."""
    text, flags = (given.pattern, given.flags) if isinstance(given, re.Pattern) else (given, 0)
    shared_flags = flags & (re.I | re.M | re.S | re.X)
    ascii_flag = regex.ASCII if flags & re.ASCII else 0  # The two modules number it differently.
    escaped = _LITERAL_BRACE.sub(lambda x: x[1] or r"\{", text)
    return regex.compile(escaped, shared_flags | ascii_flag)
