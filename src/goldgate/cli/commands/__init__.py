"""One module a command, each exposing `command`. A module is imported only when its command runs."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from goldgate.errors import InconclusiveError, did_you_mean
from goldgate.version import __version__

_GROUPS = {
    "Everyday": ("run", "show", "accept", "promote", "gate", "runs"),
    "Start a project": ("init", "doctor", "validate", "import"),
    "Add cases and improve them": ("record", "pull", "suites", "audit", "rescore"),
    "Choose between versions": ("compare", "shadow", "load"),
    "Trust a judge": ("labels", "calibrate"),
    "Ship": ("verify", "merge", "canary"),
    "Share the evidence": ("push", "evidence", "publish", "benchmark", "arena"),
    "Run a hub": ("serve", "token", "hub"),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        # `import` is a keyword, so its module ends in an underscore.
        return sorted(path.stem.rstrip("_") for path in Path(__file__).parent.glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (names := self.list_commands(ctx)):
            if ctx.resilient_parsing:
                return None
            raise click.UsageError(f'No command is named "{cmd_name}".{did_you_mean(cmd_name, names)}', ctx)
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"goldgate.cli.commands.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SystemExit as ending:
            if ending.code:
                raise
            # Exit code 0 would read as a pass.
            raise InconclusiveError("a plugin called sys.exit() before there was a verdict.") from ending

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """By what people are trying to do. Wraps each summary, where click would cut it short."""
        commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        summaries = {name: one.get_short_help_str(200) for name, one in commands.items() if one}
        width = max(map(len, summaries))
        for title, names in (_GROUPS | {"Other": tuple(summaries)}).items():
            with formatter.section(title):
                formatter.write_dl([(n.ljust(width), summaries.pop(n)) for n in names if n in summaries])


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="goldgate")
def goldgate() -> None:
    """Decide whether an LLM product may ship.

    New here? `goldgate init` makes a project, and `goldgate run` runs it.

    Exit codes: 0 pass, 1 fail, 2 inconclusive, 3 bad usage or input, 4 a bug in goldgate.
    """
