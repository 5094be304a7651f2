"""A shadow replay as its reports show it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from goldgate.analysis.profiles import interval_text
from goldgate.analysis.rates import wilson
from goldgate.analysis.tally import summarise
from goldgate.analysis.verdict import Caveat
from goldgate.compare.entrants import Entrant, entrants_of
from goldgate.compare.ignoring import IgnoredFields
from goldgate.compare.replay_verdict import changed_share, replay_verdict
from goldgate.compare.replaying import Outcomes, replay_groups
from goldgate.compare.report import SheetReport
from goldgate.compare.sheet import Sheet, runs_table
from goldgate.compare.side_by_side import Column
from goldgate.phrasing import counted, listed, percent
from goldgate.records.replays import Build, Replay
from goldgate.records.runs import RunFooter
from goldgate.reports.facts import Fact, revision_text

REPLAY_REPORT_SCHEMA = "goldgate.replay-report/v1"


def replay_report(
    replay: Replay, outcomes: Outcomes, baseline: Column, candidate: Column, ignored: IgnoredFields, most: int
) -> SheetReport:
    """Shows `most` cases of each kind in full. `ignored` is the one that `outcomes` were sorted with."""
    verdict, counts, share = replay_verdict(replay), replay.counts, changed_share(replay)
    caveats = list(verdict.caveats)
    if idle := [path for path in ignored.paths if path not in ignored.matched]:
        caveats.insert(0, Caveat("ignore_unmatched", f"No compared output has a field {listed(idle)}."))
    groups = tuple(replay_groups(outcomes, baseline, candidate, ignored, most))
    table = runs_table(_entrants(replay, baseline, candidate))._replace(title="Over the sampled cases")
    sheet = Sheet(
        heading=f"Replay: {verdict.decision}",
        tone=verdict.decision,
        cause=verdict.cause,
        tables=[table],
        facts=list(_facts(replay, outcomes)),
        plot=None,
        groups=groups,
        caveats=caveats,
    )
    data: dict[str, Any] = {
        "schema": REPLAY_REPORT_SCHEMA,
        "decision": verdict.decision,
        "cause": verdict.cause,
        "sampled": counts.sampled,
        "changed_share": None if share is None else round(share, 6),
        "replay": replay,
        "ids": outcomes.ids,
        "groups": groups,
        "caveats": caveats,
    }
    return SheetReport(verdict, {}, sheet, data)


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
