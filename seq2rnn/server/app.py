"""Puts the routes and their guards together."""

from collections.abc import Collection

from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from seq2rnn.server import api, page
from seq2rnn.server.guard import Guard, error_response
from seq2rnn.server.service import Service

_MESSAGES = {
    404: "There is nothing at this address. The page is at /, and texts are posted to /translate.",
    405: "This address does not take that method. Texts and files are sent with POST.",
}


def make_app(service: Service, hosts: Collection[str] | None) -> FastAPI:
    """`hosts` are the names that are allowed beside loopback's own. None allows any."""
    app = FastAPI(openapi_url=None)  # FastAPI's own pages would load scripts from elsewhere.
    app.state.service = service
    app.include_router(api.router)
    app.include_router(page.router)
    app.exception_handler(HTTPException)(_in_the_apis_form)
    app.add_middleware(Guard, service.limits, hosts)
    if service.api_key is not None:  # Without a key, any website could then use the server.
        app.add_middleware(
            CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"]
        )
    return app


async def _in_the_apis_form(request: Request, error: HTTPException) -> JSONResponse:
    response = error_response(error.status_code, _MESSAGES.get(error.status_code, error.detail))
    response.headers.update(error.headers or {})
    return response
