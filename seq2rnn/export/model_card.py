"""The page that tells whoever gets an exported model what it is, and how to run it."""

import re
from contextlib import suppress
from pathlib import PurePath
from urllib.parse import urlsplit

from jinja2 import Environment, PackageLoader
from ruamel.yaml import YAML, YAMLError

from seq2rnn import __version__
from seq2rnn.config.locations import is_corpus_name, is_url
from seq2rnn.config.schema import DataConfig, Monolingual, Part
from seq2rnn.corpus.reading.named import find_manifest
from seq2rnn.evaluation.scores import Evaluation
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.storage.run_folder import Run
from seq2rnn.text.languages import Direction

CardScores = dict[tuple[Direction, str], Evaluation]
"""By the direction and the name of the split."""


def model_card(
    spec: ModelSpec, parameters: int, int8: bool, run: Run | None, scores: CardScores
) -> str:
    templates = Environment(
        loader=PackageLoader("seq2rnn.export"), trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters["code"] = _code
    templates.filters["direction"] = lambda pair: " to ".join(map(_code, pair))
    return templates.get_template("card.md").render(
        metadata=spec.metadata,
        parameters=parameters,
        int8=int8,
        data=_describe_data(run) if run else {},
        scores=scores,
        version=__version__,
    )


def _describe_data(run: Run) -> dict[str, list[str]]:
    """Each split's parts. It is empty if the run's config can no longer be read."""
    with suppress(YAMLError, ValueError, LookupError, TypeError):
        data = DataConfig.model_validate(YAML(typ="safe").load(run.config)["data"])
        texts = data.monolingual or Monolingual()
        splits = {name.capitalize(): parts for name, parts in data.parts.items()}
        splits["Back-translated"] = (*(texts.source or ()), *(texts.target or ()))
        return {name: list(map(_describe_part, parts)) for name, parts in splits.items() if parts}
    return {}


def _describe_part(part: Part) -> str:
    """Only a file's name is given. Its folder, or an address's password, may be private."""
    if part.path and is_corpus_name(part.path):
        corpus = find_manifest(part.path)
        return f"{_code(part.path)}: {corpus.title} ({corpus.citation}). Terms: {corpus.terms}."
    locations = filter(None, (part.path, part.source, part.target))
    paths = (urlsplit(x).path if is_url(x) else x for x in locations)
    return " and ".join(_code(PurePath(path).name) for path in paths)


def _code(text: str) -> str:
    """The user's text as Markdown code, in which no markup counts."""
    return "`" + re.sub(r"[`\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", text) + "`"
