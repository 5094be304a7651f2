"""The entry point: maps every ending to its exit code.

Ctrl-C can be caught only once `main` runs, so whatever takes time to import is imported from there.
"""

import errno
import gc
import io
import os
import sys


def main() -> None:
    # Start-up and large runs make many objects and few cycles; the default would scan them again and again.
    gc.set_threshold(100_000, 10, 100)
    if sys.getfilesystemencoding() == "ascii":
        # In such a locale Python cannot name a file or read an argument that has any other letter.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    try:
        _prepare_streams()
        code = _run_command(sys.argv[1:])
    except KeyboardInterrupt:
        code = _interrupted()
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


def _run_command(arguments: list[str]) -> int:
    """A command returns its exit code, or None for success."""
    import click

    from goldgate.cli.commands import goldgate
    from goldgate.errors import ExitCode, GoldgateError

    try:
        code = goldgate.main(arguments, prog_name="goldgate", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return ExitCode.BAD_INPUT
    except GoldgateError as error:
        _complain(str(error))
        return error.exit_code
    except click.Abort:
        return _interrupted()
    except OSError as error:
        _complain(_explained(error))
        # Python would try the failed flush again at exit, and end with a code of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ExitCode.INCONCLUSIVE
    except Exception as error:
        return _unexpected(error)
    return int(code or ExitCode.PASS)


def _interrupted() -> int:
    from goldgate.errors import ExitCode

    print("goldgate: interrupted", file=sys.stderr)
    return ExitCode.INCONCLUSIVE


def _unexpected(error: Exception) -> int:
    import traceback

    from goldgate.errors import ExitCode
    from goldgate.version import __version__

    # Python keeps the undecodable bytes of an argument or a file's name as these code points.
    if isinstance(error, UnicodeEncodeError) and "\udc80" <= error.object[error.start] <= "\udcff":
        _complain(f'"{error.object[:200]}" holds bytes that are not UTF-8. Rename or retype it.')
        return ExitCode.BAD_INPUT
    _complain(f"this is a bug in goldgate {__version__}. Please report it.\n{traceback.format_exc()}")
    return ExitCode.BUG


def _explained(error: OSError) -> str:
    if error.filename is None:
        if isinstance(error, FileNotFoundError):
            return "the working directory no longer exists. Change to one that does."
        return f"output: {error.strerror or error}"
    if isinstance(error, FileExistsError | NotADirectoryError):
        return f"{error.filename}: a file stands where a folder is needed. Move it."
    fault = f"{error.filename}: {error.strerror or error}"
    if error.errno in (errno.EACCES, errno.EROFS) and ".goldgate" in str(error.filename):
        remedy = "Make it a writable folder or a link to one, or run from a writable copy of the project."
        return f"{fault}. Runs are recorded in .goldgate. {remedy}"
    return fault


def _complain(message: str) -> None:
    from goldgate.phrasing import printable
    from goldgate.redaction import redact

    print(f"goldgate: {printable(redact(message))}", file=sys.stderr)
