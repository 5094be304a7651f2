"""Why data does not fit its type, for the person who typed it: the place, what is wanted, the value."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import inspect

from goldgate.errors import InputError, did_you_mean
from goldgate.phrasing import listed, quote

T = TypeVar("T")

_TYPE_NAMES = {
    inspect.StrType: "text",
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number",
    inspect.BoolType: "true or false",
    inspect.DateType: "a date written as YYYY-MM-DD",
    inspect.DateTimeType: "a time written as YYYY-MM-DDThh:mm:ssZ",
    inspect.DictType: "an object",
    inspect.StructType: "an object",
}
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
# What other tools call the same thing.
_USUAL_NAMES = {
    **dict.fromkeys(("question", "query", "text", "message"), "input"),
    **dict.fromkeys(("answer", "output", "expected_output", "ideal", "target", "value"), "expected"),
    **dict.fromkeys(("assert", "asserts", "assertions"), "checks"),
    **dict.fromkeys(("name", "case_id", "test_id"), "id"),
    "type": "kind",
    "messages": "turns",
    "tests": "cases",
}


def read_table(table: Any, shape: type[T], place: str) -> T:
    """`table` as `shape`, or an error that names `place` and every key at fault."""
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        raise InputError("\n".join(f"{place}: {fault}" for fault in field_faults(table, shape))) from error


def field_faults(value: Any, wanted: Any, path: str = "") -> list[str]:
    """Every way in which `value` is not of the type `wanted`, where msgspec would stop at the first."""
    try:
        msgspec.convert(value, wanted)
    except (msgspec.ValidationError, InputError) as error:
        for option in _options(wanted):
            if faults := list(_faults_within(value, option, path)):
                return faults
            if _is_struct(option) and isinstance(value, Mapping):
                # Each key fits, so the class itself objected, in its own words.
                return [f'"{path}": ' * bool(path) + sentence(str(error))]
        return [_mismatch(value, inspect.type_info(wanted), path)]
    return []


def unknown_key(key: Any, known: Collection[str], otherwise: str = "", path: str = "") -> str:
    usual = _USUAL_NAMES.get(str(key).lower())
    hint = f' Did you mean "{usual}"?' if usual in known else did_you_mean(str(key), known)
    hint = hint or otherwise or f" The keys are: {listed(sorted(known), 30)}."
    return f"unknown key {quote(_join(path, key))}.{hint}"


def sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."


def _faults_within(value: Any, wanted: Any, path: str) -> Iterator[str]:
    container, items = get_origin(wanted), get_args(wanted)
    if _is_struct(wanted) and isinstance(value, Mapping):
        fields = {field.encode_name: field for field in msgspec.structs.fields(wanted)}
        if wanted.__struct_config__.forbid_unknown_fields:
            yield from (unknown_key(key, fields, path=path) for key in value if key not in fields)
        for key, field in fields.items():
            if key in value:
                yield from field_faults(value[key], field.type, _join(path, key))
            elif field.required:
                yield f'"{_join(path, key)}" is missing.'
    elif container is dict and isinstance(value, Mapping):
        for key, item in value.items():
            yield from field_faults(item, items[1], _join(path, key))
    elif (container is list or items[1:] == (...,)) and isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from field_faults(item, items[0], f"{path}[{index}]")


def _options(wanted: Any) -> list[Any]:
    if get_origin(wanted) is Annotated:
        return _options(get_args(wanted)[0])
    if get_origin(wanted) in (Union, UnionType):
        return [option for member in get_args(wanted) for option in _options(member)]
    return [wanted]


def _is_struct(wanted: Any) -> bool:
    return isinstance(wanted, type) and issubclass(wanted, msgspec.Struct)


def _join(path: str, key: Any) -> str:
    return f"{path}.{key}" if path else str(key)


def _mismatch(value: Any, shape: inspect.Type, path: str) -> str:
    wanted, hint = _described(shape), ""
    if isinstance(value, float) and not math.isfinite(value):
        found = str(value).replace("nan", "NaN").replace("inf", "Infinity")
    elif isinstance(value, str | int | float | list | dict | None):
        found = quote(value if isinstance(value, str) else msgspec.to_builtins(value, enc_hook=repr), 60)
    else:
        found = quote(str(value), 60).strip('"')
    if isinstance(value, str):
        if fault := _own_fault(shape):
            return f"{path}: {found} {fault}"
        is_number = "number" in wanted and re.fullmatch(r"-?\d+(\.\d+)?", value)
        if is_number or (value in ("true", "false") and "true or false" in wanted):
            hint = " Remove the quotes."
    elif path.endswith("threshold") and isinstance(value, int | float) and value > 1:
        hint = " Thresholds run from 0 to 1: write 0.85 for 85 points."
    return f"{quote(path) if path else 'it'} must be {wanted}, not {found}.{hint}"


def _own_fault(shape: inspect.Type) -> str | None:
    """What `Meta(extra={"fault": ...})` says of text that misses a pattern too hard to read."""
    if isinstance(shape, inspect.UnionType):
        return next(filter(None, map(_own_fault, shape.types)), None)
    return shape.extra.get("fault") if isinstance(shape, inspect.Metadata) and shape.extra else None


def _described(shape: inspect.Type) -> str:
    if isinstance(shape, inspect.Metadata):
        return _described(shape.type)
    if isinstance(shape, inspect.UnionType):
        return " or ".join(_described(one) for one in shape.types if not isinstance(one, inspect.NoneType))
    if isinstance(shape, inspect.LiteralType):
        return " or ".join(map(quote, shape.values))
    if isinstance(shape, inspect.TupleType):
        return f"a list of {len(shape.item_types)} values"
    is_list = isinstance(shape, inspect.CollectionType)
    name = "a list" if is_list else _TYPE_NAMES.get(type(shape), "another kind of value")
    limits = [
        f"{words} {f'{bound:,f}'.rstrip('0').rstrip('.')}"
        for key, words in _BOUNDS.items()
        if (bound := getattr(shape, key, None)) is not None
    ]
    unit = "characters" if isinstance(shape, inspect.StrType) else "items"
    if least := getattr(shape, "min_length", None):
        limits.append("not empty" if least == 1 else f"at least {least:,} {unit}")
    if most := getattr(shape, "max_length", None):
        limits.append(f"at most {most:,} {unit}")
    if pattern := getattr(shape, "pattern", None):
        limits.append("not blank" if pattern == r"\S" else f"matching {pattern}")
    return f"{name} ({' and '.join(limits)})" if limits else name
