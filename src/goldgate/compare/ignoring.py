"""Fields that a replay leaves out of its diffs, such as timestamps and request ids."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

from goldgate.errors import InputError
from goldgate.json_paths import parse_path
from goldgate.phrasing import quote

_ANY_DEPTH = "**"
_Pending = list[tuple[str, tuple[str, ...]]]
"""Each path as typed, with the steps of it that are still to match."""


class IgnoredFields:
    """In a path, `*` stands for any part of one key or index, and `**` for any number of levels."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self.paths = tuple(dict.fromkeys(paths))
        self.matched: set[str] = set()
        self._steps = [(path, _steps_of(path)) for path in self.paths]

    def without(self, value: Any) -> Any:
        """An ignored item of a list becomes null, so that the others keep their places."""
        return self._pruned(value, self._steps)

    def _pruned(self, value: Any, pending: _Pending) -> Any:
        if not pending or not isinstance(value, dict | list):
            return value
        if isinstance(value, dict):
            entered = ((key, item, self._enter(pending, str(key))) for key, item in value.items())
            return {key: self._pruned(item, rest) for key, item, rest in entered if rest is not None}
        rests = (self._enter(pending, str(n), str(n - len(value))) for n in range(len(value)))
        return [None if rest is None else self._pruned(v, rest) for v, rest in zip(value, rests, strict=True)]

    def _enter(self, pending: _Pending, name: str, from_end: str | None = None) -> _Pending | None:
        """What is left to match below a key or index, or None when that itself is ignored."""
        below: _Pending = []
        for path, steps in pending:
            while steps[0] == _ANY_DEPTH:
                below.append((path, steps))
                steps = steps[1:]
            if steps[0] in (name, from_end) or fnmatchcase(name, steps[0]):
                below.append((path, steps[1:]))
        ended = {path for path, steps in below if not steps}
        self.matched |= ended
        return None if ended else list(dict.fromkeys(below))


def _steps_of(path: str) -> tuple[str, ...]:
    try:
        steps = parse_path(path.replace("[*]", '["*"]'))
    except ValueError as error:
        form = "order.items[*].id or **.updated_at"
        raise InputError(f"--ignore {quote(path)} is not a path. Write one like {form}.") from error
    if not any(step.strip("*") for step in steps):
        raise InputError(f"--ignore {quote(path)} names no field, and would hide any change. Name a field.")
    return (*steps[:-1], "*") if steps[-1] == _ANY_DEPTH else steps
