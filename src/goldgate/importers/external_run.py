"""Results that another runner produced, stored as a run."""

from datetime import UTC, datetime

from msgspec import Struct

from goldgate.config import Config
from goldgate.records.hashes import content_hash
from goldgate.records.results import Result
from goldgate.records.runs import RUN_SCHEMA, RunFooter, RunHeader, Selection, TargetInfo
from goldgate.store.revision import current_revision, resolve_revision, spellings
from goldgate.store.run_file import RunFile
from goldgate.store.run_writer import save_run
from goldgate.store.runs import new_run_id
from goldgate.version import __version__


class ExternalRun(Struct, frozen=True, kw_only=True):
    suite: str
    runner: str
    """For people: the tool, and the model if there was one."""
    results: list[Result]
    case_count: int
    """Planned, which is more than `results` holds when the runner stopped early."""
    answered_at: datetime
    finished: bool = True
    repeats: int = 1
    selection: Selection | None = None
    commit: str | None = None
    """Where the runner recorded one."""
    had_changes: bool = False


def store_external_run(
    run: ExternalRun,
    config: Config,
    *,
    suite: str | None = None,
    project: str | None = None,
    revision: str | None = None,
    threshold: float | None = None,
    case_threshold: float | None = None,
) -> RunFile:
    name, now = suite or run.suite, datetime.now(UTC)
    header = RunHeader(
        schema=RUN_SCHEMA,
        id=new_run_id(now),
        project=project or config.project,
        suite=name,
        suite_hash=content_hash(sorted({(result.id, result.case_hash) for result in run.results})),
        target=TargetInfo("external", run.runner),
        revision=resolve_revision(config.root, revision) if revision else _recorded_revision(run, config),
        started_at=now,
        # Evidence dated in the future would never go stale.
        answered_at=min(run.answered_at, now).astimezone(UTC),
        case_count=run.case_count,
        total_weight=float(run.case_count),
        repeats=run.repeats,
        threshold=config.setting(name, "threshold") if threshold is None else threshold,
        case_threshold=config.setting(name, "case_threshold") if case_threshold is None else case_threshold,
        selection=run.selection,
        goldgate_version=__version__,
    )
    return save_run(config, header, run.results, RunFooter(now) if run.finished else None)


def _recorded_revision(run: ExternalRun, config: Config) -> str | None:
    """Answers that were given at another commit are no evidence for this one."""
    current = current_revision(config.root)
    if run.commit is None:
        return current
    commit = spellings(config.root, run.commit)[-1]
    if not run.had_changes:
        return commit
    return current if current and current.startswith(f"{commit}+") else f"{commit}+changes"
