"""Reads what `evaluate` is given: files of lines, WMT's test sets, or any file of pairs."""

from collections.abc import Sequence

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.corpora import wmt
from seq2rnn.files.corpora.parts import Languages, read_pairs
from seq2rnn.files.corpora.xml import root_of
from seq2rnn.files.lines import read_aligned
from seq2rnn.files.opening import File, find_file
from seq2rnn.messages.quoting import listing
from seq2rnn.text.languages import find_language
from seq2rnn.text.segment import Pair


def read_test_set(
    source: str, references: Sequence[str], languages: Languages, encoding: str | None
) -> list[list[str]]:
    """The sources, and then each reference. With no `references`, `source` holds them too."""
    file = find_file(source)
    if _is_wmt(file, encoding):
        [sources, *_] = _versions(file, languages[0], encoding)
        files = list(map(find_file, references)) or [file]
        if all(_is_wmt(x, encoding) for x in files):
            if not references and file.suffix in wmt.SGML_ENDINGS:
                raise UserError(f"{source} holds only one language. Give --reference too.")
            versions = [version for x in files for version in _versions(x, languages[1], encoding)]
            return wmt.align(" and ".join([source, *references]), sources, versions)
    if references:
        return read_texts([source], references, languages, encoding)
    pairs = list(read_pairs(Part(path=source, encoding=encoding), languages))
    return [[getattr(pair, side) for pair in pairs] for side in Pair._fields]


def read_texts(
    texts: Sequence[str], references: Sequence[str], languages: Languages, encoding: str | None
) -> list[list[str]]:
    """The lines of each of the texts, and then those of each reference."""
    locations = [*texts, *references]
    files = list(map(find_file, locations))
    is_wmt = [_is_wmt(file, encoding) for file in files]
    plain = [location for number, location in enumerate(locations) if not is_wmt[number]]
    lines, columns = iter(read_aligned(plain, encoding)), []
    for number, file in enumerate(files):
        if not is_wmt[number]:
            columns.append(next(lines))
        elif number < len(texts):
            columns.append(list(_versions(file, languages[0], encoding)[0].values()))
        else:
            versions = _versions(file, languages[1], encoding)
            all_segments = {key: "" for version in versions for key in version}
            columns += wmt.align(file.name, all_segments, versions)[1:]
    return columns


def _is_wmt(file: File, encoding: str | None) -> bool:
    if file.suffix in wmt.SGML_ENDINGS:
        return True
    return file.suffix == ".xml" and root_of(file, encoding) == "dataset"


def _versions(file: File, language: str, encoding: str | None) -> list[wmt.Segments]:
    """A test set's texts in one language. The original is the first."""
    if file.suffix in wmt.SGML_ENDINGS:
        return wmt.read_sgml(file, encoding)
    versions = wmt.read_xml(file, encoding)
    labels = list(dict.fromkeys(label for label, _ in versions))
    if not (wanted := find_language(language, labels)):
        raise UserError(f"{file.name} has no text in {language}, only in {listing(labels)}.")
    return [version for (label, _), version in versions.items() if label == wanted]
