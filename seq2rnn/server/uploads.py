"""Translates a file that was sent, and puts the result among the downloads."""

import re
import shutil
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote

from fastapi import Request

from seq2rnn.errors import UserError
from seq2rnn.files.documents.choosing import check_ending
from seq2rnn.files.documents.registry import FORMATS
from seq2rnn.files.documents.units import Document
from seq2rnn.files.encodings import EncodingError
from seq2rnn.files.opening import find_file
from seq2rnn.inference.documents import Summary
from seq2rnn.messages.quoting import excerpt
from seq2rnn.server.directions import Directions, ServedDirection
from seq2rnn.server.fields import FileFields, PageFileFields
from seq2rnn.server.guard import too_large
from seq2rnn.server.limits import Refusal
from seq2rnn.server.review import Description, doubtful_sentences
from seq2rnn.server.service import service_of
from seq2rnn.server.texts import queued_translator
from seq2rnn.server.threads import on_thread

ENDINGS = sorted(FORMATS)
_LONGEST_STEM = 100
_NOT_IN_A_NAME = re.compile(
    r'[\x00-\x1f\x7f-\x9f"*/:<>?\\|\u202a-\u202e\u2066-\u2069\ud800-\udfff]'
)
_ADVICE_ON_OPTIONS = re.compile(r", or use --[^.]*\.$")


class TranslatedFile(NamedTuple):
    name: str
    address: str
    """Relative to the server's root."""
    summary: Summary
    sentences: list[Description]
    """The doubtful ones, if the page has sent the file."""


async def translate_upload(
    request: Request, model: type[FileFields] = FileFields
) -> TranslatedFile:
    service = service_of(request)
    service.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It may have been deleted.
    async with service.admit(request, model) as fields:
        if service.is_stopping:  # The port might close before the translation is fetched.
            raise Refusal(503, "The server is stopping. Send the file again later.")
        stem, ending = _stem_and_ending(fields.file.filename or "")
        if (fields.file.size or 0) > service.limits.file_bytes:
            raise too_large("file", service.limits.file_bytes)
        direction = service.directions.find(fields.source, fields.target)
        if isinstance(fields, PageFileFields):
            direction = await on_thread(partial(direction.with_corrections, fields.corrections))
        translator = queued_translator(request, direction)
        with service.downloads.new_folder() as folder:
            # The user's name for the file stays out of paths, and so out of the log.
            source, result = (Path(folder, x + ending) for x in ("document", "translation"))

            def work() -> tuple[Summary, list[Description]]:
                try:
                    with source.open("wb") as copy:
                        shutil.copyfileobj(fields.file.file, copy)
                    document = _read(source, stem + ending, fields.encoding)
                    _check_languages(document, direction, service.directions)
                    data, lines = translator.translate(document)
                    result.write_bytes(data)
                    source.unlink()
                except OSError:
                    raise Refusal(500, "The server could not store the file. Try again.") from None
                for_review = lines if model is PageFileFields else []
                sentences = doubtful_sentences(direction, translator, for_review)
                return Summary.of(document, lines), sentences

            summary, sentences = await on_thread(work, service.document_threads)
            saved_as = f"{stem}.{direction.target.code}{'.po' if ending == '.pot' else ending}"
            token = service.downloads.add(result, saved_as)
    address = f"download_file/{token}/{quote(saved_as, safe='')}"
    return TranslatedFile(saved_as, address, summary, sentences)


def _stem_and_ending(filename: str) -> tuple[str, str]:
    given = PureWindowsPath(filename)  # This knows both kinds of slash.
    name = PureWindowsPath(_NOT_IN_A_NAME.sub("_", given.name))
    if (ending := name.suffix.lower()) not in ENDINGS:
        check_ending(excerpt(name.name), ending, has_lines=False)
        raise UserError(
            f"{excerpt(name.name)} is of a kind that this server cannot translate. It takes "
            f"{', '.join(ENDINGS)}."
        )
    return name.stem[:_LONGEST_STEM], ending


def _read(path: Path, name: str, encoding: str | None) -> Document:
    """Its errors have the user's name for the file, and no advice about the command line."""
    format_ = FORMATS[path.suffix]
    try:
        return format_.read(format_.load(replace(find_file(path), name=name), encoding))
    except EncodingError:
        advice = "Choose its encoding, or save it as UTF-8."
        problem = (
            f"is not in {excerpt(encoding)}" if encoding else "has letters that cannot be read"
        )
        raise Refusal(400, f"{name} {problem}. {advice}", choose="encoding") from None
    except UserError as error:
        raise UserError(_ADVICE_ON_OPTIONS.sub(".", str(error))) from None


def _check_languages(document: Document, chosen: ServedDirection, served: Directions) -> None:
    def fits(direction: ServedDirection) -> bool:
        with suppress(UserError):
            return bool(direction.translator.direction_for(document, None, None))
        return False

    if fits(chosen):
        return
    # Of the directions that fit, the reverse one is the likeliest to be meant.
    others = sorted(filter(fits, served.all), key=lambda x: x.source != chosen.target)
    if not others:
        raise UserError(
            f"{document.name} says that it is for other languages. This server translates "
            f"{served}. If the file is wrong, correct the language in it."
        )
    source, target = others[0].source, others[0].target
    raise Refusal(
        400,
        f"The languages that {document.name} names fit {source.name} to {target.name}.",
        direction=f"{source.code} {target.code}",
    )
