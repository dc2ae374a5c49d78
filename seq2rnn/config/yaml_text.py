"""Reads and writes YAML 1.2 as plain values. The size limits are far above any real config."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import webencodings
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, ReusedAnchorWarning
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.representer import SafeRepresenter

from seq2rnn.config.draft import Draft, Key, dotted
from seq2rnn.config.locations import absolute
from seq2rnn.errors import UserError

MAX_BYTES = 1_000_000
MAX_VALUES = 20_000
MAX_DEPTH = 20

_TOO_MANY = f"a config may hold at most {MAX_VALUES:,} keys and values, with its aliases expanded."
_TOO_DEEP = f"a config may nest at most {MAX_DEPTH} levels deep."
_SYNTAX_HINT = "Indent with spaces, close each bracket, and put unusual text in 'single quotes'."
_STANDARD_TAG = "tag:yaml.org,2002:"

Place = Callable[[int], str]
"""Describes a line, counted from 1, for the start of an error message."""


def read_yaml(path: str | Path) -> Draft:
    draft = parse_yaml(_read_text(path), lambda line: f"{path}, line {line}")
    draft.places[()] = str(path)
    return draft


def parse_yaml(text: str, place: Place) -> Draft:
    try:
        with warnings.catch_warnings(action="ignore", category=ReusedAnchorWarning):
            _check_size(text, place)
            root = _yaml().compose(text)
    except UserError:
        raise
    except (AssertionError, OverflowError, ValueError) as error:  # As for `%YAML 1.3`.
        raise UserError(f"{place(1)} or below: this is not valid YAML 1.2: {error}.") from None
    except MarkedYAMLError as error:
        raise _syntax_error(error, place) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        problem = f"remove the character U+{error.character:04X}, or save the config as UTF-8."
        raise UserError(f"{place(line)}: {problem}") from None
    return _DraftBuilder(place).build(root)


def format_yaml(values: Any) -> str:
    yaml = _yaml()
    yaml.Representer = _Representer
    yaml.default_flow_style = False
    yaml.width = MAX_BYTES
    yaml.representer.sort_base_mapping_type_on_output = False
    text = io.StringIO()
    yaml.dump(values, text)
    return text.getvalue()


class _Representer(SafeRepresenter):
    """Escapes unprintable characters. Without that, U+0085 would be read back as a space."""

    def represent_scalar(self, tag: Any, value: Any, style: Any = None, anchor: Any = None) -> Any:
        return super().represent_scalar(tag, value, style if value.isprintable() else '"', anchor)


def _yaml() -> YAML:
    return YAML(typ="safe", pure=True)  # The parser written in C knows only YAML 1.1.


def _read_text(path: str | Path) -> str:
    try:
        with Path(absolute(path)).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"{path}: cannot read this config ({error.strerror}). "
            "Name a YAML file; `seq2rnn init` writes one."
        ) from None
    if len(content) > MAX_BYTES:
        raise UserError(f"{path}: a config may be at most 1 MB. Is this a data file?")
    try:
        return webencodings.decode(content, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from None


def _check_size(text: str, place: Place) -> None:
    """Refuses a huge or deep document as soon as the parser has seen enough of it."""
    depth = 0
    for count, event in enumerate(_yaml().parse(text)):
        if isinstance(event, CollectionStartEvent):
            depth += 1
        elif isinstance(event, CollectionEndEvent):
            depth -= 1
        if count > MAX_VALUES or depth > MAX_DEPTH:
            problem = _TOO_DEEP if depth > MAX_DEPTH else _TOO_MANY
            raise UserError(f"{place(event.start_mark.line + 1)}: {problem}")


def _syntax_error(error: MarkedYAMLError, place: Place) -> UserError:
    problem = error.problem
    if error.context_mark:
        problem = f"{error.context} from line {error.context_mark.line + 1}, {problem}"
    line = error.problem_mark.line + 1
    return UserError(f"{place(line)}: this is not valid YAML: {problem}. {_SYNTAX_HINT}")


class _DraftBuilder:
    """Turns nodes into values, noting the line of each. An alias becomes a copy.

    Aliases can make a small document huge or endless, so the limits are checked again here.
    """

    def __init__(self, place: Place) -> None:
        self.place = place
        self.draft = Draft(values=None, places={(): place(1)})
        self.construct = _yaml().constructor.construct_object

    def build(self, root: Node | None) -> Draft:
        if root is not None:
            self.draft.values = self._value(root, ())
        return self.draft

    def _value(self, node: Node, key: Key) -> Any:
        self.draft.places.setdefault(key, self._place_of(node))
        if len(key) > MAX_DEPTH:
            raise self.draft.error(key, _TOO_DEEP)
        if len(self.draft.places) > MAX_VALUES:
            raise self.draft.error(key[:1], _TOO_MANY)
        if not str(node.tag).startswith(_STANDARD_TAG) or "/" in str(node.tag):
            raise self.draft.error(key, f"a config has no tag `{node.tag}`. Give a plain value.")
        if isinstance(node, MappingNode):
            return self._mapping(node, key)
        if isinstance(node, SequenceNode):
            return [self._value(item, (*key, index)) for index, item in enumerate(node.value)]
        return self._scalar(node)

    def _mapping(self, node: MappingNode, key: Key) -> dict[str, Any]:
        mapping = {}
        for name, value in node.value:
            here = self._place_of(name)
            if not isinstance(name, ScalarNode):
                raise UserError(f"{here}: a key must be a word, not a list or a mapping.")
            inner = (*key, name.value)
            if first := self.draft.places.get(inner):
                raise UserError(f"{here}: `{dotted(inner)}` is already set at {first}. Keep one.")
            self.draft.places[inner] = here
            mapping[name.value] = self._value(value, inner)
        return mapping

    def _scalar(self, node: Node) -> Any:
        """A number, a boolean or None if the node is one. Anything else is text, even a date."""
        if str(node.tag).removeprefix(_STANDARD_TAG) not in ("int", "float", "bool", "null"):
            return node.value
        try:
            return self.construct(node)
        except (ValueError, LookupError):
            return node.value

    def _place_of(self, node: Node) -> str:
        return self.place(node.start_mark.line + 1)
