"""The routes of LibreTranslate's API."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, JSONResponse

from seq2rnn import __version__
from seq2rnn.server.detection import detect
from seq2rnn.server.fields import CorrectionFields, TextFields, TranslateFields, WithdrawalFields
from seq2rnn.server.service import service_of, while_client_waits
from seq2rnn.server.texts import Translated, queued_translator, translate_texts
from seq2rnn.server.threads import on_thread
from seq2rnn.server.uploads import ENDINGS, translate_upload

WEBLATE_PROBE = ("en", "de", ["test"])
"""Weblate saves a server's address only if this request succeeds, whatever languages it lists."""

router = APIRouter()


@router.post("/translate")
async def translate(request: Request) -> JSONResponse:
    async with service_of(request).admit(request, TranslateFields) as fields:
        return await while_client_waits(request, _answer(request, fields))


async def _answer(request: Request, fields: TranslateFields) -> JSONResponse:
    columns: dict[str, Sequence[Any]] = {}
    if fields.source == "auto":
        sources = service_of(request).directions.sources_for(fields.target)
        found = await on_thread(lambda: [detect(x, sources)[0] for x in fields.texts])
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
        texts = [text for text, x in zip(fields.texts, sources, strict=True) if x == source]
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
        work = partial(queued_translator(request, direction).translate_html, texts)
        pages = await on_thread(work, service.document_threads)
        return list(map(Translated, pages))
    return await translate_texts(service.batcher, direction, texts, fields.alternatives)


@router.post("/detect")
async def detect_language(request: Request) -> JSONResponse:
    service = service_of(request)
    async with service.admit(request, TextFields) as fields:
        text = " ".join(fields.texts)
        return JSONResponse(await on_thread(lambda: detect(text, service.directions.all)))


@router.post("/suggest")
async def suggest(request: Request) -> JSONResponse:
    service = service_of(request)
    corrections = service.corrections_for(request)
    async with service.admit(request, CorrectionFields) as fields:
        direction = service.directions.find(fields.source, fields.target)
        await corrections.keep(direction, fields.q, fields.s)
    return JSONResponse({"success": True})


@router.delete("/suggest")
async def withdraw(request: Request) -> JSONResponse:
    service = service_of(request)
    corrections = service.corrections_for(request)
    async with service.admit(request, WithdrawalFields) as fields:
        direction = service.directions.find(fields.source, fields.target)
        await corrections.withdraw(direction, fields.q, fields.s)
    return JSONResponse({"success": True})


@router.post("/translate_file")
async def translate_file(request: Request) -> JSONResponse:
    address = (await translate_upload(request)).address
    return JSONResponse({"translatedFileUrl": f"{request.base_url}{address}"})


@router.api_route("/download_file/{token}/{name}", methods=["GET", "HEAD"])
async def download_file(request: Request, token: str) -> FileResponse:
    """A browser must save the file. If it showed one, its scripts would run as the page's own."""
    download = service_of(request).downloads.find(token)
    download.is_fetched |= request.method == "GET"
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
            "apiKeys": service.api_key is not None,
            "keyRequired": service.api_key is not None,
            "suggestions": service.takes_corrections,
            "filesTranslation": True,
            "fileSizeLimit": service.limits.file_bytes,
            "supportedFilesFormat": ENDINGS,
            "language": {"source": first.source._asdict(), "target": first.target._asdict()},
        }
    )


@router.get("/spec")
async def spec() -> JSONResponse:
    """Dialect accepts a server only if this names the API that it speaks."""
    description = "seq2rnn answers this API. Its manual describes the routes."
    info = {"title": "LibreTranslate", "description": description, "version": __version__}
    return JSONResponse({"swagger": "2.0", "info": info, "paths": {}})


@router.api_route("/health", methods=["GET", "HEAD"])
async def health() -> JSONResponse:
    return JSONResponse({"status": "ok"})
