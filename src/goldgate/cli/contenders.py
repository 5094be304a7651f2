"""The flags of `goldgate compare` and `goldgate shadow`, which call several targets."""

from collections.abc import Callable, Sequence
from itertools import cycle, product
from pathlib import Path
from typing import Any

import click

from goldgate.cli import options
from goldgate.cli.reporting import report_options
from goldgate.cli.target_options import misplaced_arg, refuse_model_settings, spec_of
from goldgate.config import Config
from goldgate.targets.spec import KINDS, Flags, TargetSpec, flag_of, key_and_value

_HELP = {
    "python": ("MODULE:FUNCTION", "A function to compare."),
    "cmd": ("COMMAND", "A command to compare."),
    "answers": ("FILE", "Recorded answers to compare."),
    "model": ("PROVIDER:NAME", "A model to compare."),
    "target": ("NAME", "A target from goldgate.toml to compare."),
    "system": ("TEXT", "A system prompt. Several are each tried with every model."),
    "prompt": ("TEMPLATE", "A prompt. Several are each tried with every model."),
    "base_url": ("URL", "The server of every --model, or one for each in turn."),
    "api_key_env": ("VARIABLE", "The key's variable for every --model, or one for each in turn."),
    "param": ("KEY=VALUE", "A parameter for every model."),
    "arg": ("KEY=VALUE", "An argument for every function. Several values of a key are each tried."),
    "alias": ("NAME", "Another name that a model may answer under."),
}
_CASES_IN_A_FILE = 200
_TYPED_ORDER = "goldgate.contenders"


class KeepsTargetOrder(click.Command):
    """The first target is the one that the others are held against, and Click forgets which that was."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = self.make_parser(ctx).parse_args(list(args))[2]
        ctx.meta[_TYPED_ORDER] = [option.name for option in typed if option.name in KINDS]
        return super().parse_args(ctx, args)


def contender_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name, (metavar, text) in reversed(_HELP.items()):
        command = click.option(flag_of(name), metavar=metavar, multiple=True, help=text)(command)
    return command


def baseline_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name, (metavar, _) in reversed(_HELP.items()):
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


def live_baseline(flags: Flags) -> TargetSpec:
    if sum(len(flags[kind]) for kind in KINDS) > 1:
        raise click.UsageError(
            "A replay has one baseline. To set several side by side, use `goldgate compare`."
        )
    return spec_of(flags, "baseline_")


def contenders(flags: Flags, config: Config, suite: str) -> list[TargetSpec]:
    """One for each target and prompt, or function and arguments. With no target, the suite's own is meant."""
    values = {kind: iter(flags[kind]) for kind in KINDS}
    order: list[str] = click.get_current_context().meta[_TYPED_ORDER]
    targets = [{kind: [next(values[kind])]} for kind in order] or [
        {"target": [str(TargetSpec().for_suite(config, suite).name)]}
    ]
    functions = [one for one in targets if "python" in TargetSpec.from_flags(one).resolved(config).table]
    takes_settings = [one for one in targets if one.keys() & {"model", "target"} and one not in functions]
    if flags["arg"] and not functions:
        raise misplaced_arg()
    if not takes_settings:
        refuse_model_settings(flags)
    if list(flags["answers"]).count("-") > 1:
        raise click.UsageError("stdin can be read only once. Put the other answers in a file.")
    served = [target for target in takes_settings if "model" in target] or takes_settings
    for name in ("base_url", "api_key_env"):
        if len(flags[name]) not in (0, 1, len(served)):
            raise click.UsageError(f"Give {flag_of(name)} once for all the models, or once for each.")
        for target, value in zip(served, cycle(flags[name])):
            target[name] = [value]
    common = {name: flags[name] for name in ("param", "alias")}
    systems, prompts = ([[text] for text in flags[name]] or [[]] for name in ("system", "prompt"))
    variants = [
        {"system": system, "prompt": prompt, **common} for system, prompt in product(systems, prompts)
    ]
    matrix = _argument_matrix(flags["arg"])
    return [
        TargetSpec.from_flags({**target, **variant})
        for target in targets
        for variant in (variants if target in takes_settings else matrix if target in functions else [{}])
    ]


def _argument_matrix(assignments: Sequence[str]) -> list[dict[str, Sequence[str]]]:
    """Every way to take one value of each key."""
    by_key: dict[str, list[str]] = {}
    for assignment in dict.fromkeys(assignments):
        by_key.setdefault(key_and_value(assignment, "arg")[0], []).append(assignment)
    return [{"arg": choice} for choice in product(*by_key.values())]


def cases_to_show(limit: int | None, output_format: str, report_files: Sequence[Path]) -> int:
    from goldgate.compare.report import FEW_CASES

    if limit is not None:
        return limit
    return _CASES_IN_A_FILE if report_files or output_format in ("json", "html") else FEW_CASES
