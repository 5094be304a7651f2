"""The flags that name a target, shared by every command that takes one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from goldgate.config import CONFIG_NAME
from goldgate.targets.spec import KINDS, MODEL_SETTINGS, SETTINGS, Flags, TargetSpec, flag_of

_OPTIONS = (
    click.option("--python", metavar="MODULE:FUNCTION", help="Call a function with each input."),
    click.option("--cmd", metavar="COMMAND", help="Run a command: input on stdin, answer on stdout."),
    click.option("--answers", metavar="FILE", help='Use recorded answers; "-" reads them from stdin.'),
    click.option("--model", metavar="PROVIDER:NAME", help="Ask a model, such as openai:gpt-4o."),
    click.option("--target", metavar="NAME", help=f"Use a target from {CONFIG_NAME}."),
    click.option("--arg", metavar="KEY=VALUE", multiple=True, help="A keyword argument for the function."),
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


def target_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags, and passes them to the command as one TargetSpec named `target`."""

    @wraps(command)
    def with_target(**options: Any) -> Any:
        typed = {name: options.pop(name) for name in (*KINDS, *SETTINGS)}
        flags = {name: (value,) if isinstance(value, str) else value or () for name, value in typed.items()}
        return command(target=spec_of(flags), **options)

    decorated: Callable[..., Any] = with_target
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def spec_of(flags: Flags, prefix: str = "") -> TargetSpec:
    """`prefix` is what stood before each flag's name, as in --baseline-model."""
    kinds = [flag_of(prefix + name) for name in KINDS if flags[name]]
    if len(kinds) > 1:
        raise click.UsageError(f"{kinds[0]} and {kinds[1]} each name a target. Give only one.")
    if not (flags["model"] or flags["target"]):
        refuse_model_settings(flags, prefix)
    if flags["arg"] and not (flags["python"] or flags["target"]) and (kinds or prefix):
        raise misplaced_arg(prefix)
    return TargetSpec.from_flags(flags)


def misplaced_arg(prefix: str = "") -> click.UsageError:
    flag, python, target = (flag_of(prefix + name) for name in ("arg", "python", "target"))
    return click.UsageError(f"{flag} goes with {python}, or a {target} that is a function.")


def refuse_model_settings(flags: Flags, prefix: str = "") -> None:
    if stray := next((name for name in MODEL_SETTINGS if flags[name]), None):
        flag, model, target = (flag_of(prefix + name) for name in (stray, "model", "target"))
        raise click.UsageError(f"{flag} goes with {model} or {target}.")
