"""Looks up built-in classes by name, then the ones that other packages add by entry point."""

from importlib import import_module
from typing import TypeVar

from goldgate.errors import InputError

T = TypeVar("T")


class Registry:
    def __init__(self, group: str, built_in: dict[str, str]) -> None:
        """`group` is both the entry-point group and the package that `built_in`'s paths start from."""
        self._group = group
        self._built_in = built_in

    def names(self) -> list[str]:
        from importlib.metadata import entry_points

        return sorted({*self._built_in, *entry_points(group=self._group).names})

    def load(self, name: str, base: type[T]) -> type[T] | None:
        if name not in self._built_in:
            return self._load_plugin(name, base)
        module, _, attribute = self._built_in[name].partition(":")
        found: type[T] = getattr(import_module(f"{self._group}.{module}"), attribute)
        return found

    def _load_plugin(self, name: str, base: type[T]) -> type[T] | None:
        # Scanning installed packages is slow, so built-in names never come here.
        from importlib.metadata import entry_points

        for entry in entry_points(group=self._group, name=name):
            try:
                found = entry.load()
            except Exception as error:
                raise InputError(f'The plugin "{name}" ({entry.value}) failed to load: {error!r}') from error
            if not (isinstance(found, type) and issubclass(found, base)):
                raise InputError(
                    f'The plugin "{name}" ({entry.value}) must subclass goldgate.{base.__name__}.'
                )
            return found
        return None
