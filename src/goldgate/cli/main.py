"""The entry point: finds the command, and maps every ending to its exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import click

from goldgate.errors import ExitCode, GoldgateError, did_you_mean
from goldgate.version import __version__

_COMMANDS = Path(__file__).with_name("commands")


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        # `import` is a keyword, so its module ends in an underscore.
        return sorted(path.stem.rstrip("_") for path in _COMMANDS.glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (names := self.list_commands(ctx)):
            if ctx.resilient_parsing:
                return None
            raise click.UsageError(f'No command is named "{cmd_name}".{did_you_mean(cmd_name, names)}', ctx)
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"goldgate.cli.commands.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Wraps each summary, where click would cut it short."""
        commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        with formatter.section("Commands"):
            formatter.write_dl([(name, one.get_short_help_str(200)) for name, one in commands.items() if one])


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="goldgate")
def goldgate() -> None:
    """Decide whether an LLM product may ship.

    Exit codes: 0 pass, 1 fail, 2 inconclusive, 3 bad usage or input, 4 a bug in goldgate.
    """


def main() -> None:
    # Start-up and large runs make many objects and few cycles; the default would scan them again and again.
    gc.set_threshold(100_000, 10, 100)
    if sys.getfilesystemencoding() == "ascii":
        # In such a locale Python cannot name a file or read an argument that has any other letter.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    _prepare_streams()
    code = exit_code_of(sys.argv[1:])
    gc.freeze()  # Spares the interpreter a last collection on its way out.
    sys.exit(code)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # Left closed, its number would go to the next file opened, such as the run's.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
            os.set_inheritable(getattr(sys, name).fileno(), True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def exit_code_of(arguments: Sequence[str]) -> int:
    """Runs one command. A command returns its exit code, or None for success."""
    try:
        code = goldgate.main(list(arguments), prog_name="goldgate", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return ExitCode.BAD_INPUT
    except GoldgateError as error:
        _complain(str(error))
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        _complain("interrupted")
        return ExitCode.INCONCLUSIVE
    except OSError as error:
        _complain(_explained(error))
        # Python would try the failed flush again at exit, and end with a code of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ExitCode.INCONCLUSIVE
    except Exception as error:
        import traceback

        # Python keeps the undecodable bytes of an argument or a file's name as these code points.
        if isinstance(error, UnicodeEncodeError) and "\udc80" <= error.object[error.start] <= "\udcff":
            _complain(f'"{error.object[:200]}" holds bytes that are not UTF-8. Rename or retype it.')
            return ExitCode.BAD_INPUT
        _complain(f"this is a bug in goldgate {__version__}. Please report it.\n{traceback.format_exc()}")
        return ExitCode.BUG
    return int(code or ExitCode.PASS)


def _explained(error: OSError) -> str:
    if error.filename is None:
        if isinstance(error, FileNotFoundError):
            return "the working directory no longer exists. Change to one that does."
        return f"output: {error.strerror or error}"
    if isinstance(error, FileExistsError | NotADirectoryError):
        return f"{error.filename}: a file stands where a folder is needed. Move it."
    return f"{error.filename}: {error.strerror or error}"


def _complain(message: str) -> None:
    from goldgate.phrasing import printable
    from goldgate.redaction import redact

    print(f"goldgate: {printable(redact(message))}", file=sys.stderr)
