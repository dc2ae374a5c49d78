"""The corpora that a config can name, as in `multi30k:train`. Each has a manifest in `corpora/`."""

import math
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cache
from importlib import resources
from pathlib import Path

from pydantic import BaseModel
from ruamel.yaml import YAML

from seq2rnn.config.schema import Part
from seq2rnn.corpora import toy
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.reading.running_text import count_characters, slice_text
from seq2rnn.errors import UserError
from seq2rnn.files import downloads
from seq2rnn.files.corpora.parts import Languages
from seq2rnn.messages.quoting import for_shell
from seq2rnn.text.languages import names_language
from seq2rnn.text.segment import Pair

DATA_VARIABLE = "SEQ2RNN_DATA"


class Manifest(BaseModel, extra="forbid", frozen=True):
    """What a corpus holds, where it comes from and on what terms."""

    name: str
    title: str
    terms: str
    citation: str
    task: str = "translate"
    languages: list[str]
    """If the languages share a file, this is the order of their columns."""
    splits: list[str]
    """Here and in `languages`, `{code}` stands for a three-letter code that the user picks."""
    address: str = ""
    """The URL of the folder that holds the files. The generated corpus has none."""
    file: str = ""
    """The pattern of the files' names, with `{split}` and perhaps `{language}` in it."""
    folders: dict[str, str] = {}
    """For a language, the folder that holds both sides of its pairs, except those of `test`."""
    remote_folders: dict[str, str] = {}
    """For a pattern of files' names, the folder under `address` that holds those files."""
    other_endings: dict[str, str] = {}
    """For a file's ending, another that the user's own copy may have."""
    monolingual: list[str] = []
    """Files of text in one language. Each is named like a split."""
    files: dict[str, list[str]] = {}
    """Each split's files, for a corpus that has no address but a `command`."""
    command: str = ""
    """What the user runs to put those files into `{folder}`."""
    sha256: dict[str, str] = {}
    encoding: str | None = None
    test_share: float = 0
    """If `train` and `test` share one running text, the fraction at its end that is `test`."""


def read_named(name: str, languages: Languages, kind: CorpusKind) -> Iterator[Pair]:
    """The raw pairs of `corpus:split`, in the direction asked for."""
    manifest, split = find_manifest(name), name.partition(":")[2]
    if kind.task != manifest.task:
        raise UserError(
            f"{name} is a corpus for `task: {manifest.task}`, but `task` is {kind.task}."
        )
    if not kind.parallel:
        return _read_single(manifest, split, kind)
    if split in manifest.monolingual:
        raise UserError(f"{name} is in one language only. Give it under `data.monolingual`.")
    source_language, target_language = languages
    source = _column(manifest, name, source_language, "source_language")
    target = _column(manifest, name, target_language, "target_language")
    if source == target:
        raise UserError(
            f"{name} needs two different languages, but `data.source_language` is "
            f"{source_language} and `data.target_language` is {target_language}."
        )
    if manifest.files:
        paths = _installed_paths(manifest, split)
        return (pair for path in paths for pair in kind.read(Part(path=path), languages))
    if not manifest.address:
        return (Pair(row[source], row[target]) for row in toy.splits()[split])
    return kind.read(_part(manifest, split, source, target), languages)


def monolingual_path(name: str) -> str:
    manifest, split = find_manifest(name), name.partition(":")[2]
    if split not in manifest.monolingual:
        has = ", ".join(f"{manifest.name}:{x}" for x in manifest.monolingual) or "none"
        raise UserError(f"{name} is not text in one language. Of that, the corpus has {has}.")
    return str(_local_path(manifest, split))


def _read_single(manifest: Manifest, split: str, kind: CorpusKind) -> Iterator[Pair]:
    """A split of a corpus in one language."""
    [path], [language] = _paths(manifest, split, manifest.languages), manifest.languages
    part = Part(path=path, encoding=manifest.encoding)
    pairs = kind.read(part, (language, language))
    if not manifest.test_share:
        return pairs
    lines = list(pairs)
    total = count_characters(lines)
    cut = total - math.ceil(manifest.test_share * total)
    return slice_text(lines, cut, total) if split == "test" else slice_text(lines, 0, cut)


def find_manifest(name: str) -> Manifest:
    """The manifest of `corpus:split`, with any `{code}` filled in from the split."""
    corpus, _, split = name.partition(":")
    if corpus not in manifests():
        raise UserError(
            f"{name} names no known corpus. The corpora are {', '.join(manifests())}. "
            f"If it is a file, write ./{name}."
        )
    manifest = manifests()[corpus]
    for pattern in manifest.splits + manifest.monolingual:
        if match := re.fullmatch(pattern.format(code="(?P<code>[a-z]{3})"), split):
            languages = [text.format_map(match) for text in manifest.languages]
            splits = [text.format_map(match) for text in manifest.splits]
            return manifest.model_copy(update={"languages": languages, "splits": splits})
    splits = [text.format(code="<three-letter code>") for text in manifest.splits]
    raise UserError(f"The corpus {corpus} has no split `{split}`. It has {', '.join(splits)}.")


@cache
def manifests() -> dict[str, Manifest]:
    """Every corpus, by name."""
    files = sorted(resources.files("seq2rnn.corpora").iterdir(), key=str)
    return {
        name: Manifest(name=name, **YAML(typ="safe").load(file.read_text(encoding="utf-8")))
        for file in files
        if (name := file.name.removesuffix(".yaml")) != file.name
    }


def _column(manifest: Manifest, name: str, language: str, key: str) -> int:
    for column, label in enumerate(manifest.languages):
        if names_language(label, language):
            return column
    raise UserError(
        f"`data.{key}` is {language}, but the languages of {name} are "
        f"{', '.join(manifest.languages)}. Use one of those, or another corpus."
    )


def _part(manifest: Manifest, split: str, source: int, target: int) -> Part:
    """The `Part` that names the files of a split."""
    paths = _paths(manifest, split, [manifest.languages[source], manifest.languages[target]])
    if len(paths) == 1:
        return Part(path=paths[0], columns=(source + 1, target + 1), header=False)
    return Part(source=paths[0], target=paths[1])


def _paths(manifest: Manifest, split: str, languages: list[str]) -> list[str]:
    """The local paths of a split's files. Missing files are downloaded."""
    try:
        return [str(_local_path(manifest, file)) for file in _files(manifest, [split], languages)]
    except UserError as error:
        raise UserError(f"{error}\n{_offline_advice(manifest, languages)}") from error


def _installed_paths(manifest: Manifest, split: str) -> list[str]:
    folder = _user_folder(manifest) or downloads.cache_folder() / manifest.name
    paths = [folder / file for file in manifest.files[split]]
    if missing := next((path for path in paths if not path.is_file()), None):
        command = manifest.command.format(folder=for_shell(folder))
        raise UserError(f"{missing} is missing. To get the corpus, run:\n  {command}")
    return list(map(str, paths))


def _files(manifest: Manifest, splits: list[str], languages: list[str]) -> list[str]:
    folders = [manifest.folders[x] for x in languages if x in manifest.folders] or [""]
    if len(folders) > 1:
        raise UserError(f"{manifest.name} has no pairs of {' and '.join(languages)}.")
    names = (
        ("" if split == "test" else folders[0])
        + manifest.file.format(split=split, language=language)
        for split in splits
        for language in languages
    )
    return list(dict.fromkeys(names))


def _local_path(manifest: Manifest, file: str) -> Path:
    if folder := _user_folder(manifest):
        path = folder / file
        for copy in (path, path.with_suffix(manifest.other_endings.get(path.suffix, path.suffix))):
            if copy.exists():
                return copy
    destination = downloads.cache_folder() / manifest.name / file
    return downloads.fetch(_url(manifest, file), manifest.sha256.get(file), destination)


def _url(manifest: Manifest, file: str) -> str:
    folders = (x for pattern, x in manifest.remote_folders.items() if fnmatch(file, pattern))
    return manifest.address + next(folders, "") + file


def _user_folder(manifest: Manifest) -> Path | None:
    root = os.environ.get(DATA_VARIABLE)
    return Path(root).expanduser().absolute() / manifest.name if root else None


def _offline_advice(manifest: Manifest, languages: list[str]) -> str:
    """Lists the files of every split, so that the user can copy them all at once."""
    folder = _user_folder(manifest) or downloads.cache_folder() / manifest.name
    files = _files(manifest, manifest.splits, languages)
    heading = (
        f"To work offline, put these files in {folder}, "
        f"or in a folder `{manifest.name}` inside the one that {DATA_VARIABLE} names:"
    )
    return "\n  ".join([heading, *(_url(manifest, file) for file in files)])
