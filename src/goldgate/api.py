"""The library's doors to `run`, `promote` and `gate`. They call the same workflows as the commands."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, Unpack

import msgspec

from goldgate.analysis.assessment import Assessment
from goldgate.config import Config, Overrides, load_config, take_overrides
from goldgate.errors import InconclusiveError, InputError
from goldgate.redaction import known_secrets
from goldgate.reports.case_view import CaseView
from goldgate.reports.document import Detail
from goldgate.reports.report import Report
from goldgate.runner.blocking import run_blocking
from goldgate.suites.loader import suite_from_rows
from goldgate.targets.answers import is_plain_data
from goldgate.targets.base import Target
from goldgate.targets.function.in_process import InProcessTarget
from goldgate.targets.spec import TargetSpec
from goldgate.user_code import importable_name
from goldgate.workflows import gate as gating
from goldgate.workflows import promote as promoting
from goldgate.workflows.run import RunRequest, judge, prepare, record

StrPath = str | PathLike[str]
Rows = Iterable[Mapping[str, Any]]
SuiteLike = StrPath | Rows
TargetLike = Callable[..., Any] | str | Mapping[str, Any] | Target


class RunOptions(Overrides, total=False):
    """The flags of `goldgate run`, and `name` for a suite given as rows."""

    args: Mapping[str, Any]
    ids: Sequence[str]
    tags: Sequence[str]
    failed_in: str | None
    flipped_in: str | None
    shard: str | None
    resume: bool | str
    hub: str | None
    dask: str | None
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

    def rows(self) -> list[dict[str, Any]]:
        """One flat row for each answer that counts, of every suite: `pandas.DataFrame(evaluation.rows())`."""
        from goldgate.reports.rows import result_row

        return [
            result_row(run.header, result)
            for suite in self._report.verdict.suites
            if (run := suite.assessment)
            for results in self._report.case_results(run)
            for result in results
            if not result.follow_up
        ]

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

    def _repr_html_(self) -> str:
        from goldgate.reports.html import render_for_notebook

        return render_for_notebook(self._report.document(Detail(cases=10)))

    @property
    def _only_run(self) -> Assessment:
        runs = [suite.assessment for suite in self._report.verdict.suites if suite.assessment]
        if len(runs) != 1:
            raise InputError(f'This verdict rests on {len(runs)} runs, not one. Read to_dict()["suites"].')
        return runs[0]


def run(
    suite: SuiteLike | None = None, target: TargetLike | None = None, **options: Unpack[RunOptions]
) -> Evaluation:
    """Runs a suite, records the run and judges it. Works inside a running event loop too.

    `suite` is a file, `builtin:NAME`, dicts or a DataFrame. `target` is a function, "module:function" (run in
    a process of its own), the name of a configured target, or a table such as {"model": "openai:gpt-4o"}.
    Left out, each comes from goldgate.toml. Raises InputError for bad input, before any call.
    """
    return run_blocking(run_async(suite, target, **options))


async def run_async(
    suite: SuiteLike | None = None, target: TargetLike | None = None, **options: Unpack[RunOptions]
) -> Evaluation:
    """As `run`. An async target runs on the caller's own loop."""
    if unknown := options.keys() - RunOptions.__optional_keys__:
        raise TypeError(f"goldgate.run() got an unexpected keyword argument {min(unknown)!r}")
    settings: dict[str, Any] = dict(options)
    _check_names(settings)
    known_secrets.cache_clear()  # A notebook or a test may have set a key since its last run.
    config = _config_at(settings.pop("root", None))
    name, resume = settings.pop("name", "suite"), settings.pop("resume", None)
    is_file = isinstance(suite, str | PathLike)
    overrides = take_overrides(settings)
    request = RunRequest(
        sources=[fspath(suite)] if isinstance(suite, str | PathLike) else (),
        suites=()
        if is_file or suite is None
        else [suite_from_rows(name, suite, config.overridden(**overrides).layout(name))],
        target=_spec_of(target, config, settings.pop("args", None) or {}),
        overrides=overrides,
        ids=_several("ids", settings.pop("ids", None)),
        tags=_several("tags", settings.pop("tags", None)),
        resume=resume if isinstance(resume, str) else "latest" if resume else None,
        **settings,
    )
    runs = prepare(request, config)
    return Evaluation(judge(await record(runs), runs[0].plan.config))


def promote(
    *suites: str,
    force: bool = False,
    project: str | None = None,
    root: StrPath | None = None,
    run: str | None = None,
    keep_answers: bool | None = None,
) -> list[Path]:
    """Makes each suite's latest finished run, or the one named, its baseline. Returns the files written.

    Raises InconclusiveError, after promoting the others, for a run that is incomplete or scores lower.
    """
    config = _config_at(root)
    promotions = promoting.promote(
        config, suites, run=run, force=force, project=project, keep_answers=keep_answers
    )
    if refusals := [promotion.message for promotion in promotions if promotion.path is None]:
        raise InconclusiveError("\n".join(refusals))
    return [config.root / promotion.path for promotion in promotions if promotion.path]


def gate(
    *,
    project: str | None = None,
    revision: str | None = None,
    strict: bool = False,
    root: StrPath | None = None,
    hub: str | None = None,
    target: str | None = None,
    tolerance: float | None = None,
    min_coverage: float | None = None,
    max_broken: int | None = None,
    min_pass_rate: float | None = None,
) -> Evaluation:
    """Judges the recorded runs of one revision. Calls no target."""
    report = gating.gate(
        _config_at(root),
        project=project,
        revision=revision,
        strict=strict,
        hub=hub,
        target=target,
        tolerance=tolerance,
        min_coverage=min_coverage,
        max_broken=max_broken,
        min_pass_rate=min_pass_rate,
    )
    return Evaluation(report)


class CheckResult(msgspec.Struct, frozen=True):
    """True only for a pass. pytest prints it when `assert goldgate.check(...)` fails."""

    passed: bool
    score: float
    reason: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"<{'passed' if self.passed else 'failed'}: {self.reason}>"


def check(
    answer: Any,
    kind: str | Mapping[str, Any] | Callable[..., Any],
    expected: Any = msgspec.UNSET,
    *,
    input: Any = None,
    root: StrPath | None = None,
) -> CheckResult:
    """Applies one check to one answer, as a run would: `assert goldgate.check(answer, "number", 42)`.

    `answer` is a text, a JSON value or a Response. For other settings, `kind` is the whole check.
    Raises InputError for a bad check, and InconclusiveError where it cannot decide. Records nothing.
    """
    from goldgate.workflows.check import grade_one

    if callable(kind):
        kind = {"kind": "python", "expected": kind}
    spec = dict(kind) if isinstance(kind, Mapping) else {"kind": kind}
    spec |= {} if expected is msgspec.UNSET else {"expected": expected}
    known_secrets.cache_clear()
    return CheckResult(*run_blocking(grade_one(answer, spec, input, _config_at(root))))


def _check_names(settings: Mapping[str, Any]) -> None:
    """A suite's name becomes that of its baseline's file."""
    for key in ("name", "project", "revision", "failed_in", "flipped_in", "shard", "hub", "dask"):
        if not isinstance(settings.get(key), str | None):
            raise InputError(f"{key} must be text, not {settings[key]!r}.")
    name = settings.get("name", "suite")
    if not name or "/" in name or "\\" in name:
        raise InputError(f"The suite's name {name!r} must do as a file's name: not empty, and with no slash.")


def _config_at(root: StrPath | None) -> Config:
    return load_config(None if root is None else Path(root))


def _several(key: str, given: Any) -> Sequence[str]:
    if given is None:
        return ()
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"{key} must be text or a list of texts, not {given!r}.")
    return names


def _spec_of(target: TargetLike | None, config: Config, args: Mapping[str, Any]) -> TargetSpec:
    if not isinstance(args, Mapping) or (args and isinstance(target, Target)):
        raise InputError(f"args must be a dict of keyword arguments for a function, not {args!r}.")
    table = {"args": dict(args)} if args else {}
    if target is None or isinstance(target, Target):
        return TargetSpec(instance=target, table=table)
    if isinstance(target, Mapping) and target:
        return TargetSpec(table={**target, **table})
    if isinstance(target, str) and target:
        is_function = ":" in target and target not in config.file.targets
        return (
            TargetSpec(table={"python": target, **table})
            if is_function
            else TargetSpec(name=target, table=table)
        )
    if not callable(target):
        raise InputError(f"The target must be a function, a name or a table, not {target!r}.")
    reference = importable_name(target) if is_plain_data(table) else None
    return TargetSpec(
        instance=InProcessTarget(target, args), table={"python": reference, **table} if reference else {}
    )
