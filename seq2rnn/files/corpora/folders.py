"""A folder or a pattern as one part: its files in a fixed order, without other languages'."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import dropwhile, islice, permutations
from pathlib import Path

from seq2rnn.config.locations import exists, is_url
from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.archives import NOT_CORPUS
from seq2rnn.files.corpora import catalogues
from seq2rnn.files.corpora.parts import ENDINGS, XML_READERS, Languages, are_aligned
from seq2rnn.files.corpora.sides import OtherLanguagesError, is_exact
from seq2rnn.files.corpora.xml import root_of
from seq2rnn.files.opening import find_file, suffix_of
from seq2rnn.files.syntax import mo
from seq2rnn.messages import log
from seq2rnn.messages.quoting import listing
from seq2rnn.text.languages import is_language_code, names_language, usual_script
from seq2rnn.text.segment import NumberedPair, Pair

MAX_FILES = 100_000

Read = Callable[[Part, Languages], Iterator[Pair]]
Paths = dict[str, str]
"""A part's `path`, or its `source` and `target`."""


def list_files(location: str | None) -> list[str] | None:
    """The files in a folder and below it, or that a pattern matches. Otherwise None."""
    if not location or is_url(location):
        return None
    is_folder = os.path.isdir(location)  # noqa: PTH112
    if not is_folder and (exists(location) or not re.search(r"[*?[]", location)):
        return None
    pattern = f"{glob.escape(location)}/**" if is_folder else location
    found = list(islice(filter(os.path.isfile, glob.iglob(pattern, recursive=True)), MAX_FILES + 1))  # noqa: PTH207
    if len(found) > MAX_FILES:
        raise UserError(f"{location} has over the limit of {MAX_FILES:,} files. Narrow it down.")
    if is_folder:
        found = [x for x in found if _may_be_corpus(x, location) and not _has_po_file(x)]
    if not found:
        raise UserError(f"There is no file of text in {location}. Check the path.")
    return sorted(found, key=lambda path: Path(path).parts)


def _has_po_file(path: str) -> bool:
    """A compiled catalogue only repeats the one beside it, and may be out of date."""
    return suffix_of(path) in mo.ENDINGS and Path(path).with_suffix(".po").is_file()


def _may_be_corpus(path: str, folder: str) -> bool:
    """Most `.xml` files are not corpora, so the outermost element decides.

    If that cannot be found, the file is kept, and its reader says what is wrong with it.
    """
    name = Path(path).relative_to(folder).as_posix()
    if suffix_of(name) != ".xml":
        return not NOT_CORPUS.search(name)
    root = ""
    with suppress(UserError):
        root = root_of(find_file(path), None)
    return not NOT_CORPUS.search(name.rpartition(".")[0]) and root in ("", *XML_READERS)


def read_files(part: Part, languages: Languages, read: Read, parallel: bool) -> Iterator[Pair]:
    """As `read`, but the part may be a folder or a pattern."""
    if sources := list_files(part.source):
        return _read_each(part, _zipped(part, sources), languages, read)
    if not (files := list_files(part.path)):
        return read(part, languages)
    chosen = _sorted_out(part, files, languages) if parallel else [{"path": x} for x in files]
    return _read_each(part, chosen, languages, read, len(files) - sum(map(len, chosen)))


def _zipped(part: Part, sources: list[str]) -> list[Paths]:
    targets = list_files(part.target) or [str(part.target)]
    if len(sources) != len(targets):
        raise UserError(
            f"{part.source} has {len(sources):,} files, but {part.target} has {len(targets):,}. "
            "Each file of sources needs one of targets."
        )
    return [{"source": x, "target": y} for x, y in zip(sources, targets, strict=True)]


def _read_each(
    part: Part, files: list[Paths], languages: Languages, read: Read, skipped: int = 0
) -> Iterator[Pair]:
    total = skipped + sum(map(len, files))
    for paths in files:
        single = part.model_copy(update={"path": None} | paths)
        try:
            pairs: Iterator[tuple[int, Pair]] = enumerate(read(single, languages), 1)
            if single.path and suffix_of(single.path) in ENDINGS:
                # A file of other languages shows that only at its end, after one-sided pairs.
                pairs = dropwhile(lambda numbered: not all(numbered[1]), pairs)
            for number, pair in pairs:
                placed = pair if isinstance(pair, NumberedPair) else NumberedPair.at(number, *pair)
                placed.file = single.location
                yield placed
        except OtherLanguagesError:
            skipped += 1
    if skipped:
        log.info(
            f"{part.location}: {skipped:,} of {total:,} files are passed over, since they do not "
            f"hold {' and '.join(languages)}."
        )


def _sorted_out(part: Part, files: list[str], languages: Languages) -> list[Paths]:
    """The files that hold both sides, and the pairs of aligned ones."""
    found = [x for x in files if suffix_of(x) in catalogues.ENDINGS]
    unwanted = set(found).difference(_catalogues_for(part, found, languages))
    plain = [x for x in files if suffix_of(x) not in ENDINGS]
    targets = _aligned_targets(plain, languages)
    unwanted.update(targets.values())
    # A pattern names what the user wants, but a folder may also hold programs and pictures.
    endings = {".txt"} if os.path.isdir(str(part.path)) else set(map(suffix_of, plain))  # noqa: PTH112
    for name in set(plain) - targets.keys():
        ending = suffix_of(name)
        if ending not in endings or is_language_code(ending[1:]) or (targets and ending == ".txt"):
            unwanted.add(name)
    return [
        {"source": name, "target": targets[name]} if name in targets else {"path": name}
        for name in files
        if name not in unwanted
    ]


def _aligned_targets(files: list[str], languages: Languages) -> dict[str, str]:
    """For each file of sources, the file whose path differs from it only by the language."""
    groups = defaultdict(list)
    for name in files:
        pieces = re.split(r"([./])", name)
        for n, piece in enumerate(pieces):
            if any(names_language(piece, language) for language in languages):
                groups[*pieces[:n], "", *pieces[n + 1 :]].append(name)
    pairs = (pair for group in groups.values() for pair in permutations(group, 2))
    return {source: target for source, target in pairs if are_aligned(source, target, languages)}


def _catalogues_for(part: Part, files: list[str], languages: Languages) -> list[str]:
    """Messages are written in English, so the catalogues to read are the other language's."""
    wanted = languages[0] if names_language(languages[1], "en") else languages[1]
    stated = {x: catalogues.language_of(find_file(x), part.encodings[0]) for x in files}
    source_tags, target_tags = (
        {x for x in stated.values() if names_language(re.split("[.@]", x)[0], language)}
        for language in languages
    )
    if source_tags and target_tags and not any(names_language(x, "en") for x in languages):
        raise UserError(
            f"{part.location} has catalogues in both {' and '.join(languages)}, so their `msgid`s "
            "seem to be in a third language. A catalogue pairs only that language with its own. If "
            f"the `msgid`s are in {languages[0]}, give a pattern for the {wanted} catalogues alone."
        )
    tags = target_tags if wanted == languages[1] else source_tags
    files = [name for name in files if stated[name] in tags]
    # A catalogue in the folder `es` may state `es_ES`.
    labels = {name: (stated[name], catalogues.language_in_path(name)) for name in files}
    files = [name for name in files if any(is_exact(x, wanted) for x in labels[name])] or files
    tags = {stated[name] for name in files}
    if len(set(map(usual_script, tags)) - {None}) > 1:
        raise UserError(
            f"{part.location} has catalogues in {listing(sorted(tags))}, whose scripts differ. "
            f"Give one of them in place of {wanted}."
        )
    return files
