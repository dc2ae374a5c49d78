"""The routes of LibreTranslate's API."""

import asyncio
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, JSONResponse
from starlette.concurrency import run_in_threadpool

from seq2rnn.inference.files import translate_html
from seq2rnn.server.detection import detect
from seq2rnn.server.fields import TextFields, TranslateFields
from seq2rnn.server.queued import QueuedTranslator
from seq2rnn.server.service import service_of
from seq2rnn.server.texts import Translated, translate_texts
from seq2rnn.server.uploads import ENDINGS, translate_upload

WEBLATE_PROBE = ("en", "de", ["test"])
"""Weblate saves a server's address only if this request succeeds, whatever languages it lists."""

router = APIRouter()


@router.post("/translate")
async def translate(request: Request) -> JSONResponse:
    service, columns = service_of(request), dict[str, Sequence[Any]]()
    async with service.admit(request, TranslateFields) as fields:
        if fields.source == "auto":
            sources = service.directions.sources_for(fields.target)
            found = await asyncio.to_thread(lambda: [detect(x, sources)[0] for x in fields.texts])
            columns["detectedLanguage"] = found
            results = await _translate_each(request, fields, [x["language"] for x in found])
        else:
            results = await _translate(request, fields, fields.source, fields.texts)
    columns["translatedText"] = [result.text for result in results]
    if fields.alternatives:
        columns["alternatives"] = [result.alternatives for result in results]
    is_single = isinstance(fields.q, str)
    return JSONResponse({key: x[0] if is_single else x for key, x in columns.items()})


async def _translate_each(
    request: Request, fields: TranslateFields, sources: list[str]
) -> list[Translated]:
    """Each text has a source language of its own."""
    results = {}
    for source in set(sources):
        texts = [text for text, own in zip(fields.texts, sources, strict=True) if own == source]
        results[source] = iter(await _translate(request, fields, source, texts))
    return [next(results[source]) for source in sources]


async def _translate(
    request: Request, fields: TranslateFields, source: str, texts: list[str]
) -> list[Translated]:
    service = service_of(request)
    directions, target = service.directions, fields.target
    if not (direction := directions.get(source, target)):
        if directions.are_the_same(source, target) or (source, target, texts) == WEBLATE_PROBE:
            return list(map(Translated, texts))
        raise directions.lacks(source, target)
    if fields.format == "html":
        translator = QueuedTranslator(request, direction)
        pages = await run_in_threadpool(
            translate_html, translator, texts, **direction.resources._asdict()
        )
        return list(map(Translated, pages))
    return await translate_texts(service.batcher, direction, texts, fields.alternatives)


@router.post("/detect")
async def detect_language(request: Request) -> JSONResponse:
    service = service_of(request)
    async with service.admit(request, TextFields) as fields:
        text = " ".join(fields.texts)
        return JSONResponse(await asyncio.to_thread(detect, text, service.directions.all))


@router.post("/translate_file")
async def translate_file(request: Request) -> JSONResponse:
    address = (await translate_upload(request)).address
    return JSONResponse({"translatedFileUrl": f"{request.base_url}{address}"})


@router.api_route("/download_file/{token}/{name}", methods=["GET", "HEAD"])
async def download_file(request: Request, token: str) -> FileResponse:
    """A browser must save the file. If it showed one, its scripts would run as the page's own."""
    download = service_of(request).downloads.find(token)
    headers = {
        "Cache-Control": "no-store",
        "Content-Security-Policy": "sandbox",
        "X-Content-Type-Options": "nosniff",
    }
    return FileResponse(
        download.path, 200, headers, "application/octet-stream", filename=download.name
    )


@router.api_route("/languages", methods=["GET", "POST"])
async def languages(request: Request) -> JSONResponse:
    directions = service_of(request).directions
    return JSONResponse(
        [
            {
                **language._asdict(),
                "targets": [x.target.code for x in directions.all if x.source.code == code],
            }
            for code, language in directions.languages.items()
        ]
    )


@router.get("/frontend/settings")
async def settings(request: Request) -> JSONResponse:
    service = service_of(request)
    first = service.directions.all[0]
    return JSONResponse(
        {
            "charLimit": service.limits.characters,
            "keyRequired": service.api_key is not None,
            "filesTranslation": True,
            "supportedFilesFormat": ENDINGS,
            "language": {"source": first.source._asdict(), "target": first.target._asdict()},
        }
    )


@router.api_route("/health", methods=["GET", "HEAD"])
async def health() -> JSONResponse:
    return JSONResponse({"status": "ok"})
