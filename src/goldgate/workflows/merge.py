"""Joins the shards of a CI matrix into the one run that they would have been."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from goldgate.analysis.exact import exact
from goldgate.analysis.gate import run_verdict, unusable_verdict
from goldgate.analysis.provenance import objection
from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError
from goldgate.phrasing import listed
from goldgate.records.runs import RUN_SCHEMA, RescoredBaseline, RunFooter, RunHeader, Selection, Shard
from goldgate.reports.report import Report
from goldgate.runner.resuming import differences
from goldgate.store.assessing import LocalRuns
from goldgate.store.revision import current_revision, is_from_git
from goldgate.store.run_file import RunFile, is_run_file
from goldgate.store.run_writer import save_run
from goldgate.store.runs import find_run, new_run_id, project_runs
from goldgate.workflows.reporting import report_of


def merge(config: Config, references: Sequence[str] = (), project: str | None = None) -> Report:
    """`references` are runs or folders of them. With a shard missing, nothing is recorded."""
    runs = [] if references else list(filter(_shard_of, project_runs(config, project)))
    for reference in references:
        if Path(reference).is_dir():
            found = map(RunFile.open, filter(is_run_file, Path(reference).rglob("*.jsonl")))
            runs += filter(_shard_of, found)
        else:
            runs.append(find_run(config, reference))
    if not runs:
        raise InconclusiveError("There are no shards to merge. Record them with `goldgate run --shard I/N`.")
    here = current_revision(config.root)
    current = [] if references else [run for run in runs if here and run.header.revision == here]
    suites = _shards_by_suite(current or runs, skip_unlike=not references)
    if gaps := {suite: gap for suite, shards in suites.items() if (gap := _missing_shards(shards))}:
        causes = {suite: f"{suite} is missing shard {listed(gap)}" for suite, gap in gaps.items()}
        return Report(unusable_verdict(causes), {})
    merged = LocalRuns(config, [_joined(shards, config) for shards in suites.values()])
    assessed = [merged.assess(run.header) for run in merged.files.values()]
    objections = {}
    for run in assessed:
        # A label, or a job with no checkout, leaves nothing to hold the shards' revision against.
        revision = here if here and is_from_git(run.header.revision) else run.header.revision
        objections[run.header.suite] = objection(run, replace(merged.question(revision), unreadable={}))
    return report_of(run_verdict(assessed, objections), merged.files.values(), config)


def _shard_of(run: RunFile) -> Shard | None:
    return run.header.selection.shard if run.header.selection else None


def _shards_by_suite(runs: Iterable[RunFile], *, skip_unlike: bool) -> dict[str, list[RunFile]]:
    """For each suite, the newest run of each shard that belongs with the suite's newest shard."""
    chosen: dict[str, dict[int, RunFile]] = {}
    for run in sorted(runs, key=lambda run: run.header.recency, reverse=True):
        if (shard := _shard_of(run)) is None:
            raise InputError(f"{run.path}: is not a shard. Merge runs that were made with --shard I/N.")
        shards = chosen.setdefault(run.header.suite, {})
        newest = next(iter(shards.values()), run)
        if not (unlike := _unlike(run, newest)):
            shards.setdefault(shard.number, run)
        elif not skip_unlike:
            raise InputError(
                f"{run.path} and {newest.path} are not shards of one run. This differs: {unlike}."
            )
    return {suite: list(shards.values()) for suite, shards in sorted(chosen.items())}


def _missing_shards(shards: Sequence[RunFile]) -> list[str]:
    present = [shard for run in shards if (shard := _shard_of(run))]
    count = present[0].count
    return [f"{number}/{count}" for number in range(1, count + 1) if Shard(number, count) not in present]


def _joined(shards: Sequence[RunFile], config: Config) -> RunFile:
    """The merged run is as old as its oldest shard, and unfinished if any shard is."""
    headers, now = [run.header for run in shards], datetime.now(UTC)
    header = replace(
        _unsharded(headers[0]),
        schema=RUN_SCHEMA,
        id=new_run_id(now),
        started_at=now,
        answered_at=min(header.evidence_time for header in headers),
        case_count=sum(header.case_count for header in headers),
        total_weight=float(sum(exact(header.total_weight) for header in headers)),
        critical_count=sum(header.critical_count for header in headers),
    )
    footers = [footer for run in shards if (footer := run.tally()[1])]
    stopped = next((footer.stopped for footer in footers if footer.stopped), None)
    footer = RunFooter(
        now,
        stopped,
        any(footer.cost_is_lower_bound for footer in footers),
        code_changed=any(footer.code_changed for footer in footers),
        written=tuple(sorted({path for footer in footers for path in footer.written})),
        baseline=_joined_baseline([footer.baseline for footer in footers if footer.baseline]),
    )
    results = chain.from_iterable(run.results() for run in shards)
    return save_run(config, header, results, footer if len(footers) == len(shards) else None)


def _joined_baseline(parts: Sequence[RescoredBaseline]) -> RescoredBaseline | None:
    """Each shard rescored the baseline's answers to its own cases."""
    if not parts:
        return None
    judges = {key: counts for part in parts for key, counts in part.scoring.judges.items()}
    cases = {case_id: case for part in parts for case_id, case in part.cases.items()}
    return RescoredBaseline(parts[0].run_id, replace(parts[0].scoring, judges=judges), cases)


def _unsharded(header: RunHeader) -> RunHeader:
    selection = replace(header.selection or Selection(), shard=None)
    return replace(header, selection=None if selection == Selection() else selection)


def _unlike(run: RunFile, other: RunFile) -> str:
    counts = {shard.count for one in (run, other) if (shard := _shard_of(one))}
    found = differences(_unsharded(run.header), _unsharded(other.header))
    return ", ".join(found + ["number of shards"] * (len(counts) > 1))
