"""goldgate audit: can every check fail?"""

from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import asdict

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text
from goldgate.cli.reporting import reserve_stdout
from goldgate.cli.target_options import target_options
from goldgate.config import load_config
from goldgate.errors import ExitCode, InconclusiveError
from goldgate.phrasing import counted, listed, one_line
from goldgate.targets.spec import TargetSpec

if TYPE_CHECKING:
    from goldgate.audit import Audit

SCHEMA = "goldgate.audit/v1"


@click.command("audit")
@click.argument("sources", metavar="[SUITE]...", nargs=-1, type=click.Path())
@target_options
@options.suite_layout
@options.case_threshold
@options.concurrency
@options.timeout
@format_option()
def command(
    sources: tuple[str, ...],
    target: TargetSpec,
    case_threshold: float | None,
    output_format: str,
    **limits: Any,
) -> ExitCode:
    """Report cases that pass wrong answers, and checks that are idle, contradictory or repeated.

    A target is optional: its right answers are mutated into more wrong ones. With no SUITE, audits every
    suite in goldgate.toml.
    """
    from goldgate.audit import Audit, audit_suite
    from goldgate.suites.loader import load_suites

    config = load_config().overridden(**limits)
    out = reserve_stdout()
    suites = load_suites(config.sources(sources), config)
    built = target.build(config) if target.given else None
    audits = [audit_suite(suite, built, config, case_threshold=case_threshold) for suite in suites]
    audit = Audit.combined(audits)
    with out, redirect_stdout(out):
        if output_format == "json":
            print_json({"schema": SCHEMA, **asdict(audit)})
        else:
            print_text("\n".join(_lines(audit)))
    if audit.findings:
        return ExitCode.FAIL
    if empty := [suite.name for suite in suites if not suite.size]:
        raise InconclusiveError(f"There are no cases to audit in {listed(empty)}.")
    return ExitCode.INCONCLUSIVE if audit.errors else ExitCode.PASS


def _lines(audit: "Audit") -> list[str]:
    lines = [one_line(f"{found.suite}  {found.case}: {found.reason}") for found in audit.findings]
    if lines:
        lines.append("")
    lines.append(f"{counted(len(audit.findings), 'finding')} over {counted(audit.cases, 'case')}")
    for heading, gaps in (("No answer from the target", audit.errors), ("Audited in part", audit.skipped)):
        ids_by_reason: dict[str, list[str]] = {}
        for gap in gaps:
            ids_by_reason.setdefault(gap.reason, []).append(gap.case)
        lines += [one_line(f"{heading} ({reason}): {listed(ids)}") for reason, ids in ids_by_reason.items()]
    return lines
