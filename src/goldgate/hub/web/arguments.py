"""Turns a request into its handler's arguments, or refuses it with what is wrong."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, get_args, get_origin

import msgspec
from msgspec.structs import FieldInfo
from starlette.datastructures import ImmutableMultiDict

from goldgate.hub.errors import RefusedError
from goldgate.hub.state import Hub
from goldgate.hub.web.request import HubRequest
from goldgate.hub.web.routing import Route
from goldgate.phrasing import quote, shorten

_LONGEST_FAULT = 300


async def arguments_for(route: Route, request: HubRequest, hub: Hub) -> dict[str, Any]:
    at_hand = {"hub": hub, "database": hub.database, "visitor": request.visitor, "request": request}
    takes = route.takes
    arguments = {name: value for name, value in at_hand.items() if name in takes}
    arguments |= _converted(
        (name, name, request.path_params[name], shape) for name, shape in route.path_types.items()
    )
    if "query" in takes:
        arguments["query"] = _query(takes["query"], request)
    if route.screen:
        route.screen(await request.body())
    if "form" in takes:
        arguments["form"] = _form(takes["form"], await request.form_fields())
    if "body" in takes:
        if content := await request.body():
            arguments["body"] = _json(takes["body"], content)
        elif not route.body_is_optional:
            raise RefusedError("This request needs a body.")
    return arguments


def _json(shape: Any, content: bytes) -> Any:
    """Strictly: neither "false" nor 0 is taken for false."""
    try:
        return msgspec.json.decode(content, type=shape)
    except (ValueError, RecursionError) as error:
        raise RefusedError(f"The body is not valid: {shorten(str(error), _LONGEST_FAULT)}.") from error


def _query(shape: type[msgspec.Struct], request: HubRequest) -> Any:
    """Unknown names are passed over, unless the Struct has `forbid_unknown_fields`."""
    given = request.query_params
    if shape.__struct_config__.forbid_unknown_fields:
        known = [field.encode_name for field in _fields(shape)]
        takes = f"takes only {' and '.join(known)}, once each" if known else "reads only its JSON body"
        for name in given:
            if name not in known or len(given.getlist(name)) > 1:
                raise RefusedError(f"The query's {quote(name)} cannot be used: this request {takes}.")
    if missing := _first_missing(shape, given):
        query = request.scope["query_string"].decode(errors="replace")
        address = request.scope["path"] + (f"?{query}" if query else "")
        raise RefusedError(f"Missing required query parameter {missing!r} for path {address}")
    return _filled(shape, given)


def _form(shape: type[msgspec.Struct], given: ImmutableMultiDict[str, Any]) -> Any:
    if missing := _first_missing(shape, given):
        raise RefusedError(f"The form lacks the field {quote(missing)}.")
    return _filled(shape, given)


def _first_missing(shape: type[msgspec.Struct], given: ImmutableMultiDict[str, Any]) -> str | None:
    required = (field.encode_name for field in _fields(shape) if field.required)
    return next((name for name in required if name not in given), None)


def _filled(shape: type[msgspec.Struct], given: ImmutableMultiDict[str, Any]) -> Any:
    """Of a name that is repeated, a list gets every value and any other field the last."""
    values = (
        (field.name, name, given.getlist(name) if _is_list(field.type) else given[name], field.type)
        for field in _fields(shape)
        if (name := field.encode_name) in given
    )
    return shape(**_converted(values))


def _converted(values: Iterable[tuple[str, str, Any, Any]]) -> dict[str, Any]:
    """From each one's name in Python, name as sent, value and type. A refusal names every fault."""
    converted, faults = {}, []
    for name, sent_as, value, shape in values:
        try:
            converted[name] = msgspec.convert(value, shape, strict=False)
        except msgspec.ValidationError as error:
            faults.append(f"{sent_as}: {shorten(str(error), _LONGEST_FAULT)}")
    if faults:
        raise RefusedError("; ".join(faults))
    return converted


def _is_list(shape: Any) -> bool:
    return get_origin(get_args(shape)[0] if get_origin(shape) is Annotated else shape) is list


@cache
def _fields(shape: type[msgspec.Struct]) -> tuple[FieldInfo, ...]:
    return msgspec.structs.fields(shape)
