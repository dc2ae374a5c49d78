"""The page at `/`, its files, and the routes under `/page` that only it may rely on."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from seq2rnn.inference.results import Translation
from seq2rnn.server.fields import PageFileFields, TranslateFields
from seq2rnn.server.parts import cut_for_page, originals
from seq2rnn.server.review import Description, describe
from seq2rnn.server.service import Service, service_of, while_client_waits
from seq2rnn.server.texts import search_in_parts
from seq2rnn.server.threads import on_thread
from seq2rnn.server.uploads import translate_upload
from seq2rnn.text.pipeline import Paragraph
from seq2rnn.text.stages.sentences import join_sentences

# The system's own table of types is often wrong about scripts on Windows.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}

router = APIRouter()


@router.api_route("/", methods=["GET", "HEAD"])
async def index() -> Response:
    return await page_file("index.html")


@router.get("/page/{name}")
async def page_file(name: str) -> Response:
    if name not in _page_files():
        raise HTTPException(404)
    return Response(_page_files()[name], 200, _HEADERS, _TYPES[PurePath(name).suffix])


@cache
def _page_files() -> dict[str, bytes]:
    found = (files("seq2rnn.server") / "templates").iterdir()
    return {x.name: x.read_bytes() for x in found if PurePath(x.name).suffix in _TYPES}


@router.post("/page/translate")
async def translate(request: Request) -> JSONResponse:
    """For each text, its sentences with their words, their doubts and the layout before them."""
    service = service_of(request)
    async with service.admit(request, TranslateFields) as fields:
        return JSONResponse(await while_client_waits(request, _translate(service, fields)))


async def _translate(service: Service, fields: TranslateFields) -> list[list[Description]]:
    direction = service.directions.find(fields.source, fields.target)
    lines = await on_thread(lambda: [cut_for_page(direction, text) for text in fields.texts])
    sentences = [sentence for line in lines for sentence in originals(line)]
    found = await search_in_parts(service.batcher, direction, sentences, attention=True)
    bests = (best for (best,) in found)
    corrected = {x for x in sentences if service.can_withdraw(direction, x)}
    return await on_thread(lambda: [_describe(line, bests, corrected) for line in lines])


def _describe(
    line: list[Paragraph], translations: Iterator[Translation], corrected: set[str]
) -> list[Description]:
    """The sentences' translations are the next ones in `translations`."""
    described: list[Description] = []
    for layout, sentences, _ in line:
        described.append({"layout": layout, "source": [], "target": [], "links": [], "missing": []})
        previous = ""
        for sentence, translation in zip(sentences, translations, strict=False):
            joined = join_sentences([previous, translation.text])  # Not all scripts use a space.
            described.append(
                {
                    "layout": joined.removeprefix(previous).removesuffix(translation.text),
                    **describe(sentence.original, translation),
                    "isCorrection": sentence.original in corrected,
                }
            )
            previous = translation.text
    return described


@router.post("/page/translate_file")
async def translate_file(request: Request) -> JSONResponse:
    name, address, summary, sentences = await translate_upload(request, PageFileFields)
    return JSONResponse(
        {"name": name, "address": address, **summary._asdict(), "sentences": sentences}
    )
