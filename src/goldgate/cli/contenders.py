"""The flags of `goldgate compare` and `goldgate shadow`, which call several targets."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import click

from goldgate.cli import options
from goldgate.cli.reporting import report_options
from goldgate.cli.target_options import (
    Flags,
    TargetChoice,
    choice_of,
    flag_of,
    refuse_model_settings,
    words_of,
)

KINDS = {
    "python": ("MODULE:FUNCTION", "A function to compare."),
    "cmd": ("COMMAND", "A command to compare."),
    "answers": ("FILE", "Recorded answers to compare."),
    "model": ("PROVIDER:NAME", "A model to compare."),
    "target": ("NAME", "A target from goldgate.toml to compare."),
}
SETTINGS = {
    "system": ("TEXT", "A system prompt. Several are each tried with every model."),
    "prompt": ("TEMPLATE", "A prompt. Several are each tried with every model."),
    "base_url": ("URL", "The server of every --model, or one for each in turn."),
    "api_key_env": ("VARIABLE", "The key's variable for every --model, or one for each in turn."),
    "param": ("KEY=VALUE", "A parameter for every model."),
    "alias": ("NAME", "Another name that a model may answer under."),
}
_TYPED_ORDER = "goldgate.contenders"

Words = tuple[str, ...]


class KeepsTargetOrder(click.Command):
    """The first target is the one that the others are held against, and Click forgets which that was."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = self.make_parser(ctx).parse_args(list(args))[2]
        ctx.meta[_TYPED_ORDER] = [option.name for option in typed if option.name in KINDS]
        return super().parse_args(ctx, args)


def contender_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name, (metavar, text) in reversed((KINDS | SETTINGS).items()):
        command = click.option(flag_of(name), metavar=metavar, multiple=True, help=text)(command)
    return command


def baseline_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name, (metavar, _) in reversed((KINDS | SETTINGS).items()):
        flag, text = flag_of(f"baseline_{name}"), f"As {flag_of(name)}, for a live baseline."
        command = click.option(flag, metavar=metavar, multiple=True, help=text)(command)
    return command


def side_by_side_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """How the targets are called, and how much of the outcome is shown."""
    limit = click.option(
        "--limit", type=click.IntRange(0), metavar="N", help="Cases of each kind to show [10; files: 200]."
    )
    calling = (options.concurrency, options.timeout, options.max_cost)
    for option in reversed((*calling, options.hub, options.project, options.revision, limit, report_options)):
        command = option(command)
    return command


def live_baseline(flags: Flags) -> TargetChoice:
    if sum(len(flags[kind]) for kind in KINDS) > 1:
        raise click.UsageError(
            "A replay has one baseline. To set several side by side, use `goldgate compare`."
        )
    return choice_of(flags, "baseline_")


def contenders(flags: Flags, configured: Callable[[], TargetChoice]) -> list[TargetChoice]:
    """One for each target and prompt. Prompts with no target go to the `configured` one."""
    values = {kind: iter(flags[kind]) for kind in KINDS}
    order: list[str] = click.get_current_context().meta[_TYPED_ORDER]
    targets: list[Words] = [(flag_of(kind), next(values[kind])) for kind in order] or [configured().arguments]
    takes_settings = [n for n, target in enumerate(targets) if target[0] in ("--model", "--target")]
    if not takes_settings:
        refuse_model_settings(flags)
    if list(flags["answers"]).count("-") > 1:
        raise click.UsageError("stdin can be read only once. Put the other answers in a file.")
    served = [n for n in takes_settings if targets[n][0] == "--model"] or takes_settings
    servers = dict(zip(served, _servers(flags, len(served)), strict=True))
    common = words_of(flags, ("param", "alias"))
    choices = []
    for n, target in enumerate(targets):
        if n in takes_settings:
            for system, prompt in product(_variants(flags, "system"), _variants(flags, "prompt")):
                choices.append(TargetChoice((*target, *servers.get(n, ()), *system, *prompt, *common)))
        else:
            choices.append(TargetChoice(target))
    return choices


def _variants(flags: Flags, name: str) -> Sequence[Words]:
    return [(flag_of(name), value) for value in flags[name]] if flags[name] else [()]


def _servers(flags: Flags, models: int) -> list[Words]:
    servers: list[Words] = [()] * models
    for name in ("base_url", "api_key_env"):
        if given := flags[name]:
            if len(given) not in (1, models):
                raise click.UsageError(f"Give {flag_of(name)} once for all the models, or once for each.")
            each = list(given) * (models // len(given))
            servers = [(*words, flag_of(name), value) for words, value in zip(servers, each, strict=True)]
    return servers
