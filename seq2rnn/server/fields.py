"""Reads a request's fields, which may come as JSON, as a form or in the query string."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import parse_qsl

from fastapi import Request
from pydantic import AfterValidator, BaseModel, Field, Json, ValidationError
from starlette.datastructures import UploadFile

from seq2rnn.errors import UserError
from seq2rnn.server.languages import LONGEST_LABEL
from seq2rnn.server.limits import Limits
from seq2rnn.text.cleaning import clean
from seq2rnn.text.stages.folding import remove_invisible

MAX_ALTERNATIVES = 10
MAX_CORRECTION_CHARACTERS = 5000
_OTHER_FIELDS = 20
"""How many fields a form may have beside its texts."""

Code = Annotated[
    str,
    Field(min_length=1, max_length=LONGEST_LABEL, description="a language's code"),
    AfterValidator(lambda code: "auto" if code.lower() == "auto" else code),
]


def _not_blank(text: str) -> str:
    if not clean(remove_invisible(text)):
        raise ValueError
    return text


_SENTENCE = f"one text that is not blank, of at most {MAX_CORRECTION_CHARACTERS:,} characters"
Sentence = Annotated[
    str,
    Field(max_length=MAX_CORRECTION_CHARACTERS, description=_SENTENCE),
    AfterValidator(_not_blank),
]


class TextFields(BaseModel):
    q: str | list[str] = Field(description="a text or a list of texts")

    @property
    def texts(self) -> list[str]:
        return [self.q] if isinstance(self.q, str) else self.q


class TranslateFields(TextFields):
    source: Code
    target: Code
    format: Literal["text", "html"] = Field("text", description="text or html")
    alternatives: int = Field(
        0, ge=0, le=MAX_ALTERNATIVES, description=f"a whole number from 0 to {MAX_ALTERNATIVES}"
    )


class WithdrawalFields(BaseModel):
    q: Sentence
    s: Sentence | None = Field(None, description=_SENTENCE)
    source: Code
    target: Code


class CorrectionFields(WithdrawalFields):
    s: Sentence


class FileFields(BaseModel, arbitrary_types_allowed=True):
    file: UploadFile = Field(description="a file in a multipart form")
    source: Code
    target: Code
    encoding: str | None = Field(None, max_length=40, description="an encoding, such as cp1252")


class PageFileFields(FileFields):
    corrections: Json[list[tuple[str, str]]] = Field([], description="a JSON list of pairs")
    """Those that only the user's browser keeps."""


F = TypeVar("F", bound=BaseModel)


async def read_fields(request: Request, limits: Limits) -> dict[str, Any]:
    """The body's fields come before those of the query string."""
    fields = _parse_form(request.scope["query_string"], limits)
    kind = request.headers.get("content-type", "").lower()
    if kind.startswith("multipart/form-data"):
        form = await request.form(
            max_files=1, max_fields=limits.texts + _OTHER_FIELDS, max_part_size=limits.fields_bytes
        )
        return fields | _gather(form.multi_items())
    body = b"".join([chunk async for chunk in request.stream()])  # `body()` would keep a copy.
    if len(body) > limits.fields_bytes:
        raise UserError("A file must be sent in a multipart form.")
    # curl calls every body a form, and some clients give no type.
    if body.strip() and ("json" in kind or body.lstrip().startswith(b"{")):
        return fields | _parse_json(body)
    return fields | _parse_form(body, limits)


def check_fields(fields: dict[str, Any], model: type[F], limits: Limits) -> F:
    """Unknown fields are ignored. An optional one that is null or empty counts as left out."""
    given = {name: x for name, x in fields.items() if x not in (None, "") or name == "q"}
    try:
        checked = model.model_validate(given)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        fault = "is not valid" if name in given else "is missing"
        raise UserError(
            f"The field `{name}` {fault}. It must be {model.model_fields[name].description}."
        ) from None
    if isinstance(checked, TextFields):
        _check_texts(checked.texts, limits)
    return checked


def _check_texts(texts: list[str], limits: Limits) -> None:
    for count, most, unit in (
        (len(texts), limits.texts, "texts"),
        (sum(map(len, texts)), limits.characters, "characters"),
    ):
        if count > most:
            raise UserError(
                f"The request has {count:,} {unit}, but the limit is {most:,}. Send it in parts."
            )
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        raise UserError(
            "The field `q` holds half of a surrogate pair, which is not text."
        ) from None


def _parse_json(body: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise UserError('The body is not a JSON object in UTF-8, such as {"q": "Hello"}.')
    return fields


def _parse_form(encoded: bytes, limits: Limits) -> dict[str, Any]:
    most = limits.texts + _OTHER_FIELDS
    try:
        return _gather(parse_qsl(encoded.decode(), True, errors="strict", max_num_fields=most))
    except UnicodeDecodeError:
        raise UserError("The request's fields are not in UTF-8. Send them in that.") from None
    except ValueError:
        raise UserError(f"The request has over {limits.texts:,} texts. Send it in parts.") from None


def _gather(items: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A form gives a list by repeating a field."""
    values: dict[str, list[Any]] = {}
    for name, value in items:
        values.setdefault(name, []).append(value)
    return {name: found if len(found) > 1 else found[0] for name, found in values.items()}
