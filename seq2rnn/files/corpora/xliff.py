"""XLIFF 1.2 and 2. Only a unit whose translation is finished is a pair."""

from collections.abc import Iterator
from typing import Any

from seq2rnn.files.corpora.keyed import Record, keyed_pairs
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.xml import XmlFormat, language_of, read_entries, tag_of, text_of
from seq2rnn.files.opening import File
from seq2rnn.files.syntax.inline_codes import paired, separate_words, stand_alone
from seq2rnn.text.segment import Pair

_XLIFF = XmlFormat("XLIFF", roots=("xliff",), entries=("trans-unit", "unit"))
_LANGUAGES = ("source-language", "srcLang"), ("target-language", "trgLang")
_PAIRED_CODES = {"bpt", "ept", "it", "bx", "ex", "sc", "ec"}


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    units = read_entries(file, encoding, _XLIFF)
    records = (record for unit in units for record in _records(file.name, unit, sides))
    return keyed_pairs(file.name, records, sides)


def _records(name: str, unit: Any, sides: Sides) -> Iterator[Record]:
    if _inherited(unit, "translate") == "no":
        return
    for segment in unit.findall("{*}segment") or [unit]:
        elements = [segment.find(f"{{*}}{side}") for side in Pair._fields]
        if None in elements or not _is_finished(segment, elements[1]):
            continue
        texts = [separate_words(text_of(name, element, _spell)) for element in elements]
        if all(map(str.strip, texts)):
            yield segment.sourceline, dict(zip(_labels(elements, sides), texts, strict=True))


def _labels(elements: list[Any], sides: Sides) -> list[str]:
    """The two languages. One that is not stated is taken to be the one that was asked for."""
    if sides.columns or not sides.languages:
        return list(Pair._fields)
    stated = zip(elements, _LANGUAGES, sides.languages, strict=True)
    labels = [language_of(x) or _inherited(x, *keys) or wanted for x, keys, wanted in stated]
    return labels if labels[0] != labels[1] else list(Pair._fields)


def _is_finished(segment: Any, target: Any) -> bool:
    state = target.get("state") or segment.get("state", "")
    marks = f"{state} {segment.get('subState', '')}"
    return state not in ("new", "initial") and "needs-" not in marks


def _inherited(element: Any, *keys: str) -> str:
    values = (x.get(key) for x in (element, *element.iterancestors()) for key in keys)
    return next(filter(None, values), "")


def _spell(element: Any) -> str | None:
    """A placeholder that does not show its content is written as its id in braces."""
    if tag_of(element) == "cp":
        return " "  # It stands for a control character.
    if tag_of(element) not in ("ph", "x"):
        return paired(element.text or "") if tag_of(element) in _PAIRED_CODES else None
    unit = next(element.iterancestors("{*}unit", "{*}trans-unit"))
    data = {x.get("id"): x.text for x in unit.iterfind("{*}originalData/{*}data")}
    shown = map(element.get, ("equiv-text", "disp", "equiv"))
    content = next(filter(None, [element.text, data.get(element.get("dataRef")), *shown]), "")
    spelled = stand_alone(content, element.get("ctype") or element.get("subType", ""))
    is_unknown = spelled != " " and "<" not in content and spelled != content.strip()
    return f"{{{element.get('id', '')}}}" if is_unknown else spelled
