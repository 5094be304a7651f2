"""Names a target without starting it, whichever way it was given: by flags, a table, a name or an object."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from goldgate.config import CONFIG_NAME, Config
from goldgate.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from goldgate.targets.base import Target

KINDS = ("python", "cmd", "answers", "model", "target")
MODEL_SETTINGS = ("base_url", "api_key_env", "system", "prompt", "param", "alias")
SETTINGS = (*MODEL_SETTINGS, "arg")
_KEYED = {"param": "params", "arg": "args"}
"""The flags that take KEY=VALUE, and the table that each fills."""
_EXAMPLES = {"param": "temperature=0", "arg": "model=gpt-4o"}

Flags = Mapping[str, Sequence[str]]
"""The values given for each target flag, by its name in Python."""


class TargetSpec(Struct, frozen=True, kw_only=True):
    """An empty one leaves the choice to goldgate.toml."""

    name: str | None = None
    """Of a configured target, over whose table `table` is laid."""
    table: dict[str, Any] = {}
    folder: Path | None = None
    """Where the paths in a table of its own start. None for the project's root."""
    place: str = "target"
    """How a message names a table of its own."""
    instance: "Target | None" = None
    """A target that exists already. `table` then says, where it can, how a command would get the same."""

    @classmethod
    def from_flags(cls, flags: Flags) -> Self:
        """Paths in flags start from the working directory."""
        given = {name: flags[name] for name in (*KINDS, *SETTINGS) if flags.get(name)}
        table: dict[str, Any] = {name: values[-1] for name, values in given.items()}
        for flag, key in _KEYED.items():
            if table.pop(flag, None) is not None:
                table[key] = dict(key_and_value(text, flag) for text in given[flag])
        if table.pop("alias", None) is not None:
            table["aliases"] = list(given["alias"])
        name = table.pop("target", None)
        return cls(name=name, table=table, folder=Path.cwd(), place=flag_of(next(iter(given), "target")))

    @classmethod
    def from_stored(cls, arguments: Sequence[str]) -> Self:
        """From the `target_arguments` of a run."""
        flags: dict[str, list[str]] = {}
        words = iter(arguments)
        for flag in words:
            flags.setdefault(flag.removeprefix("--").replace("-", "_"), []).append(next(words, ""))
        return cls.from_flags(flags)

    @property
    def given(self) -> bool:
        return bool(self.name or self.table or self.instance)

    @property
    def arguments(self) -> tuple[str, ...]:
        """The words of a command line that name this target. Empty where no flags can."""
        return tuple(word for pair in self.flags for word in pair)

    @property
    def flags(self) -> list[tuple[str, str]]:
        """Each flag with its value."""
        table = {"target": self.name, **self.table} if self.name else dict(self.table)
        keyed, aliases = {flag: table.pop(key, {}) for flag, key in _KEYED.items()}, table.pop("aliases", ())
        if not all(key in (*KINDS, *MODEL_SETTINGS) and isinstance(text, str) for key, text in table.items()):
            return []
        pairs = list(table.items())
        pairs += [(flag, _assignment(*item)) for flag, values in keyed.items() for item in values.items()]
        pairs += [("alias", alias) for alias in aliases]
        return [(flag_of(key), value) for key, value in pairs]

    def for_suite(self, config: Config, suite: str | None = None) -> Self:
        """This target, or else the one configured for the suite, for the project, or as the only one."""
        if self.name or self.instance or self.table.keys() - {"args"}:
            return self
        if name := config.target_name(suite):
            return replace(self, name=name)
        flags = (
            "--python MODULE:FUNCTION, --cmd COMMAND, --answers FILE, --model PROVIDER:NAME or --target NAME"
        )
        raise InputError(f"No target is named{f' for {suite}' if suite else ''}. Give one of {flags}.")

    def resolved(self, config: Config) -> Self:
        """With the configured table filled in, so that it no longer needs a name."""
        if self.name is None:
            return self
        if self.name not in config.file.targets:
            hint = did_you_mean(self.name, config.file.targets)
            hint = hint or f" Add [targets.{self.name}] to {CONFIG_NAME}."
            raise InputError(f'No target is named "{self.name}".{hint}')
        configured = config.file.targets[self.name]
        table = configured | self.table
        if "args" in self.table and "python" not in configured:
            raise InputError(f'--arg gives arguments to a Python function, and "{self.name}" is not one.')
        for key in _KEYED.values():
            if key in self.table and isinstance(configured.get(key), dict):
                table[key] = configured[key] | self.table[key]
        return type(self)(table=table, place=f"{CONFIG_NAME} [targets.{self.name}]")

    def build(self, config: Config) -> "Target":
        from goldgate.targets.registry import build_target, traced_if_asked

        if self.instance:
            return traced_if_asked(self.instance, config)
        spec = self.resolved(config)
        return build_target(spec.table, replace(config, root=spec.folder or config.root), spec.place)


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def key_and_value(assignment: str, flag: str = "param") -> tuple[str, Any]:
    key, equals, value = assignment.partition("=")
    if not key or not equals:
        raise InputError(f'--{flag} "{assignment}" must be KEY=VALUE, as in --{flag} {_EXAMPLES[flag]}.')
    try:
        return key, msgspec.json.decode(value)
    except ValueError:
        return key, value


def _assignment(key: str, value: Any) -> str:
    bare = f"{key}={value}"
    return bare if key_and_value(bare) == (key, value) else f"{key}={msgspec.json.encode(value).decode()}"
