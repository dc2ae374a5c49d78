"""Refuses XML entities, because they can expand without limit or refer to other files."""

from contextlib import suppress
from xml.parsers import expat

from seq2rnn.errors import UserError


def refuse_entities(name: str, head: str | bytes) -> None:
    """Raises at the first entity declaration in a document's start, before anything expands."""
    parser = expat.ParserCreate()

    def refuse(entity: str, *_: object) -> None:
        raise entity_error(f"{name}, line {parser.CurrentLineNumber}", entity)

    parser.EntityDeclHandler = refuse
    with suppress(expat.ExpatError, LookupError, UnicodeError):  # The real parser reports these.
        parser.Parse(head)


def entity_error(where: str, entity: str) -> UserError:
    return UserError(
        f"{where}: the XML entity {entity!r} is refused. The limit is the five entities that XML "
        "itself defines, such as &amp;. Replace the entity with its text."
    )
