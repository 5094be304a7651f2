"""What `goldgate benchmark` writes and prints, apart from its flags so that --help need not load the hub."""

from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from goldgate.cli.output import print_json, print_text
from goldgate.cli.progress import TerminalProgress
from goldgate.cli.reporting import reserve_stdout
from goldgate.config import load_config
from goldgate.errors import ExitCode
from goldgate.hub.evidence.site import write_site
from goldgate.hub.local import local_evidence
from goldgate.leaderboard.boards import Board, BoardRow
from goldgate.leaderboard.evidence_files import local_leaderboards
from goldgate.leaderboard.settings import benchmark_settings
from goldgate.phrasing import counted, dollars, duration, one_line, percent, points
from goldgate.reports.table import columns
from goldgate.runner.blocking import run_blocking
from goldgate.workflows.benchmark import Measured, chosen_models, chosen_suites, run_benchmark


def benchmark(
    sources: Sequence[str], models: Sequence[str], site: Path | None, overrides: dict[str, Any], form: str
) -> int:
    config, out = load_config().overridden(**overrides), reserve_stdout()
    site = site or config.root / benchmark_settings(config).site
    suites, contenders = chosen_suites(config, sources), chosen_models(config, models)
    measured = run_blocking(run_benchmark(suites, contenders, config, TerminalProgress()))
    leaderboards = local_leaderboards(config)
    write_site(local_evidence(config), leaderboards, site)
    hashes = {suite.hash for suite in suites}
    boards = [board for board in leaderboards.projects[0].boards if board.suite_hash in hashes]
    ran = [result for result in measured if result.not_run is None]
    with out, redirect_stdout(out):
        if form == "json":
            print_json(
                {"schema": "goldgate.benchmark/v1", "results": measured, "boards": boards, "site": str(site)}
            )
        else:
            print_text(
                "\n".join([*(line for b in boards for line in _board_lines(b)), *_ending(measured, site)])
            )
    is_whole = ran and all(result.coverage == 1 for result in ran)
    return ExitCode.PASS if is_whole else ExitCode.INCONCLUSIVE


def _board_lines(board: Board) -> Iterator[str]:
    yield f"{one_line(board.suite)} ({board.suite_hash}, {counted(board.cases, 'case')})"
    heading = ("Rank", "Model", "Score", "95% interval", "Coverage", "p50", "Cost")
    yield from columns([heading, *map(_cells, board.rows)], indent="  ")
    yield from (one_line(f"  {row.entry.name}: {row.note}") for row in board.rows if row.note)
    yield ""


def _cells(row: BoardRow) -> tuple[str, ...]:
    entry, claims = row.entry, row.entry.claims
    if entry.coverage is None:
        return "-", entry.name, "not ranked" if entry.doubt else "not run", "", "", "", ""
    return (
        str(row.rank or "-"),
        entry.name,
        points(entry.score) if row.rank else "not ranked",
        " to ".join(map(points, entry.interval or ())),
        percent(entry.coverage),
        "unavailable" if claims.p50_ms is None else duration(claims.p50_ms),
        "unavailable" if claims.cost_usd is None else dollars(claims.cost_usd),
    )


def _ending(measured: Sequence[Measured], site: Path) -> Iterator[str]:
    yield from [f"Wrote {result.file}" for result in measured if result.changed] or ["No evidence changed."]
    if all(result.not_run for result in measured):
        yield "No model was run. `goldgate doctor` shows which keys are set."
    yield f"The leaderboard is {site / 'leaderboard.html'}."
