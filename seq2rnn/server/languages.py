"""The codes and names under which clients know the models' languages."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import langcodes

from seq2rnn.files.documents.languages import language_tag
from seq2rnn.text.languages import base_language, exact_language

LONGEST_LABEL = 64

_CLIENTS_CODES = {"pb": "pt-BR", "zt": "zh-Hant"}
"""No standard has these, but LibreTranslate's clients send them."""
_KEPT_APART = {"bih": "bh", "nob": "nb", "tgl": "tl", "twi": "tw"}
_KEPT_APART |= {code: code for code in ("cnr", "fat", "gug", "kmr", "mhr", "mnk", "prs")}
"""Weblate's codes for languages that Unicode's data merges with a relative, by ISO 639-3 code."""
_SUBTAGS = re.compile(r"(?<=^[A-Za-z]{2})[-_@].*|(?<=^[A-Za-z]{3})[-_@].*")


class Language(NamedTuple):
    code: str
    name: str
    """In English."""


def name_languages(labels: Iterable[str]) -> dict[str, Language]:
    """The language for each of the models' labels.

    Clients look for plain codes, so a region is kept only where it tells two languages apart.
    """
    tags = {label: _full_tag(label) for label in labels}
    uses = Counter(map(_listed_code, set(tags.values())))
    return {
        label: Language(tag if uses[_listed_code(tag)] > 1 else _listed_code(tag), _name(label))
        for label, tag in tags.items()
    }


def respell(label: str) -> str:
    """`sr-Latn` for `sr@latin`, and `pt-BR` for `pb`."""
    if label.casefold().endswith(("@latin", "@cyrillic")):
        return language_tag(label)
    return _CLIENTS_CODES.get(label.casefold(), label)


@lru_cache(maxsize=1024)
def written_language(label: str) -> tuple[str, str | None]:
    """The language and its script. A model can serve a request only if both are the same."""
    tag = _parse(label) or _parse(base_language(label))
    return base_language(label), tag.maximize().script if tag else None


def _full_tag(label: str) -> str:
    """The standard spelling: `pt-BR` for `pt_br`, and `de` for `deu` or `German`."""
    label = respell(label)
    language, base = _SUBTAGS.sub("", label), base_language(label)
    code = _KEPT_APART.get(exact_language(language), base)
    if tag := _parse(label):
        return "-".join(filter(None, [code, tag.script, tag.territory]))
    if language != label and not _parse(base):  # Weblate has variants such as `pt_BR@formal`.
        return label.replace("_", "-")
    return code


def _listed_code(full_tag: str) -> str:
    """The language, with its script if that is not the usual one: `sr-Latn`, but `sr` for Cyrillic.

    Weblate would take `zh` for either Chinese script, so one that the tag implies is always given.
    """
    code, script = full_tag.partition("-")[0], written_language(full_tag)[1]
    if code == full_tag or not _parse(full_tag):
        return full_tag
    is_usual = script == written_language(code)[1] and script not in ("Hans", "Hant")
    return code if is_usual else f"{code}-{script}"


def _name(label: str) -> str:
    tag = _parse(respell(label)) or _parse(base_language(label))
    return tag.display_name() if tag and not tag.display_name().startswith("Unknown") else label


def _parse(label: str) -> langcodes.Language | None:
    is_tag = len(label) <= LONGEST_LABEL and langcodes.tag_is_valid(label)
    is_private = label.casefold().startswith(("x-", "x_"))
    return langcodes.get(label) if is_tag and not is_private else None
