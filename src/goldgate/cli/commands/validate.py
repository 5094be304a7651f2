"""goldgate validate: loads suites and calls nothing."""

from typing import TYPE_CHECKING, Any

import click

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text
from goldgate.config import load_config
from goldgate.errors import ExitCode, LoadError
from goldgate.phrasing import counted

if TYPE_CHECKING:
    from goldgate.suites.suite import Suite

SCHEMA = "goldgate.validation/v1"


@click.command("validate")
@click.argument("sources", metavar="[SUITE]...", nargs=-1)
@options.suite_layout
@format_option()
def command(sources: tuple[str, ...], output_format: str, **layout: Any) -> ExitCode:
    """Report every problem in suite files, without calling a target.

    A SUITE is a file, a folder or builtin:NAME. With none, the suites in goldgate.toml are read.
    """
    from goldgate.suites.loader import load_suites

    try:
        config = load_config().overridden(**layout)
        suites = load_suites(config.sources(sources), config)
    except LoadError as error:
        if output_format == "json":
            problems = [problem._asdict() for problem in error.problems]
            print_json({"schema": SCHEMA, "valid": False, "suites": [], "problems": problems})
        raise
    has_cases = all(suite.size for suite in suites)
    if output_format == "json":
        print_json(
            {"schema": SCHEMA, "valid": has_cases, "suites": list(map(_facts, suites)), "problems": []}
        )
    else:
        print_text("\n".join(map(_summary, suites)))
    return ExitCode.PASS if has_cases else ExitCode.INCONCLUSIVE


def _facts(suite: "Suite") -> dict[str, Any]:
    return {
        "name": suite.name,
        "suite_hash": suite.hash,
        "cases": suite.size,
        "drafts": [draft.id for draft in suite.drafts],
        "critical": suite.critical_count,
        "total_weight": suite.total_weight,
        "encoding": suite.encoding,
        "kinds": list(suite.check_versions),
    }


def _summary(suite: "Suite") -> str:
    drafts = f" and {counted(len(suite.drafts), 'draft')}" if suite.drafts else ""
    if not suite.size:
        return f"{suite.source}: has no cases{drafts}, so a run of it would be inconclusive"
    guess = f", read as {suite.encoding} (a guess: save it as UTF-8 to be sure)" if suite.encoding else ""
    return f"{suite.source}: valid, {counted(suite.size, 'case')}{drafts}, hash {suite.hash}{guess}"
