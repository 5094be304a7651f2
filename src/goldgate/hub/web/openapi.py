"""The OpenAPI document, made from the routes and their handlers' docstrings.

Parameters and bodies are described by msgspec, which also decodes them, so the two cannot drift apart.
"""

import inspect
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from typing import Any

import msgspec

from goldgate.hub.web.routing import Route
from goldgate.records.hub import ErrorBody
from goldgate.version import __version__

_INTRODUCTION = """\
To record a run from any language: create a run, post its results in batches, then finish it.
The hub computes every total. Then ask the gate whether the revision may ship.

Send `Authorization: Bearer TOKEN`. Scores run from 0 to 1, and an unknown figure is null."""


def describe(routes: Sequence[Route]) -> dict[str, Any]:
    bodies = (route.takes["body"] for route in routes if "body" in route.takes)
    shapes = list(dict.fromkeys([ErrorBody, *bodies, *(route.reply for route in routes)]))
    schemas, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    schema_of = dict(zip(shapes, schemas, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schema_of)
    return {
        "openapi": "3.1.0",
        "info": {"title": "goldgate hub", "version": __version__, "description": _INTRODUCTION},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, schema_of: dict[Any, Any]) -> dict[str, Any]:
    def content(shape: Any) -> dict[str, Any]:
        return {
            "content": {"text/plain" if shape is str else "application/json": {"schema": schema_of[shape]}}
        }

    text, is_open = inspect.getdoc(route.handler) or "", route.needs == "anyone"
    refusals = (400, 401, 403, 404, *(() if route.method == "GET" else (409, 413)), 429, 503)
    responses = {route.status: {} if route.status == 204 else content(route.reply)}
    responses |= {status: content(ErrorBody) for status in refusals}
    operation: dict[str, Any] = {
        "operationId": route.handler.__name__,
        "summary": text.partition("\n")[0].partition(". ")[0].removesuffix("."),
        "description": text if is_open else f"{text}\n\nNeeds the role `{route.needs}`.",
        "tags": [route.tag],
        "security": [{"token": []}, {}] if is_open else [{"token": []}],
        "parameters": list(_parameters(route)),
        "responses": {
            str(status): {"description": HTTPStatus(status).phrase} | body
            for status, body in responses.items()
        },
    }
    if "body" in route.takes:
        operation["requestBody"] = {"required": not route.body_is_optional} | content(route.takes["body"])
    return operation


def _parameters(route: Route) -> Iterator[dict[str, Any]]:
    for name, shape in route.path_types.items():
        yield _parameter(name, "path", shape, msgspec.NODEFAULT)
    for field in msgspec.structs.fields(route.takes["query"]) if "query" in route.takes else ():
        yield _parameter(field.encode_name, "query", field.type, field.default)


def _parameter(name: str, place: str, shape: Any, default: Any) -> dict[str, Any]:
    schema, required = msgspec.json.schema(shape), default is msgspec.NODEFAULT
    if default is None:
        # An address cannot hold null: an optional parameter is simply left out.
        (schema,) = (option for option in schema["anyOf"] if option != {"type": "null"})
    elif not required:
        schema["default"] = default
    description = schema.pop("description")
    return {"name": name, "in": place, "required": required, "description": description, "schema": schema}
