"""Holds the languages that a document declares against those of a model."""

import re
from collections.abc import Sequence

from seq2rnn.errors import UserError
from seq2rnn.files.documents.units import Languages
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.languages import (
    Direction,
    base_language,
    names_language,
    scripts_differ,
    usual_script,
)

_TAG = re.compile(r"[A-Za-z]{2,3}(?:[_-][A-Za-z0-9]{1,8}){0,5}")
_RIGHT_TO_LEFT = ("Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa")


def narrow(
    directions: list[Direction], declared: Sequence[Languages], name: str
) -> list[Direction]:
    """The directions that fit all that a document declares. It is an error if none does."""
    for languages in dict.fromkeys(declared):
        if not (fitting := [x for x in directions if _fits(languages, x)]):
            sides = zip(("from", "into"), languages, strict=True)
            said = " ".join(f"{word} {excerpt(code)}" for word, code in sides if code)
            raise UserError(
                f"{name} says that it is to be translated {said}, but the model translates "
                f"{', '.join(map(str, directions))}. Use another model, or correct the language "
                "in the file."
            )
        exact = [x for x in fitting if language_tag(x.target) == language_tag(languages.target)]
        directions = exact or fitting
    return directions


def language_tag(language: str) -> str:
    """A language as a file may declare it: `pt-BR` for `pt_BR`, and `de` for `German` or `deu`."""
    import langcodes

    if "@" in language and (script := usual_script(language)):  # gettext writes sr@latin.
        language = f"{re.split('[_.@]', language)[0]}-{script}"
    if _TAG.fullmatch(language) and langcodes.tag_is_valid(language):
        return langcodes.standardize_tag(language)
    return code if _TAG.fullmatch(code := base_language(language).replace("_", "-")) else "und"


def is_right_to_left(language: str) -> bool:
    return usual_script(language) in _RIGHT_TO_LEFT


def _fits(declared: Languages, direction: Direction) -> bool:
    return all(not a or _is_same(a, b) for a, b in zip(declared, direction, strict=True))


def _is_same(declared: str, label: str) -> bool:
    """Regions may differ, but not scripts. What follows the code may be invalid, as in en-EN."""
    codes = (declared, re.split("[-_.@]", declared)[0])
    return any(names_language(x, label) for x in codes) and not scripts_differ(declared, label)
