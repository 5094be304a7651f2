"""Turns jobs into results, a bounded number at a time."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Protocol, Self

from goldgate.checks.base import Resources
from goldgate.checks.scoring import all_checks, as_checks
from goldgate.config import Config, RunSettings
from goldgate.limits import MIB
from goldgate.records.cases import Case
from goldgate.records.responses import Request, Response
from goldgate.records.results import Attempt, Error, Result
from goldgate.runner.cache import Cache
from goldgate.runner.conversation import converse
from goldgate.runner.grading import grade, grade_one_call
from goldgate.runner.jobs import Job, result_of
from goldgate.runner.lanes import Sink, in_lanes
from goldgate.runner.pipelining import through_pipeline
from goldgate.runner.throttle import RateAndBudget
from goldgate.targets.base import Outcome, Target, TargetError
from goldgate.targets.reasoning import split_reasoning
from goldgate.targets.retries import Throttle, attempt_of, call_with_retries

NOT_RUN = Error("not_run", "the run stopped before this case")

_QUEUED_BYTES = 4 * MIB


class Dispatcher(Protocol):
    """Whatever gets a run's jobs done: this engine, a load pattern, a cluster."""

    stopped: str | None
    cost_is_lower_bound: bool

    async def __aenter__(self) -> Self: ...

    async def __aexit__(self, *ending: object) -> None: ...

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        """Hands `sink` exactly one result for each job."""


def throttle_for(settings: RunSettings) -> RateAndBudget | None:
    return RateAndBudget(settings.rate, settings.max_cost) if settings.rate or settings.max_cost else None


class Engine:
    cost_is_lower_bound = False

    def __init__(
        self,
        target: Target,
        config: Config,
        settings: RunSettings,
        *,
        slow_cases: Iterable[Case] | None = None,
        mean_case_bytes: int = 0,
        seed: int | None = None,
        run_id: str = "",
        throttle: Throttle | None = None,
    ) -> None:
        """The slow checks of `slow_cases` are prepared on entry, before the target is started."""
        self.stopped: str | None = None
        self._target = target
        self._settings = settings
        self._slow_cases = slow_cases
        self._queue_depth = min(target.queue_depth, _QUEUED_BYTES // max(mean_case_bytes, 1))
        self._seed = seed
        self._run_id = run_id
        self._throttle = throttle or throttle_for(settings)
        self._cache = Cache(config, target) if settings.cache else None
        self._resources = Resources(config)
        self._called: dict[tuple[int, int], Outcome | None] = {}

    async def __aenter__(self) -> Self:
        try:
            await self.prepare(self._slow_cases or ())
            await self._target.open(self._settings.concurrency, self._settings.timeout)
        except BaseException:
            await self._resources.cleanup.aclose()
            raise
        self._resources.cleanup.push_async_callback(self._target.close)
        return self

    async def __aexit__(self, *ending: object) -> None:
        await self._resources.cleanup.aclose()

    async def prepare(self, cases: Iterable[Case]) -> None:
        await prepare_checks(cases, self._resources)

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        # Calls may queue inside the target only if nothing here must decide when each one starts.
        may_queue = not self._throttle and self._slow_cases is None
        depth = self._settings.concurrency + (self._queue_depth if may_queue else 0)
        if may_queue and not self._cache and (pipeline := self._target.pipeline()):
            left = await through_pipeline(pipeline, jobs, self._request, partial(_finish, sink), depth)
            self._called = {(job.index, job.repeat): outcome for job, outcome in left}
            jobs = chain([job for job, _ in left], jobs)
        await in_lanes(jobs, self.result_of, sink, depth)

    async def result_of(self, job: Job) -> Result:
        first = self._called.pop((job.index, job.repeat), None) if self._called else None
        if self.stopped and first is None:
            return result_of(job, NOT_RUN)
        case, request = job.case, self._request(job)
        replies: list[Response] = []
        attempts: list[Attempt] = []
        try:
            if case.turns or case.tool_results is not None:
                await converse(request, partial(self._ask, attempts=attempts), replies)
            else:
                replies.append(await self._ask(request, attempts, first))
                if self._slow_cases is None and attempts[0].error is None:
                    return grade_one_call(job, replies[0], attempts[0])
        except TargetError as failure:
            if failure.stops_run:
                self._stop(failure.error)
            return result_of(job, failure.error, [*replies, *filter(None, [failure.response])], attempts)
        result = await grade(job, replies, attempts, self._resources)
        if self._slow_cases is not None:
            self._account_for_judges(result)
        return result

    def _request(self, job: Job) -> Request:
        return Request(job.case, job.case.input, job.repeat, (), 0, self._seed, self._run_id)

    async def _ask(self, request: Request, attempts: list[Attempt], first: Outcome | None = None) -> Response:
        cache, settings = self._cache, self._settings
        place = cache.place_of(request) if cache else None
        if cache and place and (replay := cache.read(place)):
            attempts.append(Attempt(cached=True, turn=request.turn))
            return replay
        try:
            response = await call_with_retries(
                self._target, request, settings.timeout, settings.retries, attempts, self._throttle, first
            )
        except TargetError as failure:
            if failure.error.category != "blocked" or not _checks_for_refusal(request):
                raise
            return Response(refused=True, finish_reason="blocked")
        if cache and place:
            cache.write(place, response)
        return response

    def _account_for_judges(self, result: Result) -> None:
        for attempt in (a for outcome in result.checks if outcome.judge for a in outcome.judge.attempts):
            if self._throttle:
                self._throttle.charge(attempt)
            if attempt.error and attempt.error.category in ("billing", "authentication"):
                self._stop(Error(attempt.error.category, f"the judge: {attempt.error.message}"))

    def _stop(self, error: Error) -> None:
        if self.stopped is None:
            self.stopped = (
                error.message if error.category == "not_run" else f"{error.category}: {error.message}"
            )


def _finish(sink: Sink, job: Job, outcome: Outcome) -> bool:
    """Records a call that settles its case. Any other is left to `Engine.result_of`."""
    if isinstance(outcome, TargetError):
        if outcome.interrupted or outcome.retryable or outcome.stops_run or outcome.response:
            return False
        attempt = attempt_of(None, outcome.latency_ms, outcome.error)
        sink(result_of(job, outcome.error, (), (attempt,)))
        return True
    try:
        response = split_reasoning(outcome[0])
    except TargetError:
        return False
    sink(grade_one_call(job, response, attempt_of(response, outcome[1])))
    return True


async def prepare_checks(cases: Iterable[Case], resources: Resources) -> None:
    for case in cases:
        for check in all_checks(case):
            if check.is_slow():
                await check.prepare(resources)


def _checks_for_refusal(request: Request) -> bool:
    case = request.case
    checks = [*as_checks(case.turns[request.turn].checks)] if case.turns else []
    if request.turn >= len(case.turns) - 1:
        checks += as_checks(case.checks)
    return any(check.reads_refusals() for check in checks)
