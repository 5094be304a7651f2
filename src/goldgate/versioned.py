"""Reads stored JSON that names its own format."""

from typing import TypeVar

import msgspec

from goldgate.errors import InputError

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    schema: str


def decode_versioned(text: str, shape: type[T], schema: str | tuple[str, ...], place: str) -> T:
    """Raises InputError for a format that `schema` does not name, and ValueError for damaged text."""
    known = (schema,) if isinstance(schema, str) else schema
    try:
        # The version is read first, since a newer format need not fit `shape`.
        if (found := msgspec.json.decode(text, type=_Versioned).schema) not in known:
            raise InputError(
                f"{place}: has the format {found}, and this goldgate reads {known[-1]}. Upgrade it."
            )
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from error
