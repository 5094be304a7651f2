"""Takes one job through the target and the grader."""

from collections.abc import Iterable

from goldgate.checks.base import Resources
from goldgate.checks.scoring import all_checks, as_checks, grade
from goldgate.config import Config
from goldgate.records.cases import Case
from goldgate.records.responses import Request, Response
from goldgate.records.results import Attempt, Error, Exchange, Result
from goldgate.runner.cache import Cache
from goldgate.runner.conversation import converse, keep_traces_once
from goldgate.runner.results import NOT_RUN, Job, error_result, result_of
from goldgate.runner.throttle import throttle_for
from goldgate.targets.base import Target, TargetError
from goldgate.targets.pacing.admission import Account, Pacers, shared_pacing
from goldgate.targets.pacing.pacer import Pacing
from goldgate.targets.reported_prices import ReportedPrices
from goldgate.targets.retries import Throttle, call_with_retries


class CaseRunner:
    def __init__(
        self,
        target: Target,
        config: Config,
        *,
        seed: int | None = None,
        run_id: str = "",
        suite_encoding: str | None = None,
        throttle: Throttle | None = None,
        pacing: Pacers | None = None,
        paces_target: bool = True,
    ) -> None:
        """A `throttle` and a `pacing` are given where several runners share them."""
        self.stopped: str | None = None
        """Why no more calls are made."""
        self.target = target
        self.settings = config.file.run
        self.throttle = throttle or throttle_for(self.settings)
        self.resources = Resources(config, suite_encoding)
        self._prices = None if target.info.kind == "model" else ReportedPrices(config)
        self._pacing = pacing or Pacing(self.settings)
        self._pacer = self._pacing.pacer(Account.of(target)) if paces_target else None
        self._seed = seed
        self._run_id = run_id
        self._cache = Cache(config, target) if self.settings.cache else None

    async def open(self, slow_cases: Iterable[Case] = ()) -> None:
        """The slow checks are prepared first, so that one which could never run costs no call."""
        await prepare_checks(slow_cases, self.resources)
        await self.target.open(self.settings.fixed_concurrency, self.settings.timeout)
        self.resources.cleanup.push_async_callback(self.target.close)

    async def close(self) -> None:
        await self.resources.cleanup.aclose()

    async def run(self, job: Job) -> Result:
        if self.stopped:
            return error_result(job, NOT_RUN)
        case, exchange = job.case, Exchange([])
        request = Request(case, case.input, job.repeat, (), 0, self._seed, self._run_id)
        try:
            if case.turns or case.tool_results is not None:
                await converse(request, self._ask, exchange)
            else:
                exchange.replies.append(await self._ask(request, exchange))
        except TargetError as failure:
            if failure.stops_run:
                self._stop(failure.error)
            exchange.replies.extend(filter(None, [failure.response]))
            keep_traces_once(request, exchange)
            return error_result(job, failure.error, exchange)
        shared_pacing.set(self._pacing)
        if exchange.replies[-1].trace:
            keep_traces_once(request, exchange)
        graded = await grade(case, exchange, self.resources)
        for outcome in graded.checks:
            if outcome.judge:
                self._account_for_judge(outcome.judge.attempts)
                if outcome.judge.no_verdict and (fault := self._pacing.judge_fault):
                    self._stop(Error(fault.category, f"the judge: {fault.message}"))
        return result_of(job, graded, exchange)

    async def _ask(self, request: Request, exchange: Exchange) -> Response:
        cache, settings = self._cache, self.settings
        place = cache.place_of(request) if cache else None
        if cache and place and (replay := cache.read(place)):
            exchange.attempts.append(Attempt(cached=True, turn=request.turn, answered_at=replay[1]))
            return replay[0]
        try:
            response = await call_with_retries(
                self.target,
                request,
                settings.timeout,
                settings.retries,
                exchange.attempts,
                self.throttle,
                self._prices,
                self._pacer,
                self._is_stopped,
            )
        except TargetError as failure:
            if failure.error.category != "blocked" or not _checks_for_refusal(request):
                raise
            return Response(refused=True, finish_reason="blocked")
        if cache and place and not (response.trace and response.trace.gap):
            cache.write(place, response)
        return response

    def _account_for_judge(self, attempts: Iterable[Attempt]) -> None:
        for attempt in attempts:
            if self.throttle:
                self.throttle.charge(attempt)
            if attempt.error and attempt.error.category in ("billing", "authentication"):
                self._stop(Error(attempt.error.category, f"the judge: {attempt.error.message}"))

    def _is_stopped(self) -> bool:
        return self.stopped is not None

    def _stop(self, error: Error) -> None:
        if self.stopped is None:
            self.stopped = (
                error.message if error.category == "not_run" else f"{error.category}: {error.message}"
            )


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
