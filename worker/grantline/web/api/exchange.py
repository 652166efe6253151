"""Reading a request's parts, and writing JSON."""

import difflib
import tempfile
from collections.abc import AsyncIterator
from itertools import product
from typing import IO, Annotated

import orjson
from anyio import to_thread
from fastapi import Depends, HTTPException, Request, Response
from pydantic import BeforeValidator, Field
from starlette.convertors import PathConvertor, register_url_convertor

from grantline.answers.answer import State
from grantline.events import MAX_LABEL_CHARACTERS
from grantline.web.services import Caller, Using

# A form sends its empty fields too, as in `?id=&revision=`.
BlankIsAbsent = BeforeValidator(lambda text: None if isinstance(text, str) and not text.strip() else text)
Label = Annotated[Annotated[str, Field(max_length=MAX_LABEL_CHARACTERS)] | None, BlankIsAbsent]
AnyState = Annotated[State | None, BlankIsAbsent]


class _AnyText(PathConvertor):
    """An article's id may hold any character, a slash or a line break too."""

    regex = "(?s:.+)"


register_url_convertor("text", _AnyText())


def reply(value: object, status: int = 200, **headers: str) -> Response:
    return Response(orjson.dumps(value), status, headers, "application/json")


async def refuse_misspelt_parameters(request: Request, _: Caller) -> None:
    """If `sate=` or `article_id=` were passed over, the request would succeed and do something else."""
    operation = request.app.openapi()["paths"][request.scope["route"].path_format][request.method.lower()]
    known = {each["name"] for each in operation.get("parameters", []) if each["in"] == "query"}
    given = request.query_params.keys()
    for name, absent in product(given - known, sorted(known - given)):
        if _resembles(name.lower(), absent):
            raise HTTPException(422, f"there is no parameter {name!r}; did you mean {absent!r}?")


def _resembles(name: str, known: str) -> bool:
    is_part = known in name.split("_") or (len(name) > 2 and known.startswith(name))
    return is_part or bool(difflib.get_close_matches(name, [known], cutoff=0.75))


async def bounded_body(request: Request, limit: int) -> AsyncIterator[bytes]:
    """A body that declares itself too long is refused before any of it is read."""
    too_large = HTTPException(413, f"the body may have {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > limit:
            raise too_large
        yield chunk


async def _uploaded_file(request: Request, services: Using, _: Caller) -> AsyncIterator[IO[bytes]]:
    """The body on disk, until the reply has been sent. Nothing is read from a caller without an account."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise HTTPException(415, "send the file itself as the body, as `curl --data-binary @FILE` does, and no form")
    with tempfile.TemporaryFile() as file:
        async for chunk in bounded_body(request, services.max_upload_bytes):
            await to_thread.run_sync(file.write, chunk)
        file.seek(0)
        yield file


UploadedFile = Annotated[IO[bytes], Depends(_uploaded_file)]
