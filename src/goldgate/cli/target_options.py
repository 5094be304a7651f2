"""The flags that name a target, shared by every command that takes one."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from goldgate.config import CONFIG_NAME, Config
from goldgate.errors import InputError

if TYPE_CHECKING:
    from goldgate.targets.base import Target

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
        flags = {name: options.pop(name) for name in (*_KINDS, *_MODEL_SETTINGS)}
        return command(choice=_choice({k: v for k, v in flags.items() if v not in (None, ())}), **options)

    decorated: Callable[..., Any] = with_choice
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _choice(flags: dict[str, str | tuple[str, ...]]) -> TargetChoice:
    kinds = [name for name in _KINDS if name in flags]
    if len(kinds) > 1:
        raise click.UsageError(f"--{kinds[0]} and --{kinds[1]} each name a target. Give only one.")
    arguments = [
        word
        for name, values in flags.items()
        for value in ([values] if isinstance(values, str) else values)
        for word in (f"--{name.replace('_', '-')}", value)
    ]
    if len(flags) > len(kinds) and kinds not in (["model"], ["target"]):
        raise click.UsageError(f"{arguments[2 * len(kinds)]} goes with --model or --target.")
    return TargetChoice(tuple(arguments))


def _parameter(assignment: str) -> tuple[str, Any]:
    key, equals, value = assignment.partition("=")
    if not key or not equals:
        raise InputError(f'--param "{assignment}" must be KEY=VALUE, as in --param temperature=0.')
    try:
        return key, msgspec.json.decode(value)
    except ValueError:
        return key, value
