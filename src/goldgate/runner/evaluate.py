"""Results for a few cases, without recording a run."""

from collections.abc import Iterable

from goldgate.config import Config, RunSettings
from goldgate.records.cases import Case
from goldgate.records.results import Result
from goldgate.runner.blocking import run_blocking
from goldgate.runner.engine import Engine
from goldgate.runner.jobs import Job
from goldgate.targets.base import Target


def evaluate(
    cases: Iterable[Case], target: Target, config: Config, settings: RunSettings | None = None
) -> list[Result]:
    """In the order of `cases`, and of repeats within each."""
    chosen, listed = settings or config.file.run, list(cases)
    jobs = (Job(case, index, repeat) for index, case in enumerate(listed) for repeat in range(chosen.repeats))
    results: list[Result] = []

    async def collect() -> None:
        async with Engine(target, config, chosen, slow_cases=listed) as engine:
            await engine.run(jobs, results.append)

    run_blocking(collect())
    return sorted(results, key=lambda result: (result.index, result.repeat))
