"""Makes recorded runs the baselines of their suites."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.promotion import ObstacleCode, why_unfit, why_weaker
from goldgate.analysis.provenance import GateQuestion, precedence
from goldgate.analysis.verdict import Decision
from goldgate.config import Config, suite_name
from goldgate.errors import InconclusiveError, InputError, did_you_mean
from goldgate.phrasing import points
from goldgate.records.runs import TargetInfo
from goldgate.store.assessing import as_calibrated_now
from goldgate.store.baselines import (
    answers_path,
    baseline_names,
    read_baseline,
    write_answers,
    write_baseline,
)
from goldgate.store.run_file import RunFile
from goldgate.store.runs import find_run, project_runs, unreadable_runs

_REMEDIES: dict[ObstacleCode, str] = {
    "partial": "run the whole suite",
    "not a release run": "use `goldgate run`",
    "unfinished": "finish it with `goldgate run --resume`",
    "incomplete": "run it with --resume",
    "weaker": "add --force to accept that",
}


class Promotion(Struct, frozen=True):
    suite: str
    run_id: str
    score: float | None
    decision: Decision
    """`fail` for a lower score, `inconclusive` for a run that is not whole."""
    message: str
    path: str | None = None
    """The baseline that was written."""


def promote(
    config: Config,
    suites: Sequence[str] = (),
    *,
    run: str | None = None,
    force: bool = False,
    project: str | None = None,
    keep_answers: bool | None = None,
) -> list[Promotion]:
    if run and suites:
        raise InputError("Give suite names or --run, not both.")
    question = _question(config)
    if run:
        runs, question = [find_run(config, run)], replace(question, unreadable={})
    else:
        runs = _latest_runs(config, suites, project, question)
    keep = config.file.policy.keep_answers if keep_answers is None else keep_answers
    return [_promote_run(config, one, question, force, keep) for one in runs]


def _question(config: Config) -> GateQuestion:
    targets: dict[str, TargetInfo] = {}
    for name in baseline_names(config):
        # Promoting by force is how a damaged baseline is replaced.
        with suppress(InputError):
            targets |= {name: baseline.target} if (baseline := read_baseline(config, name)) else {}
    now, unreadable = datetime.now(UTC), unreadable_runs(config)
    return GateQuestion(
        revision=None, now=now, policy=config.policy, baseline_targets=targets, unreadable=unreadable
    )


def _latest_runs(
    config: Config, suites: Sequence[str], project: str | None, question: GateQuestion
) -> list[RunFile]:
    by_suite: dict[str, list[RunFile]] = {}
    for run in project_runs(config, project):
        if run.header.purpose == "release":
            by_suite.setdefault(run.header.suite, []).append(run)
    if not by_suite:
        raise InconclusiveError("There are no runs to promote. Record one with `goldgate run`.")
    names = [name if name in by_suite else suite_name(name) for name in suites]
    for name in names:
        if name not in by_suite:
            raise InputError(f'No run of a suite named "{name}" is on record.{did_you_mean(name, by_suite)}')
    return [_latest(by_suite[name], question) for name in dict.fromkeys(names or sorted(by_suite))]


def _latest(runs: Sequence[RunFile], question: GateQuestion) -> RunFile:
    """The best target's latest whole run of the code last run. With none, one to explain the refusal."""
    whole = (run for run in runs if not run.header.partial and run.is_finished())
    if (newest := next(whole, None)) is None:
        return runs[0]
    rivals = (run for run in whole if run.header.revision == newest.header.revision)
    return max((newest, *rivals), key=lambda run: precedence(run.header, question))


def _promote_run(
    config: Config, run: RunFile, question: GateQuestion, force: bool, keep_answers: bool | None
) -> Promotion:
    summary = as_calibrated_now(run, config).summary()
    header, score = summary.header, summary.figures.score
    refused = f"{header.suite}: run {header.id} was not promoted"
    if unfit := why_unfit(summary, question):
        return Promotion(
            header.suite, header.id, score, "inconclusive", f"{refused}: {unfit.explained(_REMEDIES)}."
        )
    if not force and (lower := why_weaker(summary, read_baseline(config, header.suite), question)):
        return Promotion(header.suite, header.id, score, "fail", f"{refused}: {lower.explained(_REMEDIES)}.")
    answers = answers_path(config, header.suite)
    if summary.footer and (answers.exists() if keep_answers is None else keep_answers):
        write_answers(config, run, summary.footer)
    else:
        answers.unlink(missing_ok=True)
    written = write_baseline(config, baseline_of(summary, datetime.now(UTC).replace(microsecond=0)))
    path = written.relative_to(config.root).as_posix()
    files = f"{path} and {answers.name} beside it" if answers.exists() else path
    message = f"{header.suite}: run {header.id} is the baseline at {points(score)}; commit {files}."
    return Promotion(header.suite, header.id, score, "pass", message, path)
