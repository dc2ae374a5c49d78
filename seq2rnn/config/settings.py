"""The schema as a flat list of settings, described in words for error messages and the docs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from seq2rnn.config.schema import Config

JsonSchema = dict[str, Any]

_KINDS = {
    "boolean": "`true` or `false`",
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
}
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


@dataclass(frozen=True)
class Setting:
    """One key of the config, which may itself hold keys."""

    section: str
    """The dotted name of the key that holds this one. It is empty at the top level."""
    key: str
    owner: str
    """The name of the schema's class that has this key."""
    required: bool
    schema: JsonSchema

    @property
    def name(self) -> str:
        return f"{self.section}.{self.key}".removeprefix(".")

    @property
    def allowed(self) -> str:
        """What the value may be, as in `a whole number ≥ 1 and ≤ 8`."""
        return _describe(self.schema)

    @property
    def is_boolean(self) -> bool:
        return any(form.get("type") == "boolean" for form in _forms(self.schema))

    @property
    def is_split(self) -> bool:
        return any(map(_is_split, _forms(self.schema)))


@cache
def settings() -> dict[str, Setting]:
    """Every setting by its dotted name, in the schema's order."""
    return {setting.name: setting for setting in _settings_in(_root(), section="")}


def keys_in(section: str) -> list[str]:
    return [setting.key for setting in settings().values() if setting.section == section]


@cache
def _root() -> JsonSchema:
    return Config.model_json_schema()


def _settings_in(schema: JsonSchema, section: str) -> Iterator[Setting]:
    for form in _forms(schema):
        if "items" in form:
            yield from _settings_in(form["items"], section)
        for key, inner in form.get("properties", {}).items():
            setting = Setting(section, key, form["title"], key in form.get("required", ()), inner)
            yield setting
            yield from _settings_in(inner, setting.name)


def _forms(schema: JsonSchema) -> list[JsonSchema]:
    """The alternatives that a schema accepts besides null, with references followed."""
    if "$ref" in schema:
        return _forms(_root()["$defs"][schema["$ref"].removeprefix("#/$defs/")])
    if "anyOf" in schema:
        return [form for option in schema["anyOf"] for form in _forms(option)]
    return [] if schema.get("type") == "null" else [schema]


def _is_split(form: JsonSchema) -> bool:
    return form.get("items") == {"$ref": "#/$defs/Part"}


def _describe(schema: JsonSchema) -> str:
    return ", or ".join(map(_describe_form, _forms(schema)))


def _describe_form(form: JsonSchema) -> str:
    match form:
        case _ if _is_split(form):
            return "a path, a URL, `corpus:split`, a mapping, or a list of these"
        case {"type": "array", "title": title} if not form.keys() & {"items", "prefixItems"}:
            return title
        case {"const": only}:
            return f"`{only}`"
        case {"enum": choices}:
            return f"one of {_quoted(choices)}"
        case {"properties": keys}:
            return f"a mapping with keys from {_quoted(keys)}"
        case {"prefixItems": items}:
            return f"a list of {len(items)} items, each {_describe(items[0])}"
        case {"items": item}:
            return f"a list of items, each {_describe(item)}"
    bounds = [f"{sign} {form[bound]:.12g}" for bound, sign in _BOUNDS.items() if bound in form]
    return f"{_KINDS[form['type']]} {' and '.join(bounds)}".strip()


def _quoted(words: list[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)
