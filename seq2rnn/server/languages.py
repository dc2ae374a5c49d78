"""The codes and names under which clients know the models' languages."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import langcodes

from seq2rnn.text.languages import base_language

LONGEST_LABEL = 64


class Language(NamedTuple):
    code: str
    name: str
    """In English."""


def name_languages(labels: Iterable[str]) -> dict[str, Language]:
    """The language for each of the models' labels.

    Clients look for plain codes, so a region is kept only where it tells two languages apart.
    """
    tags = {label: full_tag(label) for label in labels}
    uses = Counter(map(plain_code, set(tags.values())))
    return {
        label: Language(tag if uses[plain_code(tag)] > 1 else plain_code(tag), _name(label))
        for label, tag in tags.items()
    }


@lru_cache(maxsize=1024)
def full_tag(label: str) -> str:
    """The standard spelling: `pt-BR` for `pt_br`, and `de` for `deu` or `German`."""
    base, tag = base_language(label), _parse(label)
    return "-".join(filter(None, [base, tag.script, tag.territory])) if tag else base


@lru_cache(maxsize=1024)
def plain_code(label: str) -> str:
    """The language, with its script if that is not the usual one: `zh-Hant` for `zh-TW`."""
    base, tag = base_language(label), _parse(full_tag(label))
    if not tag or tag.maximize().script == langcodes.get(base).maximize().script:
        return base
    return f"{base}-{tag.maximize().script}"


def _name(label: str) -> str:
    tag = _parse(label) or _parse(base_language(label))
    return tag.display_name() if tag and not tag.display_name().startswith("Unknown") else label


def _parse(label: str) -> langcodes.Language | None:
    is_tag = len(label) <= LONGEST_LABEL and langcodes.tag_is_valid(label)
    return langcodes.get(label) if is_tag else None
