"""The library's doors to `run`, `promote` and `gate`. They record and judge exactly as the commands do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

import msgspec

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.gate import run_verdict
from goldgate.config import Config, load_config
from goldgate.errors import InconclusiveError, InputError
from goldgate.redaction import known_secrets
from goldgate.reports.case_view import CaseView
from goldgate.reports.report import Report
from goldgate.runner.blocking import run_blocking
from goldgate.runner.execution import engine_for, execute
from goldgate.runner.plan import make_plan
from goldgate.runner.resuming import refuse_changed_answers, resume
from goldgate.runner.selecting import select
from goldgate.store.baselines import read_baseline
from goldgate.store.local_gate import assess_locally, local_gate
from goldgate.store.promote import promote_run, runs_to_promote
from goldgate.store.revision import resolve_revision
from goldgate.suites.loader import load_suite, suite_from_rows
from goldgate.targets.base import Target
from goldgate.targets.function.in_process import InProcessTarget
from goldgate.targets.registry import build_target, configured_target

StrPath = str | PathLike[str]
SuiteLike = StrPath | Iterable[Mapping[str, Any]]
TargetLike = Callable[[Any], Any] | str | Mapping[str, Any] | Target


class RunOptions(TypedDict, total=False):
    """The flags of `goldgate run`, and `name` for a suite given as rows."""

    threshold: float | None
    case_threshold: float | None
    repeats: int | None
    concurrency: int | None
    timeout: float | None
    retries: int | None
    max_cost: float | None
    rate: float | None
    cache: bool | None
    ids: Sequence[str]
    tags: Sequence[str]
    resume: bool
    project: str | None
    revision: str | None
    name: str
    root: StrPath | None


class Evaluation:
    """A verdict and its evidence. It is true only for a pass, so `assert goldgate.run(...)` is a gate."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self.decision: Literal["pass", "fail", "inconclusive"] = report.verdict.decision
        self.passed = self.decision == "pass"
        self.cause = report.verdict.cause
        self.exit_code = int(report.verdict.exit_code)
        self.caveats = [caveat.text for caveat in report.verdict.caveats]

    @property
    def score(self) -> float | None:
        """From 0 to 1, over the scored cases. Read it beside `coverage`."""
        return self._only_run.figures.score

    @property
    def coverage(self) -> float | None:
        return self._only_run.figures.coverage

    @property
    def run_id(self) -> str:
        return self._only_run.header.id

    @cached_property
    def cases(self) -> list[CaseView]:
        """With the fields that a case has in the JSON report."""
        return list(self._report.cases(self._only_run))

    def render(self, format: Literal["text", "json", "junit", "markdown", "html"] = "text") -> str:
        return "".join(self._report.render(format))

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        return msgspec.json.decode(self.render("json"), type=dict[str, Any])

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Evaluation {self.decision}: {self.cause}>"

    @property
    def _only_run(self) -> Assessment:
        runs = [suite.assessment for suite in self._report.verdict.suites if suite.assessment]
        if len(runs) != 1:
            raise InputError(f'This verdict rests on {len(runs)} runs, not one. Read to_dict()["suites"].')
        return runs[0]


def run(suite: SuiteLike, target: TargetLike, **options: Unpack[RunOptions]) -> Evaluation:
    """Runs a suite, records the run and judges it. Works inside a running event loop too.

    `suite` is a file, `builtin:NAME`, or cases as dicts. `target` is a function, "module:function" (run in
    a process of its own), the name of a configured target, or a table such as {"model": "openai:gpt-4o"}.
    Raises InputError for bad input, before any call.
    """
    return run_blocking(run_async(suite, target, **options))


async def run_async(suite: SuiteLike, target: TargetLike, **options: Unpack[RunOptions]) -> Evaluation:
    """As `run`. An async target runs on the caller's own loop."""
    if unknown := options.keys() - RunOptions.__optional_keys__:
        raise TypeError(f"goldgate.run() got an unexpected keyword argument {min(unknown)!r}")
    settings: dict[str, Any] = dict(options)
    _check_names(settings)
    known_secrets.cache_clear()  # A notebook or a test may have set a key since its last run.
    config = _config_at(settings.pop("root", None))
    name, resuming = settings.pop("name", "suite"), settings.pop("resume", False)
    loaded = load_suite(fspath(suite)) if isinstance(suite, str | PathLike) else suite_from_rows(name, suite)
    _, selection = select(
        [loaded], _several(settings.pop("ids", ())), _several(settings.pop("tags", ())), None
    )
    read_baseline(config, loaded.name)
    answerer = _as_target(target, config)
    revision = resolve_revision(config.root, settings.pop("revision", None))
    plan = make_plan(loaded, answerer.info, config, revision=revision, selection=selection, **settings)
    plan, resumed = resume([plan], config)[0] if resuming else (plan, None)
    refuse_changed_answers(plan, resumed, answerer)
    recorded = await execute(plan, engine_for(plan, answerer, config), config, resumed=resumed)
    verdict = run_verdict([assess_locally(recorded.summary, config)])
    return Evaluation(Report(verdict, {plan.header.id: recorded.file}))


def promote(
    *suites: str, force: bool = False, project: str | None = None, root: StrPath | None = None
) -> list[Path]:
    """Makes each suite's latest finished run its baseline, and returns the files written.

    Raises InconclusiveError, after promoting the others, for a run that is incomplete or scores lower.
    """
    config = _config_at(root)
    promotions = [promote_run(config, run, force) for run in runs_to_promote(config, suites, project)]
    if refusals := [promotion.message for promotion in promotions if promotion.path is None]:
        raise InconclusiveError("\n".join(refusals))
    return [config.root / promotion.path for promotion in promotions if promotion.path]


def gate(
    *,
    project: str | None = None,
    revision: str | None = None,
    strict: bool = False,
    root: StrPath | None = None,
) -> Evaluation:
    """Judges the recorded runs of one revision. Calls no target."""
    verdict, runs = local_gate(_config_at(root), project, revision, strict)
    return Evaluation(Report(verdict, {run.header.id: run for run in runs}))


def _check_names(settings: Mapping[str, Any]) -> None:
    """They are stored in the run's header, and a suite's name becomes that of its baseline's file."""
    for key in ("name", "project", "revision"):
        if not isinstance(settings.get(key), str | None):
            raise InputError(f"{key} must be text, not {settings[key]!r}.")
    name = settings.get("name", "suite")
    if not name or "/" in name or "\\" in name:
        raise InputError(f"The suite's name {name!r} must do as a file's name: not empty, and with no slash.")


def _config_at(root: StrPath | None) -> Config:
    return load_config(None if root is None else Path(root))


def _several(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _as_target(target: TargetLike, config: Config) -> Target:
    if isinstance(target, Target):
        return target
    if isinstance(target, Mapping):
        return build_target(dict(target), config, "target")
    if isinstance(target, str):
        is_function = ":" in target and target not in config.file.targets
        return (
            build_target({"python": target}, config, "target")
            if is_function
            else configured_target(target, config)
        )
    if not callable(target):
        raise InputError(f"The target must be a function, a name or a table, not a {type(target).__name__}.")
    return InProcessTarget(target)
