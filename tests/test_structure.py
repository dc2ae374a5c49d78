import ast
import re
from pathlib import Path

import pytest

from seq2rnn import cli

ROOT = Path(__file__).parents[1]
PARTS = [
    *(
        "errors",
        "console",
        "signals",
        "languages",
        "runtime",
        "atomic",
        "config",
        "data",
        "metrics",
    ),
    *("storage", "device", "layers", "search", "models", "inference", "training", "tasks"),
    *("report", "api", "cli"),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", PARTS)
def test_a_part_imports_only_the_parts_before_it(part):
    files = [*ROOT.glob(f"seq2rnn/{part}.py"), *ROOT.glob(f"seq2rnn/{part}/**/*.py")]
    assert files
    later = PARTS[PARTS.index(part) + 1 :]
    for path in files:
        used = {name.split(".")[1] for name in imports(path) if name.startswith("seq2rnn.")}
        assert not used.intersection(later), path


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = "".join(page.read_text(encoding="utf-8").split("```")[::2])
        for link in re.findall(r"\]\((?!http)([^)#]+)", prose):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


@pytest.mark.parametrize("command", [x.callback.__name__ for x in cli.app.registered_commands])
def test_every_option_is_documented(command, capsys):
    cli.run([command, "--help"])
    options = set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
    documented = re.findall(r"--[a-z-]+", (ROOT / "docs/commands.md").read_text(encoding="utf-8"))
    assert options - set(documented) == {"--help"}
