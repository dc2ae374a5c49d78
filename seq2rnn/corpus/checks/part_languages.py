"""Notices a part whose files are named for other languages than the config says."""

from pathlib import PurePath

from seq2rnn.config.schema import DataConfig, Part
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.reading.parts import direction_of
from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.text.languages import is_language_code, names_language
from seq2rnn.text.segment import Pair


def check_part_languages(data: DataConfig, kind: CorpusKind) -> None:
    for key, parts in data.parts.items():
        for part in parts:
            if kind.parallel:
                _check_endings(part, key, data)
            elif part.source_language or part.target_language:
                raise UserError(
                    f"`data.{key}`: only the parts of a translation corpus have languages of "
                    f"their own. Remove them from {part.location}."
                )


def _check_endings(part: Part, key: str, data: DataConfig) -> None:
    """If one file's ending names its language, then the other's is probably a language too."""
    if not (part.source and part.target):
        return
    endings = [PurePath(name).suffix[1:] for name in (part.source, part.target)]
    languages = direction_of(part, data)
    named = list(map(names_language, endings, languages))
    if not any(named) and all(map(names_language, endings, languages[::-1])):
        log.warn(
            f"`data.{key}`: {part.source} is read as {languages.source}, and {part.target} as "
            f"{languages.target}. Their endings say the reverse, so swap them."
        )
    for side, ending, language, fits in zip(Pair._fields, endings, languages, named, strict=True):
        is_stated = getattr(part, f"{side}_language")
        if any(named) and not (fits or is_stated) and is_language_code(ending):
            log.warn(
                f"`data.{key}`: {getattr(part, side)} is read as {language}. If it is in another "
                f"language, give its part `{side}_language: {ending}`."
            )
