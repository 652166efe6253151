"""Completes the OpenAPI document with the schemas of the core's own types, which owe nothing to pydantic."""

from http import HTTPStatus
from typing import Any

import msgspec
from fastapi import FastAPI

from grantline.web import problems

_REFERENCE = "#/components/schemas/{name}"
_SHAPES: list[type] = []


def schema(shape: type) -> dict[str, str]:
    _SHAPES.append(shape)
    return {"$ref": _REFERENCE.format(name=shape.__name__)}


def replies(status: int, shape: type | None, *failures: int, exports: bool = False) -> dict[str, Any]:
    """The arguments of a route's decorator that say what it answers. Without a shape, that is a file."""
    content: dict[str, Any] = {"application/json": {"schema": schema(shape)}} if shape else {"*/*": {}}
    if exports:
        content["*/*"] = {"schema": {"description": "With `to`: the export."}}
    problem = {problems.MEDIA_TYPE: {"schema": schema(problems.Problem)}}
    contents = {status: content} | dict.fromkeys(sorted({401, 422, 503, *failures}), problem)
    responses = {code: {"description": HTTPStatus(code).phrase, "content": each} for code, each in contents.items()}
    return {"status_code": status, "responses": responses}


def body(media_type: str, shape: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": shape}}}}


FILE_BODY = body("application/octet-stream", {"type": "string", "format": "binary"})


def complete(app: FastAPI) -> None:
    of_routes = app.openapi

    def document() -> dict[str, Any]:
        _, components = msgspec.json.schema_components(_SHAPES, ref_template=_REFERENCE)
        whole = of_routes()
        whole["components"].setdefault("schemas", {}).update(components)
        return whole

    app.openapi = document  # type: ignore[method-assign]
