"""Hashes of a run's data and tokenizer files, by which a change to them is noticed."""

import hashlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from seq2rnn.config.schema import DataConfig, Monolingual, Part, TokenizerConfig
from seq2rnn.corpus.loading import Corpus
from seq2rnn.files.corpora.folders import list_files
from seq2rnn.files.opening import digest_files, split_member

TOKENIZER_FILES = ("path", "source_path", "target_path")


def data_digests(corpora: list[Corpus]) -> dict[str, str]:
    digests: dict[str, str] = {}
    for corpus in corpora:
        found: dict[str, str] = {}
        if not corpus.is_reversed:
            found |= corpus.cache.cached_value(("digests",), partial(_of_splits, corpus))
        if corpus.dictionary:
            found["data.dictionary"] = _digest(corpus.dictionary)
        if corpus.monolingual:
            found["data.monolingual"] = _digest(corpus.monolingual)
        suffix = "" if corpus is corpora[0] else f" ({corpus.direction})"
        digests |= {key + suffix: digest for key, digest in found.items()}
    return digests


def _of_splits(corpus: Corpus) -> dict[str, str]:
    weighted = ((*x, float(w)) for x, w in zip(corpus.train, corpus.weights, strict=True))
    splits: dict[str, Iterable[tuple]] = {**corpus.splits, "train": weighted}
    return {f"data.{name}": _digest(rows) for name, rows in splits.items()}


def tokenizer_digests(config: TokenizerConfig) -> dict[str, str]:
    paths = {key: Path(path) for key in TOKENIZER_FILES if (path := getattr(config, key))}
    digests = digest_files(paths.values())
    return {f"tokenizer.{key}": digests[str(path)] for key, path in paths.items()}


def are_files_untouched(data: DataConfig, before: DataConfig, since: float) -> bool:
    """Whether the parts are the same, and none of their files was modified after a time.

    The files may have moved. A named corpus or an address has no file that the user would edit.
    """
    parts = _all_parts(data)
    if list(map(_without_folders, parts)) != list(map(_without_folders, _all_parts(before))):
        return False
    paths = []
    for location in (x for part in parts for x in _locations(part).values()):
        paths += [split_member(location)[0], *(list_files(location) or ())]
    return all(path.stat().st_mtime <= since for path in map(Path, paths) if path.exists())


def _all_parts(data: DataConfig) -> list[Part]:
    texts = data.monolingual or Monolingual()
    splits = [*data.parts.values(), texts.source, texts.target]
    return [part for split in splits for part in split or ()]


def _locations(part: Part) -> dict[str, str]:
    return part.model_dump(include={"path", "source", "target"}, exclude_none=True)


def _without_folders(part: Part) -> Part:
    return part.model_copy(update={key: Path(x).name for key, x in _locations(part).items()})


def _digest(rows: Iterable[tuple]) -> str:
    digest = hashlib.sha256()
    for row in rows:
        digest.update(("\t".join(map(str, row)) + "\n").encode())
    return digest.hexdigest()
