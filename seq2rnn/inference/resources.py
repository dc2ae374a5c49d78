"""Reads and checks a glossary, a translation memory and patterns to keep. It needs no model."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

import regex
from pydantic import ValidationError

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.parts import read_entries
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.cleaning import clean
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair
from seq2rnn.text.stages.glossary import Glossary
from seq2rnn.text.stages.memory import Memory
from seq2rnn.text.stages.resources import Resources

MAX_TERM_CHARACTERS = 200
MAX_ENTRIES = 2_000_000

_LITERAL_BRACE = re.compile(r"(\\[pPN]\{|\\.|\{\d*,?\d*\})|\{")
"""`re` takes `{s}` for text, but `regex` takes it for a request to match approximately."""


def read_resources(
    profile: TextProfile,
    glossary: Any = None,
    memory: Any = None,
    keep: Any = (),
    encoding: str | None = None,
) -> Resources:
    """What has been read before is passed through, so that a stream of text reads it only once."""
    patterns = _patterns(keep)
    if (glossary is not None or patterns) and not profile.literals:
        raise UserError(
            "A glossary and `keep` need a model with slots, but this one was trained with "
            "`data.copy_literals: false`, or with a tokenizer that cannot spell them."
        )
    if not isinstance(glossary, Glossary | None):
        terms = _read(glossary, "glossary", profile, encoding)
        if too_long := next((x for x in terms if len(x.source) > MAX_TERM_CHARACTERS), None):
            raise UserError(
                f"The glossary's term {excerpt(too_long.source)} is over the limit of "
                f"{MAX_TERM_CHARACTERS} characters. Give whole sentences as a memory instead."
            )
        glossary = Glossary(terms, profile.target_language)
    if not isinstance(memory, Memory | None):
        memory = Memory(_read(memory, "memory", profile, encoding))
    return Resources(glossary, memory, patterns)


def _read(given: Any, name: str, profile: TextProfile, encoding: str | None) -> list[Pair]:
    """The entries that have both sides, from a file, a dict, a list of pairs or a DataFrame."""
    try:
        if isinstance(given, str | os.PathLike):
            part = Part(path=os.path.expanduser(given), encoding=encoding)  # noqa: PTH111
        else:
            part = Part(pairs=list(given.items()) if isinstance(given, Mapping) else given)
    except ValidationError:
        raise UserError(
            f"The {name} must be a file, a dict or a list of pairs of strings."
        ) from None
    entries = []
    for pair in read_entries(part, (profile.source_language, profile.target_language)):
        if all(map(clean, pair)):
            entries.append(pair)
        if len(entries) > MAX_ENTRIES:
            raise UserError(
                f"The {name} is over the limit of {MAX_ENTRIES:,} entries. Give a part."
            )
    if part.path and not entries:
        raise UserError(
            f"The {name} {part.path} has no entry with both {profile.source_language} and "
            f"{profile.target_language}. Give a file with a column for each."
        )
    return entries


def _patterns(keep: Any) -> list[regex.Pattern[str]]:
    """From one pattern or several, as text or compiled by `re` or `regex`."""
    patterns = []
    for given in (
        keep if isinstance(keep, Iterable) and not isinstance(keep, str) else filter(None, [keep])
    ):
        text = getattr(given, "pattern", given)
        try:
            pattern = given if isinstance(given, regex.Pattern) else _compile(given)
            matches_nothing = pattern.fullmatch("")
        except (regex.error, TypeError, ValueError, OverflowError, RecursionError) as error:
            raise UserError(
                f"The pattern to keep, {excerpt(str(text))}, is not a regular expression: {error}."
            ) from None
        if matches_nothing:
            raise UserError(
                f"The pattern to keep, {excerpt(str(text))}, matches the empty text. Make it "
                "need at least one character, for instance with + in place of *."
            )
        patterns.append(pattern)
    return patterns


def _compile(given: Any) -> regex.Pattern[str]:
    """Gives a pattern the meaning that it has in `re`. Only `regex` can stop a slow one."""
    text, flags = (given.pattern, given.flags) if isinstance(given, re.Pattern) else (given, 0)
    flags = flags & (re.I | re.M | re.S | re.X) | (regex.ASCII if flags & re.ASCII else 0)
    return regex.compile(_LITERAL_BRACE.sub(lambda x: x[1] or r"\{", text), flags)
