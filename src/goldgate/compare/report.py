"""The reports of a comparison and of a shadow replay."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from goldgate.analysis.profiles import interval_text
from goldgate.analysis.statistics import wilson
from goldgate.analysis.tally import summarise
from goldgate.analysis.verdict import Caveat
from goldgate.compare.comparison import RunComparison, RunDifference, with_rounded_scores
from goldgate.compare.outputs import IgnoredFields
from goldgate.compare.plot import cost_quality_plot, cost_words
from goldgate.compare.replay import Outcomes, changed_share, replay_groups, replay_verdict
from goldgate.compare.runs import Entrant, entrants_of
from goldgate.compare.side_by_side import Column
from goldgate.errors import ExitCode
from goldgate.phrasing import counted, listed, percent, points, shorten, signed, signed_range
from goldgate.records.replays import Build, Replay
from goldgate.records.runs import RunFooter
from goldgate.reports.document import (
    CaseGroup,
    Detail,
    Document,
    Fact,
    Facts,
    Paragraph,
    Renderable,
    Section,
    Table,
)
from goldgate.reports.facts import revision_text

REPLAY_REPORT_SCHEMA = "goldgate.replay-report/v1"
FEW_CASES = 10
_METHODS = {
    "within_cases": "Intervals within cases come from the spread between repeats.",
    "over_cases": "Intervals over cases (Bonett-Price) treat the suite as a sample of such cases.",
}


class SideBySideReport(Renderable, frozen=True):
    figures: Document
    """The document without its cases."""
    groups: Sequence[CaseGroup]
    data: Any
    """What `--format json` prints."""
    brief: bool = False
    """A terminal gets only a few cases of each kind, and none that stayed the same."""

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode[(self.figures.decision or "pass").upper()]

    def json(self) -> Iterator[str]:
        yield msgspec.json.format(msgspec.json.encode(self.data), indent=2).decode() + "\n"

    def document(self, detail: Detail) -> Document:
        groups = self.groups
        if self.brief and not detail.everything:
            groups = [replace(g, cases=() if g.kind == "same" else g.cases[: detail.cases]) for g in groups]
        return replace(self.figures, sections=[*self.figures.sections, *map(case_section, groups)])


def case_section(group: CaseGroup) -> Section:
    return Section(f"{group.title} ({group.total:,})", [group])


def comparison_report(comparison: RunComparison) -> SideBySideReport:
    runs = comparison.runs
    ids = [(f"Run {run.label}", f"{run.id} of {run.suite} at {revision_text(run.revision)}") for run in runs]
    sections = [_runs_section("Runs", runs, ids), _differences_section(comparison)]
    if plot := cost_quality_plot(runs):
        sections.append(Section("Score against cost", [plot]))
    figures = Document(
        "Ranked" if comparison.ranked else "Not ranked",
        None if comparison.ranked else "inconclusive",
        comparison.cause,
        sections,
        comparison.caveats,
    )
    return SideBySideReport(figures, comparison.groups, with_rounded_scores(comparison))


def _runs_section(title: str, runs: Sequence[Entrant], facts: Sequence[Fact]) -> Section:
    rank = ["Rank"] if runs[0].rank else []
    headings = ("Run", "Target", *rank, "Score", "Coverage", "Latency p50 / p95", "Cost of 1,000")
    rows = [tuple(_run_cells(run)) for run in sorted(runs, key=lambda run: run.rank or 0)]
    bound = Paragraph('"At least": some calls were unpriced, cached or unanswered.', aside=True)
    return Section(
        title, [Table(headings, rows), *[bound] * any(r.cost_is_lower_bound for r in runs), Facts(facts)]
    )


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


def _differences_section(comparison: RunComparison) -> Section:
    differences = comparison.differences
    moved = ("Fixed", "Broken", "Other output", "Not comparable")
    table = Table(
        ("Run", "Difference", "95% interval", "p", "Over", *moved), [*map(_difference_row, differences)]
    )
    notes = list(dict.fromkeys(_METHODS[one.paired.method] for one in differences if one.paired))
    if any(one.edited for one in differences):
        notes.insert(0, "Edited cases count, as in the gate: a change there may come from the edit.")
    if not comparison.ranked:
        notes.insert(0, "Only cases that both runs scored are counted; the others could reverse it.")
    return Section(f"Against {differences[0].against}", [table, Paragraph(" ".join(notes), aside=True)])


def _difference_row(one: RunDifference) -> tuple[str, ...]:
    counts = (f"{len(ids):,}" for ids in (one.fixed, one.broken, one.changed, one.unpaired))
    if (paired := one.paired) is None:
        return (one.run, "unavailable (no common case)", "unavailable", "unavailable", "0 cases", *counts)
    p_value = paired.p_value_of_rise if paired.delta > 0 else paired.p_value
    figures = (signed(paired.delta), signed_range(paired.interval), f"{p_value:.2g}")
    return (one.run, *figures, counted(paired.cases, "case"), *counts)


def replay_report(
    replay: Replay,
    outcomes: Outcomes,
    baseline: Column,
    candidate: Column,
    ignored: IgnoredFields,
    most: int,
    skip: int = 0,
) -> SideBySideReport:
    """Shows `most` cases of each kind in full, after `skip`. `outcomes` were sorted with `ignored`."""
    verdict, counts, share = replay_verdict(replay), replay.counts, changed_share(replay)
    caveats = list(verdict.caveats)
    if idle := [path for path in ignored.paths if path not in ignored.matched]:
        caveats.insert(0, Caveat("ignore_unmatched", f"No compared output has a field {listed(idle)}."))
    groups = tuple(replay_groups(outcomes, baseline, candidate, ignored, slice(skip, skip + most)))
    entrants, facts = _entrants(replay, baseline, candidate), list(_facts(replay, outcomes))
    sections = [_runs_section("Over the sampled cases", entrants, facts)]
    figures = Document(f"Replay: {verdict.decision}", verdict.decision, verdict.cause, sections, caveats)
    data: dict[str, Any] = {
        "schema": REPLAY_REPORT_SCHEMA,
        "decision": verdict.decision,
        "cause": verdict.cause,
        "sampled": counts.sampled,
        "changed_share": None if share is None else round(share, 6),
        "replay": replay,
        "ids": outcomes.ids,
        "groups": with_rounded_scores(groups),
        "caveats": caveats,
    }
    return SideBySideReport(figures, groups, data)


def _entrants(replay: Replay, *columns: Column) -> tuple[Entrant, ...]:
    """A stored run may hold the whole suite, so each side is added up again over the sample alone."""
    summaries = {
        column.label: summarise(
            replace(column.header, case_count=replay.counts.sampled),
            (result for repeats in column.results.values() for result in repeats),
            RunFooter(replay.replayed_at),
        )
        for column in columns
    }
    return entrants_of(summaries, ranked=False)


def _facts(replay: Replay, outcomes: Outcomes) -> Iterator[Fact]:
    counts, share = replay.counts, changed_share(replay)
    drawn = counts.sampled < replay.suite_size
    if share is None:
        yield "Changed", "unavailable (no case could be compared)"
    else:
        beyond = interval_text(wilson(counts.changed, counts.compared)) if drawn else ""
        yield "Changed", f"{percent(share)} of {counted(counts.compared, 'compared case')}{beyond}"
    size = counted(replay.suite_size, "case")
    yield "Sample", f"{counts.sampled:,} of {size}, seed {replay.seed}" if drawn else f"all {size}"
    if replay.ignore:
        yield "Ignored", f"{listed(replay.ignore)}; {counted(outcomes.excused, 'case')} differed only there"
    yield (
        "Baseline",
        f"called live, run {replay.baseline.run_id}" if replay.live else _stored(replay.baseline),
    )
    yield "Candidate", f"run {replay.id} at {revision_text(replay.candidate.revision)}"


def _stored(build: Build) -> str:
    return f"stored run {build.run_id} at {revision_text(build.revision)}"
