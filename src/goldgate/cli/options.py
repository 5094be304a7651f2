"""Flags that several commands share."""

import math
from collections.abc import Callable
from typing import Any

import click
import msgspec


class _Number(click.FloatRange):
    """Click's own range lets NaN through, and nothing is ever under a threshold of NaN."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if self.max == 1 and isinstance(value, str) and value.removesuffix("%").isdecimal():
            whole = int(value.removesuffix("%"))
            if whole > 1 or value.endswith("%"):
                self.fail(f"it runs from 0 to 1; write {whole / 100:g} for {whole} points.", param, ctx)
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


class CountOrAuto(click.IntRange):
    name = 'whole number or "auto"'

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if value == "auto" else super().convert(value, param, ctx)


SHARE = _Number(0, 1)
POINTS = _Number(0, 100)
POSITIVE = _Number(0, 1e9, min_open=True)
COUNT = click.IntRange(1, 100_000)

threshold = click.option(
    "--threshold", type=SHARE, metavar="0..1", help="The score that the suite must reach."
)
case_threshold = click.option(
    "--case-threshold",
    type=SHARE,
    metavar="0..1",
    help="The score at which a case passes [the threshold, or 1].",
)
tolerance = click.option(
    "--tolerance", type=POINTS, metavar="POINTS", help="How far a score may fall below its baseline [1]."
)
min_coverage = click.option(
    "--min-coverage", type=SHARE, metavar="0..1", help="The share of cases that must be scored [1]."
)
max_broken = click.option(
    "--max-broken",
    type=click.IntRange(0, 10**9),
    metavar="N",
    help="How many cases that scored 1 in the baseline may break.",
)
min_pass_rate = click.option(
    "--min-pass-rate", type=SHARE, metavar="0..1", help="The share of results that must pass."
)
repeats = click.option(
    "--repeats",
    type=CountOrAuto(1, 100_000),
    metavar="N|auto",
    help="Run each case this many times, or until the verdict is settled [1].",
)
concurrency = click.option(
    "--concurrency",
    type=CountOrAuto(1, 4096),
    metavar="N|auto",
    help="The most calls at once [auto: what a model's provider allows, or else 8].",
)
timeout = click.option("--timeout", type=POSITIVE, metavar="SECONDS", help="The time limit of one call [60].")
max_cost = click.option(
    "--max-cost", type=POSITIVE, metavar="USD", help="Stop before spending more than this."
)
trace = click.option(
    "--trace", is_flag=True, default=None, help="Read tool calls, passages and cost from OpenTelemetry spans."
)
hub = click.option(
    "--hub", metavar="[URL]", is_flag=False, flag_value="", help="Use this hub [GOLDGATE_HUB, or [hub] url]."
)


def _columns(
    _context: click.Context, _option: click.Parameter, typed: tuple[str, ...]
) -> dict[str, str] | None:
    pairs = [text.partition("=")[::2] for text in typed]
    if not all(field and column for field, column in pairs):
        raise click.BadParameter("write FIELD=COLUMN, as in input=question.")
    return dict(pairs) or None


def _checks(_context: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> list[Any] | None:
    try:
        return [
            msgspec.json.decode(text, type=dict) if "{" in text else {"kind": text} for text in typed
        ] or None
    except msgspec.DecodeError as error:
        raise click.BadParameter(
            """write a check as JSON in single quotes: '{"kind": "contains"}'."""
        ) from error


columns = click.option(
    "--column",
    "columns",
    metavar="FIELD=COLUMN",
    multiple=True,
    callback=_columns,
    help="Read a data set under its own names, as in input=question.",
)


def suite_layout(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `columns` and `checks`."""
    check = click.option(
        "--check", "checks", metavar="JSON", multiple=True, callback=_checks, help="A check for every case."
    )
    return columns(check(command))


project = click.option("--project", metavar="NAME", help="The product's name [the folder's].")
revision = click.option("--revision", metavar="REV", help="The code's revision [git's HEAD and its changes].")
