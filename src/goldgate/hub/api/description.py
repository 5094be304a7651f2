"""The OpenAPI document, made from the handlers' signatures and docstrings.

Bodies are described by msgspec, which also decodes them, so the two cannot drift apart.
"""

import inspect
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus
from typing import Any

import msgspec
from litestar import Litestar
from litestar.handlers import HTTPRouteHandler
from litestar.params import ParameterKwarg, PathParameter, QueryParameter
from litestar.routes import HTTPRoute
from litestar.typing import FieldDefinition

from goldgate.hub.access.guard import SAFE_METHODS, needed_for
from goldgate.records.hub import Refusal
from goldgate.version import __version__

_INTRODUCTION = """\
To record a run from any language: create a run, post its results in batches, then finish it.
The hub computes every total. Then ask the gate whether the revision may ship.

Send `Authorization: Bearer TOKEN`. Scores run from 0 to 1, and an unknown figure is null."""
_BOUNDS = {"ge": "minimum", "le": "maximum", "max_length": "maxLength"}


@cache
def describe(app: Litestar) -> dict[str, Any]:
    operations = list(_operations(app))
    shapes = list(
        dict.fromkeys([Refusal, *(shape for *_, handler in operations for shape in _bodies(handler))])
    )
    schemas, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    schema_of = dict(zip(shapes, schemas, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for route, method, handler in operations:
        paths.setdefault(route.path_format, {})[method.lower()] = _operation(
            route, method, handler, schema_of
        )
    return {
        "openapi": "3.1.0",
        "info": {"title": "goldgate hub", "version": __version__, "description": _INTRODUCTION},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operations(app: Litestar) -> Iterator[tuple[HTTPRoute, str, HTTPRouteHandler]]:
    for route in app.routes:
        if isinstance(route, HTTPRoute):
            for method, (handler, _) in route.route_handler_map.items():
                if method != "OPTIONS" and handler.resolve_include_in_schema():
                    yield route, method, handler


def _bodies(handler: HTTPRouteHandler) -> list[Any]:
    signature = handler.parsed_fn_signature
    return [field.annotation for field in (signature.parameters.get("data"), signature.return_type) if field]


def _operation(route: HTTPRoute, method: str, handler: HTTPRouteHandler, schema_of: dict[Any, Any]) -> Any:
    def content(shape: Any, media_type: str = "application/json") -> dict[str, Any]:
        return {"content": {media_type: {"schema": schema_of[shape]}}}

    signature, needed = handler.parsed_fn_signature, needed_for(handler, method)
    text = inspect.getdoc(inspect.unwrap(getattr(handler.fn, "func", handler.fn))) or ""
    answer = {} if handler.status_code == 204 else content(signature.return_type.annotation, _media(handler))
    refusals = (400, 401, 403, 404, *(() if method in SAFE_METHODS else (409, 413)), 429, 503)
    responses = {handler.status_code: answer} | {status: content(Refusal) for status in refusals}
    operation = {
        "operationId": handler.handler_name,
        "summary": text.partition("\n")[0].partition(". ")[0].removesuffix("."),
        "description": text if needed == "anyone" else f"{text}\n\nNeeds the role `{needed}`.",
        "tags": handler.resolve_tags(),
        "security": [{"token": []}, {}] if needed == "anyone" else [{"token": []}],
        "parameters": [
            _parameter(field, field.kwarg_definition, field.name in route.path_parameters)
            for field in signature.parameters.values()
            if isinstance(field.kwarg_definition, PathParameter | QueryParameter)
        ],
        "responses": {
            str(status): {"description": HTTPStatus(status).phrase} | body
            for status, body in responses.items()
        },
    }
    if data := signature.parameters.get("data"):
        operation["requestBody"] = {"required": not data.has_default} | content(data.annotation)
    return operation


def _media(handler: HTTPRouteHandler) -> str:
    return str(getattr(handler.media_type, "value", handler.media_type))


def _parameter(field: FieldDefinition, declared: ParameterKwarg, in_path: bool) -> dict[str, Any]:
    # An address cannot hold null: an optional parameter is simply left out.
    shape = field.inner_types[0].annotation if field.is_optional else field.annotation
    bounds = {key: getattr(declared, name) for name, key in _BOUNDS.items()}
    stated = bounds | {"default": field.default if field.has_default else None}
    return {
        "name": declared.name or field.name,
        "in": "path" if in_path else "query",
        "required": not field.has_default,
        "description": declared.description or "",
        "schema": msgspec.json.schema(shape)
        | {key: value for key, value in stated.items() if value is not None},
    }
