"""Pairs that were given in memory are copied into the run, so that its config can name them."""

from collections.abc import Iterator
from pathlib import Path

from seq2rnn.config.schema import Config, Part
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.reading.parts import direction_of
from seq2rnn.files.atomic import write_lines
from seq2rnn.text.cleaning import clean
from seq2rnn.text.segment import Pair


def naming_copies(config: Config, folder: Path) -> Config:
    """The config with two aligned files in `folder` in place of each part in memory."""
    splits = {
        name: tuple(copy for _, copy in _parts(config, name, folder)) or None
        for name in config.data.parts
    }
    return config.model_copy(update={"data": config.data.model_copy(update=splits)})


def write_copies(config: Config, folder: Path, kind: CorpusKind) -> None:
    """Writes the files that `naming_copies` names."""
    for name in config.data.parts:
        for part, copy in _parts(config, name, folder):
            if not part.pairs:
                continue
            languages = direction_of(part, config.data)
            for side in Pair._fields:
                lines = (clean(getattr(pair, side)) for pair in kind.read(part, languages))
                write_lines(Path(getattr(copy, side)), lines)


def _parts(config: Config, split: str, folder: Path) -> Iterator[tuple[Part, Part]]:
    """Each part of a split, and the part that the run's own config has in its place."""
    for number, part in enumerate(getattr(config.data, split) or (), 1):
        source, target = (str(folder / f"{split}-{number}.{side}.txt") for side in Pair._fields)
        kept = part.model_dump(include={"weight", "source_language", "target_language"})
        yield part, Part(source=source, target=target, **kept) if part.pairs else part
