"""The config that `seq2rnn init` writes."""

from importlib.resources import files


def starter_config() -> str:
    """A commented config that works without changes, offline, on the generated corpus."""
    return files("seq2rnn.config").joinpath("template.yaml").read_text(encoding="utf-8")
