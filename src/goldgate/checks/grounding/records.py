"""Reads a source that is JSON, such as a tool's result, as statements that an answer can be held to."""

import re
from ast import literal_eval
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from goldgate.checks.prose import split_sentences

_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_LONGEST_VALUE = 8
"""In words. A longer value is prose, and is read as sentences."""
_LONGEST_PATH = 200


def statements_in(passage: str) -> list[tuple[str, bool]]:
    """Each sentence or JSON object, and whether it is an object, in which the order says nothing."""
    if passage.lstrip().startswith(("{", "[")):
        # Frameworks often hand on a tool's result as Python prints it.
        for decode in (msgspec.json.decode, literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return list(_statements(decode(passage.strip()), ""))
    return [(sentence, False) for sentence in split_sentences(passage)]


def _statements(value: Any, path: str) -> Iterator[tuple[str, bool]]:
    fields = []
    for key, item in value.items() if isinstance(value, dict) else (("", item) for item in value):
        name = _BETWEEN_WORDS.sub(" ", key).lower()
        if isinstance(item, list) and all(type(one) in (str, int, float) for one in item):
            item = ", ".join(map(str, item)) if item else False
        if isinstance(item, dict | list):
            yield from _statements(item, f"{path} {name}".strip()[-_LONGEST_PATH:])
        elif isinstance(item, str) and len(item.split()) > _LONGEST_VALUE:
            fields.append(name)
            yield from ((sentence, False) for sentence in split_sentences(item))
        elif item is False or item == "no":
            fields.append(f"no {name}")
        elif item is not None:
            fields.append(name if item is True else f"{name} is {item}")
    if fields:
        yield "; ".join(filter(None, [path, *fields])), True
