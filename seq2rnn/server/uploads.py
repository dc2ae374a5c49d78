"""Translates a file that was sent, and puts the result among the downloads."""

import re
import shutil
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote

from fastapi import Request

from seq2rnn.errors import UserError
from seq2rnn.files.documents.choosing import check_ending, choose_format
from seq2rnn.files.documents.registry import FORMATS
from seq2rnn.files.documents.updating import read_for
from seq2rnn.inference.documents import Summary
from seq2rnn.messages.quoting import excerpt
from seq2rnn.server.fields import FileFields
from seq2rnn.server.guard import too_large
from seq2rnn.server.limits import Refusal
from seq2rnn.server.service import service_of
from seq2rnn.server.texts import queued_translator
from seq2rnn.server.threads import on_thread

ENDINGS = sorted(FORMATS)
_LONGEST_STEM = 100
_NOT_IN_A_NAME = re.compile(
    r'[\x00-\x1f\x7f-\x9f"*/:<>?\\|\u202a-\u202e\u2066-\u2069\ud800-\udfff]'
)


class TranslatedFile(NamedTuple):
    name: str
    address: str
    """Relative to the server's root."""
    summary: Summary


async def translate_upload(request: Request) -> TranslatedFile:
    service = service_of(request)
    service.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It may have been deleted.
    async with service.admit(request, FileFields) as fields:
        if service.is_stopping:  # The port might close before the translation is fetched.
            raise Refusal(503, "The server is stopping. Send the file again later.")
        given = PureWindowsPath(fields.file.filename or "")  # This knows both kinds of slash.
        name = PureWindowsPath(_NOT_IN_A_NAME.sub("_", given.name))
        if (ending := name.suffix.lower()) not in ENDINGS:
            check_ending(excerpt(name.name), ending, has_lines=False)
            raise UserError(
                f"{excerpt(name.name)} is of a kind that this server cannot translate. It takes "
                f"{', '.join(ENDINGS)}."
            )
        if (fields.file.size or 0) > service.limits.file_bytes:
            raise too_large("file", service.limits.file_bytes)
        direction = service.directions.find(fields.source, fields.target)
        translator, stem = queued_translator(request, direction), name.stem[:_LONGEST_STEM]
        with service.downloads.new_folder() as folder:
            # The user's name for the file stays out of paths, and so out of the log.
            source, result = (Path(folder, x + ending) for x in ("document", "translation"))

            def work() -> Summary:
                with source.open("wb") as copy:
                    shutil.copyfileobj(fields.file.file, copy)
                document = read_for(None, *choose_format(source, None, None), encoding=None)
                direction.translator.direction_for(document, None, None)  # Or it is refused.
                return translator.write(document, result)

            try:
                summary = await on_thread(work, service.document_threads)
            except UserError as error:
                if isinstance(error.__cause__, OSError):
                    raise Refusal(500, "The server could not store the file. Try again.") from None
                raise UserError(str(error).replace(str(source), stem + ending)) from None
            source.unlink()
            saved_as = f"{stem}.{direction.target.code}{'.po' if ending == '.pot' else ending}"
            token = service.downloads.add(result, saved_as)
    return TranslatedFile(saved_as, f"download_file/{token}/{quote(saved_as, safe='')}", summary)
