"""Rewrites the tables of docs/config.md. Run it after any change to the schema."""

import ast
import json
from functools import cache
from itertools import pairwise
from pathlib import Path

from seq2rnn.config import schema
from seq2rnn.config.settings import Setting, keys_in, settings

PAGE = Path(__file__).parents[1] / "docs" / "config.md"
MARKER = "<!-- tools/config_docs.py writes all that follows, from seq2rnn/config/schema.py. -->"


def refreshed(page: str) -> str:
    prose, _ = page.split(MARKER)
    tables = [table(sections) for sections in sections_by_keys()]
    return "\n\n".join([prose + MARKER, *tables]) + "\n"


def sections_by_keys() -> list[list[str]]:
    """The names of all sections, grouped where they hold the same keys, as the splits do."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for section in dict.fromkeys(setting.section for setting in settings().values()):
        groups.setdefault(tuple(keys_in(section)), []).append(section)
    return list(groups.values())


def table(sections: list[str]) -> str:
    title = ", ".join(f"`{section}`" for section in sections if section) or "Top level"
    head = [f"### {title}", "", "| Key | Default | Range | Meaning |", "| --- | --- | --- | --- |"]
    rows = [
        row(setting)
        for setting in settings().values()
        if setting.section == sections[0] and (setting.owner, setting.key) in meanings()
    ]
    return "\n".join(head + rows)


@cache
def meanings() -> dict[tuple[str, str], str]:
    """The text under each setting, by its class and key. Pydantic would read it at every start."""
    found = {}
    module = ast.parse(Path(schema.__file__).read_text(encoding="utf-8"))
    for section in (node for node in module.body if isinstance(node, ast.ClassDef)):
        for neighbours in pairwise(section.body):
            match neighbours:
                case ast.AnnAssign(target=ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                    found[section.name, key] = text
    return found


def row(setting: Setting) -> str:
    meaning = " ".join(meanings()[setting.owner, setting.key].split()).replace("|", r"\|")
    return f"| `{setting.key}` | {default(setting)} | {setting.allowed} | {meaning} |"


def default(setting: Setting) -> str:
    if setting.required:
        return "required"
    if setting.schema.get("chosen"):
        return "[chosen](training.md#values-chosen-for-you)"
    value = setting.schema.get("default")
    if value is None:
        return "unset"
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
