"""Applies today's checks to a run's stored answers, without calling its target."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from goldgate.analysis.comparison import baseline_cases
from goldgate.analysis.scoring import scoring_change
from goldgate.analysis.tally import Tally, summarise
from goldgate.checks.base import Resources
from goldgate.checks.scoring import grade
from goldgate.config import Config, suite_name
from goldgate.errors import InputError
from goldgate.phrasing import counted, listed, points
from goldgate.records.results import Error, Errored, Result, answer_hash
from goldgate.records.runs import RescoredBaseline, RunFooter
from goldgate.reports.report import Report
from goldgate.runner.blocking import run_blocking
from goldgate.runner.calling import prepare_checks
from goldgate.runner.execution import execute
from goldgate.runner.plan import Plan, make_plan
from goldgate.runner.results import Job, error_result, prompt_hash, result_of
from goldgate.runner.scheduler import Scheduler, Sink, run_concurrently
from goldgate.store.assessing import counting_only, with_layout_of
from goldgate.store.baselines import kept_answers, read_baseline
from goldgate.store.run_file import RunFile
from goldgate.store.runs import find_run
from goldgate.suites.loader import load_suite
from goldgate.workflows.run import SILENT, Progress, judge, names_a_suite

_OF_THE_ANSWERS = ("auto_repeats", "target_name", "revision_fault", "branch", "untracked", "checkout")


def rescore(
    config: Config,
    reference: str | None = None,
    source: str | None = None,
    threshold: float | None = None,
    case_threshold: float | None = None,
    progress: Progress = SILENT,
) -> Report:
    """The new run keeps the revision and the age of the answers, since the product was not asked again."""
    if reference and names_a_suite(reference) and not Path(reference).is_dir():
        source, reference = reference, suite_name(reference)
    stored = find_run(config, reference)
    old = stored.header
    if not (source := source or config.source_of(old.suite, old.suite_source)):
        raise InputError(f"The run of {old.suite} was not made from a file. Name one with --suite.")
    config = config.overridden(
        threshold=old.threshold, case_threshold=old.case_threshold, repeats=old.repeats, trace=old.trace
    )
    plan = make_plan(
        load_suite(source, config if config.layout(old.suite) else with_layout_of(old, config)),
        old.target,
        config.overridden(threshold=threshold, case_threshold=case_threshold),
        revision=old.revision,
        project=old.project,
        target_arguments=old.target_arguments,
        selection=old.selection,
        purpose=old.purpose,
    )
    origin = {name: getattr(old, name) for name in _OF_THE_ANSWERS}
    header = replace(plan.header, rescored_from=old.id, answered_at=old.evidence_time, **origin)
    if source_file := header.suite_source:
        # The suite that was read just now is no longer the one beside the answers.
        header = replace(header, untracked={k: v for k, v in old.untracked.items() if k != source_file})
    plan = replace(plan, header=header)
    rescorer = Rescorer(stored, plan)

    async def closing(tally: Tally, footer: RunFooter) -> RunFooter:
        if ended := stored.footer():
            footer = replace(footer, code_changed=ended.code_changed, written=ended.written)
        return await with_baseline_rescored(plan, tally, footer)

    run = run_blocking(execute(plan, rescorer, rescorer.schedule, closing=closing))
    moves = [
        f"{i} {points(was, 'error')} -> {points(now, 'error')}" for i, (was, now) in rescorer.moved.items()
    ]
    moved = counted(len(moves), "case") + (f": {listed(moves)}" if moves else "")
    progress.note(f"Rescored the answers of run {old.id}. The checks alone moved {moved}.")
    return judge([run], config)


async def with_baseline_rescored(plan: Plan, tally: Tally, footer: RunFooter) -> RunFooter:
    """Scores the baseline's kept answers as this run was scored, where the two differ.

    The scores go in the run, so that the gate and a hub need call no judge and run no check.
    """
    config, now = plan.config, tally.scoring()
    baseline = read_baseline(config, plan.header.suite) if plan.header.purpose == "release" else None
    change = baseline and scoring_change(baseline.scoring, now, whole=True)
    if not (baseline and baseline.scoring and change and (kept := kept_answers(config, baseline))):
        return footer
    counting = {key for key, counts in now.judges.items() if counts}
    if change.edited_checks or not counting <= baseline.scoring.judges.keys():
        results = await _graded_again(kept, replace(plan, header=replace(plan.header, repeats=1)))
    else:
        results = list(counting_only(kept, counting, config).results())
    # An answer that could not be scored again would be compared under the old scoring.
    if any(isinstance(result, Errored) and result.error.category != "missing" for result in results):
        return footer
    cases = baseline_cases(summarise(kept.header, results, None))
    moved = {
        case_id: replace(old, score=new.score, repeats=new.repeats)
        for case_id, new in cases.items()
        if (old := baseline.cases.get(case_id)) and (old.score, old.repeats) != (new.score, new.repeats)
    }
    return replace(footer, baseline=RescoredBaseline(baseline.run_id, now, moved))


async def _graded_again(stored: RunFile, plan: Plan) -> list[Result]:
    rescorer, results = Rescorer(stored, plan), list[Result]()
    try:
        await rescorer.open()
        for jobs in rescorer.schedule(plan, Tally(plan.header)):
            await rescorer.run(jobs, results.append)
    finally:
        await rescorer.close()
    return results


class Rescorer(Scheduler):
    """Takes its answers from a stored run."""

    def __init__(self, stored: RunFile, plan: Plan) -> None:
        self._plan = plan
        self._resources = Resources(plan.config, plan.suite.encoding)
        self._stored = {case[0].id: {result.repeat: result for result in case} for case in stored.cases()}
        self.moved: dict[str, tuple[float | None, float | None]] = {}
        """The score before and after, for each case that the checks alone have moved."""

    def schedule(self, plan: Plan, _: Tally) -> Iterator[Iterator[Job]]:
        """Each case has the calls that it had."""

        def jobs() -> Iterator[Job]:
            for index, case in plan.cases():
                had = self._stored.get(case.id, {})
                for repeat in sorted({*range(plan.header.repeats), *had}):
                    yield Job(case, index, repeat, follow_up=repeat in had and had[repeat].follow_up)

        yield jobs()

    async def open(self) -> None:
        await prepare_checks(self._plan.suite if self._plan.suite.has_slow_checks else (), self._resources)

    async def close(self) -> None:
        await self._resources.cleanup.aclose()

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        await run_concurrently(jobs, self._result_of, sink, self._plan.settings.most_concurrency)

    async def _result_of(self, job: Job) -> Result:
        def missing(why: str) -> Result:
            return error_result(job, Error("missing", why))

        old = self._stored.get(job.case.id, {}).get(job.repeat)
        if old is None:
            return missing("the stored run has no answer to this case")
        if old.prompt_hash != prompt_hash(job.case):
            return missing("the stored answer is to another input; run the case again")
        exchange = old.exchange
        if isinstance(old, Errored) and old.error.category != "check":
            return error_result(job, old.error, exchange)
        if not exchange.replies:
            return missing("the stored result holds no answer")
        if _lost_a_secret(old):
            # Without the secret, the answer would pass the very check that caught the leak.
            return missing("a secret was taken out of the stored answer; run the case again")
        new = result_of(job, await grade(job.case, exchange, self._resources), exchange)
        if (before := getattr(old, "score", None)) != (after := getattr(new, "score", None)):
            self.moved.setdefault(job.case.id, (before, after))
        return new


def _lost_a_secret(result: Result) -> bool:
    """The last reply's hash tells our mark from one that the target wrote itself. Earlier ones have none."""
    last = result.response
    changed = last is not None and answer_hash(last) != result.response_hash
    earlier = [step.content for step in result.transcript[:-1] if step.kind == "assistant"]
    return b"[redacted " in msgspec.json.encode([result.turns, earlier, last if changed else None])
