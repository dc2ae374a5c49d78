import re
import tomllib
from pathlib import Path

import pytest

from seq2rnn import cli
from seq2rnn.cli.commands import COMMANDS

ROOT = Path(__file__).parents[1]


def prose_of(page):
    return "".join(page.read_text(encoding="utf-8").split("```")[::2])


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = page.parent / link if link else page
            assert target.exists(), f"{page.name}: {link}"
            assert not anchor or anchor in anchors_of(target), f"{page.name}: {link}#{anchor}"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(command, capsys):
    cli.run([command, "--help"])
    options = set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
    documented = re.findall(r"--[a-z-]+", (ROOT / "docs/commands.md").read_text(encoding="utf-8"))
    assert options - set(documented) == set()


def test_the_light_install_lacks_only_what_training_and_exporting_need():
    full, light = (
        set(tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"])
        for folder in (ROOT, ROOT / "light")
    )
    assert light < full
    names = {re.match(r"[\w-]+", requirement)[0] for requirement in full - light}
    for_training = {"ftfy", "joblib", "keras", "matplotlib", "py3langid", "tensorflow"}
    assert names == for_training | {"onnx", "tensorflow-text", "tf2onnx"}


def test_the_files_that_the_page_on_the_code_names_exist():
    named = re.findall(r"`(\w+(?:/\w+)+\.py)`", (ROOT / "docs/code.md").read_text(encoding="utf-8"))
    assert named
    assert [x for x in named if not ((ROOT / "seq2rnn" / x).exists() or (ROOT / x).exists())] == []
