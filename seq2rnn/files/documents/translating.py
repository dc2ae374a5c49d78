"""Gives units their translations, from a function that translates coded text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import regex

from seq2rnn.errors import UserError
from seq2rnn.files.documents.inline import Passage, arrange, merged
from seq2rnn.files.documents.units import Content, Inline, Unit
from seq2rnn.files.documents.wrapping import lacks_words
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text import coded
from seq2rnn.text.cleaning import normalise
from seq2rnn.text.stages.adapting import loosely
from seq2rnn.text.stages.folding import plain_typography, remove_invisible
from seq2rnn.text.stages.memory import MemoryMatch
from seq2rnn.text.stages.resources import Resources

MAX_SEGMENT_CHARACTERS = 100_000
MAX_SEGMENTS = 200_000
MIN_SIMILARITY_TO_NAME = 0.5

_QUOTE, _DASH = regex.compile(r"[\p{Quotation_Mark}ʼ´`′″]"), regex.compile(r"[\p{Pd}−]")
# French puts a space before some marks, and at times that is all there is to translate.
_SPACES_AND_PAIRS = regex.compile(rf"\s++(?![:;!?])|[{coded.OPEN}{coded.CLOSE}]")


class Line(NamedTuple):
    text: str
    warnings: Sequence[str] = ()
    match: MemoryMatch | None = None
    coded: str = ""
    """In a report, the source with its anchors."""


Translate = Callable[[list[str]], list[Line]]
LookUp = Callable[[str], str | None]


def translate_units(
    units: Sequence[Unit], translate: Translate, resources: Resources, has_slots: bool
) -> list[Line]:
    """Sets the units' translations, and returns each passage's source with its warnings.

    A unit keeps its source if the file's readers could not use its translation.

    Args:
        resources: their memory is the one that `translate` uses.
        has_slots: whether the model can place a code. If not, each code stays where it is.
    """
    look_up, report = resources.look_up, list[Line]()
    arranged: dict[Unit, list[Inline | Passage]] = {}
    sources: list[str] = []
    for unit in units:
        if _take_approved(unit, look_up):
            match = resources.memory and resources.memory.exact_match(unit.message)
            unit.match = _worth_naming(match, unit.message)
            report.append(Line(unit.message, (), match))
            continue
        arranged[unit] = arrange(unit.content, moves_codes=has_slots)
        sources += _lines(arranged[unit])
        if len(sources) > MAX_SEGMENTS:
            raise UserError(
                f"The document is over the limit of {MAX_SEGMENTS:,} segments. Split it."
            )
    results = _translate_each_once(sources, translate, look_up)
    for unit, items in arranged.items():
        warning = _fill(unit, items, results)
        if not has_slots and _lines(items) != _lines(arrange(unit.content, moves_codes=True)):
            warning = warning or "markup"
        if len(lines := _lines(items)) == 1:
            unit.match = _worth_naming(results[lines[0]].match, lines[0])
        for line in _lines(items):
            warnings = dict.fromkeys(filter(None, [*results[line].warnings, warning]))
            report.append(Line(_without_anchors(line), list(warnings), results[line].match, line))
    return report


def _worth_naming(match: MemoryMatch | None, source: str) -> MemoryMatch | None:
    """An exact match with other values would only show someone else's numbers or addresses."""
    if not match or match.similarity < MIN_SIMILARITY_TO_NAME:
        return None
    return match if match.similarity < 1 or loosely(match.source) == loosely(source) else None


def _lines(items: list[Inline | Passage]) -> list[str]:
    return [item.line for item in items if isinstance(item, Passage)]


def _without_anchors(line: str) -> str:
    """The line as a user would look for it."""
    return " ".join(coded.SIGN.sub("", line).split())


def _take_approved(unit: Unit, look_up: LookUp) -> bool:
    """A message is looked up whole, because a memory does not have its parts one by one."""
    text = unit.message.strip()
    approved = look_up(text) if text and len(unit.content) > 1 else None
    return bool(approved and _accept(unit, [unit.message.replace(text, approved)]))


def _translate_each_once(
    sources: list[str], translate: Translate, look_up: LookUp
) -> dict[str, Line]:
    if len(longest := max(sources, key=len, default="")) > MAX_SEGMENT_CHARACTERS:
        raise UserError(
            f"The paragraph {excerpt(_without_anchors(longest))} is over the limit of "
            f"{MAX_SEGMENT_CHARACTERS:,} characters. Split it."
        )
    sources = list(dict.fromkeys(sources))
    results = dict(zip(sources, translate(sources) if sources else [], strict=True))
    for source, result in results.items():
        if sorted(coded.anchors_of(result.text)) != sorted(coded.anchors_of(source)):
            # No stage should lose a code, but if one does, the file must not be damaged.
            results[source] = Line(source, ["untranslated"])
        elif _is_echo(result.text, source) and not look_up(source):
            results[source] = result._replace(text=source)
    return results


def _fill(unit: Unit, items: list[Inline | Passage], results: dict[str, Line]) -> str | None:
    """Gives the unit its translation, and returns a warning if there is cause for one."""
    content: list[Inline] = []
    warning = None
    for item in items:
        if isinstance(item, Passage):
            translation = results[item.line].text
            content += item.translated(translation)
            if lacks_words(item.pieces, translation):
                warning = "markup"
        else:
            content.append(item)
    return warning if _accept(unit, merged(content)) else "untranslated"


def _accept(unit: Unit, translation: Content) -> bool:
    if translation != merged(unit.content):
        if unit.is_sound and not unit.is_sound(translation):
            return False
        unit.translation = translation
    return True


def _is_echo(translation: str, source: str) -> bool:
    """Whether a translation only repeats its source, so that the document can stay as it is.

    The text pipeline folds typography and capitals, and moves spaces and tags to words' ends.
    """
    old_values, new_values = (
        [anchor for anchor in coded.anchors_of(text) if anchor.sign == coded.VALUE]
        for text in (source, translation)
    )
    old, new = _folded(source), _folded(translation)
    gains_capitals = sum(map(str.isupper, new)) > sum(map(str.isupper, old))
    return new_values == old_values and new.lower() == old.lower() and not gains_capitals


def _folded(text: str) -> str:
    text = normalise(plain_typography(remove_invisible(text)), "NFKC")
    return _DASH.sub("-", _QUOTE.sub("'", _SPACES_AND_PAIRS.sub("", text)))
