"""Reads stored JSON that names its own format."""

from typing import TypeVar

import msgspec

from goldgate.errors import InputError
from goldgate.phrasing import shorten

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    schema: str


def check_format(subject: str, found: str, schema: str | tuple[str, ...]) -> None:
    """Raises InputError unless `schema` names `found`. `subject` begins the message."""
    known = (schema,) if isinstance(schema, str) else schema
    if found not in known:
        found = shorten(found, 120)
        raise InputError(
            f"{subject} has the format {found}, and this goldgate reads {known[-1]}. Upgrade it."
        )


def decode_versioned(text: str, shape: type[T], schema: str | tuple[str, ...], place: str) -> T:
    """Raises InputError for a format that `schema` does not name, and ValueError for damaged text."""
    try:
        # The version is read first, since a newer format need not fit `shape`.
        check_format(f"{place}:", msgspec.json.decode(text, type=_Versioned).schema, schema)
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from error
