"""Recognises the formats that are not translated, and says what to do with such a file."""

from seq2rnn.errors import UserError
from seq2rnn.text.languages import is_language_code, is_major_language

# identify knows the formats of programmers. These are those of offices and of translators.
_CONTAINERS = "docm epub idml mobi numbers odp ods odt pages pdf ppt pptx rtf xls xlsm xlsx"
_STRUCTURED = (
    "ass desktop dfxp ftl jsonc jsonl ndjson plist rc resw sbv sgm sgml ssa strings stringsdict "
    "tbx tmx ttml xcstrings"
)


def is_container(ending: str) -> bool:
    """Whether the ending is that of an office's file, which has no lines of text."""
    return ending.removeprefix(".") in _CONTAINERS.split()


def is_structured(ending: str) -> bool:
    """Whether the ending is that of text with keys or syntax, such as YAML or a program.

    Corpora are named by their language or side, so `.pl` is Polish and `.s` a source.
    """
    from identify.extensions import EXTENSIONS

    name = ending.removeprefix(".")
    tags = EXTENSIONS.get(name, set())
    if name in _STRUCTURED.split():
        return True
    if "text" not in tags or "plain-text" in tags or len(name) == 1:
        return False
    return not (is_language_code(name) and is_major_language(name))


def unread_error(name: str, kind: str, endings: list[str], has_lines: bool) -> UserError:
    """`has_lines` tells whether the user could have the file translated as lines of text."""
    message = (
        f"{name} is in the format {kind}, which seq2rnn does not translate. Export XLIFF from the "
        f"program that uses it, or convert it to one of these: {', '.join(endings)}."
    )
    if has_lines:
        message += " To translate each line as it stands, with any keys, give --format text."
    return UserError(message)
