"""The flags that name a target, shared by every command that takes one."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from goldgate.config import CONFIG_NAME, Config
from goldgate.errors import InputError

if TYPE_CHECKING:
    from goldgate.targets.base import Target

Flags = Mapping[str, Sequence[str]]
"""The values given for each target flag, by its name in Python."""

_KINDS = ("python", "cmd", "answers", "model", "target")
_MODEL_SETTINGS = ("base_url", "api_key_env", "system", "prompt", "param", "alias")
_OPTIONS = (
    click.option("--python", metavar="MODULE:FUNCTION", help="Call a function with each input."),
    click.option("--cmd", metavar="COMMAND", help="Run a command: input on stdin, answer on stdout."),
    click.option("--answers", metavar="FILE", help='Use recorded answers; "-" reads them from stdin.'),
    click.option("--model", metavar="PROVIDER:NAME", help="Ask a model, such as openai:gpt-4o."),
    click.option("--target", metavar="NAME", help=f"Use a target from {CONFIG_NAME}."),
    click.option("--base-url", metavar="URL", help="The model's server."),
    click.option("--api-key-env", metavar="VARIABLE", help="The variable that holds the model's key."),
    click.option("--system", metavar="TEXT", help="The model's system prompt."),
    click.option("--prompt", metavar="TEMPLATE", help="The model's prompt, with {{input}} or variables."),
    click.option(
        "--param", metavar="KEY=VALUE", multiple=True, help="A model parameter, as in max_tokens=200."
    ),
    click.option(
        "--alias", metavar="NAME", multiple=True, help="Another name that the model may answer under."
    ),
)


class TargetChoice(msgspec.Struct, frozen=True):
    """The target flags as they were typed. None at all leaves the choice to goldgate.toml."""

    arguments: tuple[str, ...] = ()

    @property
    def given(self) -> bool:
        return bool(self.arguments)

    def for_suite(self, config: Config, suite: str | None = None) -> "TargetChoice":
        """This choice, or else the one configured for the suite, for the project, or as the only target."""
        if self.given:
            return self
        if name := config.target_name(suite):
            return TargetChoice(("--target", name))
        flags = (
            "--python MODULE:FUNCTION, --cmd COMMAND, --answers FILE, --model PROVIDER:NAME or --target NAME"
        )
        raise InputError(f"No target is named{f' for {suite}' if suite else ''}. Give one of {flags}.")

    def may_be_function(self, config: Config) -> bool:
        if self.given and self.arguments[0] != "--target":
            return self.arguments[0] == "--python"
        return any("python" in table for table in config.file.targets.values())

    def table(self, config: Config) -> tuple[dict[str, Any], Config, str]:
        """The arguments of `build_target`. Paths in flags start from the working directory."""
        from goldgate.targets.registry import configured_table

        table: dict[str, Any] = {}
        for flag, value in zip(self.arguments[::2], self.arguments[1::2], strict=True):
            if flag == "--param":
                table.setdefault("params", {}).update([_parameter(value)])
            elif flag == "--alias":
                table.setdefault("aliases", []).append(value)
            else:
                table[flag.removeprefix("--").replace("-", "_")] = value
        if (name := table.pop("target", None)) is None:
            return table, Config(Path.cwd(), config.file), self.arguments[0]
        configured = configured_table(name, config)
        if "params" in table:
            table["params"] = configured.get("params", {}) | table["params"]
        return configured | table, config, f"{CONFIG_NAME} [targets.{name}]"

    def build(self, config: Config) -> "Target":
        from goldgate.targets.registry import build_target

        return build_target(*self.table(config))


def target_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags, and passes them to the command as one TargetChoice named `choice`."""

    @wraps(command)
    def with_choice(**options: Any) -> Any:
        typed = {name: options.pop(name) for name in (*_KINDS, *_MODEL_SETTINGS)}
        flags = {name: (value,) if isinstance(value, str) else value or () for name, value in typed.items()}
        return command(choice=choice_of(flags), **options)

    decorated: Callable[..., Any] = with_choice
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def choice_of(flags: Flags, prefix: str = "") -> TargetChoice:
    """`prefix` is what stood before each flag's name, as in --baseline-model."""
    kinds = [flag_of(prefix + name) for name in _KINDS if flags[name]]
    if len(kinds) > 1:
        raise click.UsageError(f"{kinds[0]} and {kinds[1]} each name a target. Give only one.")
    if not (flags["model"] or flags["target"]):
        refuse_model_settings(flags, prefix)
    return TargetChoice(words_of(flags, (*_KINDS, *_MODEL_SETTINGS)))


def refuse_model_settings(flags: Flags, prefix: str = "") -> None:
    if stray := next((name for name in _MODEL_SETTINGS if flags[name]), None):
        flag, model, target = (flag_of(prefix + name) for name in (stray, "model", "target"))
        raise click.UsageError(f"{flag} goes with {model} or {target}.")


def words_of(flags: Flags, names: Sequence[str]) -> tuple[str, ...]:
    """Those flags as they would be typed."""
    return tuple(word for name in names for value in flags[name] for word in (flag_of(name), value))


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _parameter(assignment: str) -> tuple[str, Any]:
    key, equals, value = assignment.partition("=")
    if not key or not equals:
        raise InputError(f'--param "{assignment}" must be KEY=VALUE, as in --param temperature=0.')
    try:
        return key, msgspec.json.decode(value)
    except ValueError:
        return key, value
