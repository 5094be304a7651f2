"""Reads stored JSON that names its own format."""

from typing import TypeVar

import msgspec

from goldgate.errors import InputError

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    schema: str


def decode_versioned(text: str, shape: type[T], schema: str, place: str) -> T:
    """Raises InputError for another format than `schema`, and ValueError for damaged text."""
    try:
        # The version is read first, since a newer format need not fit `shape`.
        if (found := msgspec.json.decode(text, type=_Versioned).schema) != schema:
            raise InputError(
                f"{place}: has the format {found}, and this goldgate reads {schema}. Upgrade it."
            )
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from error
