import runpy
from pathlib import Path

from seq2rnn.config.settings import keys_in, settings

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "config_docs.py"))
PAGE = TOOL["PAGE"].read_text(encoding="utf-8")


def test_the_page_is_up_to_date():
    assert TOOL["refreshed"](PAGE) == PAGE, "run: tools/run python tools/config_docs.py"


def test_every_setting_has_a_row():
    for name, setting in settings().items():
        assert keys_in(name) or f"| `{setting.key}` |" in PAGE, f"{name} needs a docstring"
