"""A comparison or a replay in words, ready for any of the formats that people read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from goldgate.analysis.verdict import Caveat, Decision
from goldgate.compare.comparison import RunComparison, interval_words
from goldgate.compare.difference import Difference
from goldgate.compare.entrants import Entrant
from goldgate.compare.plot import Plot, cost_quality_plot, cost_words
from goldgate.compare.side_by_side import CaseGroup
from goldgate.phrasing import counted, percent, points, shorten
from goldgate.reports.facts import Fact, revision_text

FEW_CASES = 10
_METHODS = {
    "within_cases": "Intervals within cases come from the spread between repeats.",
    "over_cases": "Intervals over cases (Bonett-Price) treat the suite as a sample of such cases.",
}


class Table(NamedTuple):
    title: str
    rows: list[tuple[str, ...]]
    """The first holds the headings."""
    note: str = ""


class Sheet(NamedTuple):
    heading: str
    tone: Decision | None
    """None for a ranking, which is neither good news nor bad."""
    cause: str
    tables: Sequence[Table]
    facts: Sequence[Fact]
    plot: Plot | None
    groups: Sequence[CaseGroup]
    caveats: Sequence[Caveat]


def abridged(sheet: Sheet) -> Sheet:
    groups = [replace(g, cases=() if g.kind == "same" else g.cases[:FEW_CASES]) for g in sheet.groups]
    return sheet._replace(groups=groups)


def comparison_sheet(comparison: RunComparison) -> Sheet:
    runs = comparison.runs
    return Sheet(
        heading="Ranked" if comparison.ranked else "Not ranked",
        tone=None if comparison.ranked else "inconclusive",
        cause=comparison.cause,
        tables=[runs_table(runs), _differences_table(comparison)],
        facts=[
            (f"Run {run.label}", f"{run.id} of {run.suite} at {revision_text(run.revision)}") for run in runs
        ],
        plot=cost_quality_plot(runs),
        groups=comparison.groups,
        caveats=comparison.caveats,
    )


def runs_table(runs: Sequence[Entrant]) -> Table:
    ranked = runs[0].rank is not None
    headings = (
        "Run",
        "Target",
        *["Rank"] * ranked,
        "Score",
        "Coverage",
        "Latency p50 / p95",
        "Cost of 1,000",
    )
    rows = [tuple(_run_cells(run)) for run in sorted(runs, key=lambda run: run.rank or 0)]
    return Table("Runs", [headings, *rows])


def _run_cells(run: Entrant) -> Iterator[str]:
    yield run.label
    yield f"{shorten(run.target, 60)} {run.variant}".strip()
    if run.rank is not None:
        yield str(run.rank)
    yield points(run.score, "unscored")
    yield "unavailable (no cases)" if run.coverage is None else f"{percent(run.coverage)} of {run.planned:,}"
    if timed := run.latency_ms:
        yield f"{_ms(timed.p50)} / {_ms(timed.p95)} ms (n = {timed.n:,})"
    else:
        yield "unavailable (untimed)"
    yield cost_words(run)


def _ms(latency: float) -> str:
    return f"{latency:,.0f}" if latency >= 10 else f"{latency:.2f}"


def _differences_table(comparison: RunComparison) -> Table:
    differences = comparison.differences
    headings = (
        "Run",
        "Difference",
        "95% interval",
        "Over",
        "Fixed",
        "Broken",
        "Other output",
        "Not comparable",
    )
    notes = list(dict.fromkeys(_METHODS[one.paired.method] for one in differences if one.paired))
    if not comparison.ranked:
        notes.insert(0, "Only unedited cases that both runs scored are counted; the others could reverse it.")
    rows = [headings, *map(_difference_row, differences)]
    return Table(f"Against {differences[0].against}", rows, " ".join(notes))


def _difference_row(one: Difference) -> tuple[str, ...]:
    counts = (f"{len(ids):,}" for ids in (one.fixed, one.broken, one.changed, one.unpaired))
    if (paired := one.paired) is None:
        return (one.run, "unavailable (no common case)", "unavailable", "0 cases", *counts)
    return (
        one.run,
        f"{paired.delta * 100:+.2f}",
        interval_words(paired),
        counted(paired.cases, "case"),
        *counts,
    )
