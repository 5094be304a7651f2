"""Dotted paths into JSON values: `a.b[0].c`, `a.b.0.c`, `$.a`, `a["key.with.dots"]`, `items[-1]`."""

import re
from functools import lru_cache
from typing import Any, Final

MISSING: Final = object()
"""What `lookup` gives for a path that leads nowhere. A null that is there is None."""

_INDEX = re.compile(r"-?\d{1,18}")
_STEP = r"""\.([^.\[\]]+)|\.?\[(?:\s*(-?[0-9]+)\s*|"([^"]*)"|'([^']*)')\]"""


def lookup(value: Any, path: str) -> Any:
    """The value at `path`, or MISSING. Raises ValueError for a path that cannot be read."""
    for step in parse_path(path):
        if isinstance(value, dict):
            value = value.get(step, MISSING)
        elif isinstance(value, list | tuple) and _INDEX.fullmatch(step):
            value = value[int(step)] if -len(value) <= int(step) < len(value) else MISSING
        else:
            return MISSING
    return value


@lru_cache(maxsize=4096)
def parse_path(path: str) -> tuple[str, ...]:
    """The keys and indexes along `path`. `$` alone is the whole value."""
    rest = path.strip()
    if rest == "$" or rest.startswith(("$.", "$[")):
        rest = rest[1:]
    elif not rest.startswith((".", "[")):
        rest = "." + rest
    if not re.fullmatch(f"(?:{_STEP})*", rest):
        raise ValueError(f'"{path}" is not a path. Write one like order.items[0].sku')
    return tuple("".join(groups) for groups in re.findall(_STEP, rest))
