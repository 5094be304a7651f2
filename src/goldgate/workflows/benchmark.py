"""Runs suites over every configured model, and saves each result as an evidence file."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from goldgate.analysis.assessment import assess
from goldgate.analysis.gate import run_verdict
from goldgate.config import Config
from goldgate.errors import InputError, did_you_mean
from goldgate.leaderboard.evidence_files import (
    board_folder,
    save_submission,
    stored_submission,
    submission_path,
    write_stored,
)
from goldgate.leaderboard.settings import PLACE, benchmark_settings
from goldgate.leaderboard.submission import StatedReport, Submission
from goldgate.leaderboard.suite_copy import copy_of
from goldgate.phrasing import quote
from goldgate.records.hub import MAX_NAME
from goldgate.records.policy import Policy
from goldgate.reports.report import Report
from goldgate.runner.execution import RecordedRun
from goldgate.runner.throttle import throttle_for
from goldgate.store.revision import current_revision
from goldgate.suites.loader import load_suites
from goldgate.suites.suite import Suite
from goldgate.targets.credentials import MissingKeyError
from goldgate.targets.spec import TargetSpec
from goldgate.workflows.run import SILENT, Progress, RunRequest, prepare, record

_PUBLIC_SETTINGS = ("params", "system_hash", "prompt_hash", "tools_hash", "json_schema_hash")
"""Addresses and the names of headers stay out of files that may be published."""


class Contender(Struct, frozen=True):
    name: str
    model: str
    target: TargetSpec
    not_run: str | None = None


class Measured(Struct, frozen=True, kw_only=True):
    """What one benchmark did for one suite and model."""

    suite: str
    name: str
    file: str
    changed: bool
    not_run: str | None
    coverage: float | None


def chosen_suites(config: Config, typed: Sequence[str]) -> list[Suite]:
    configured = benchmark_settings(config).suites or [suite.path for suite in config.file.suites]
    if not (sources := typed or [config.source(path) for path in configured]):
        raise InputError(
            f"No suite is named. Give one, such as builtin:capability, or list suites in {PLACE}."
        )
    suites = load_suites(sources, config)
    for suite in suites:
        if not suite.size:
            raise InputError(f"{suite.source}: has no cases.")
    return suites


def chosen_models(config: Config, typed: Sequence[str]) -> list[Contender]:
    """Finds every fault in the targets before any is called. A missing key is no fault."""
    every_model = [name for name, table in config.file.targets.items() if "model" in table]
    if not (names := typed or benchmark_settings(config).models or every_model):
        raise InputError(f'No model is named. Give --model PROVIDER:NAME, or models = ["..."] in {PLACE}.')
    return [_contender(name, config) for name in dict.fromkeys(names)]


async def run_benchmark(
    suites: Sequence[Suite],
    contenders: Sequence[Contender],
    config: Config,
    progress: Progress = SILENT,
) -> list[Measured]:
    """Models take turns, so that they do not slow each other. One budget covers them all."""
    # Taken once, since saving evidence changes the checkout.
    throttle, revision = throttle_for(config.file.run), current_revision(config.root)
    # A damaged file is found before anything is spent.
    for suite in suites:
        for contender in contenders:
            stored_submission(submission_path(board_folder(config, suite), contender.name))
    measured = []
    for suite in suites:
        folder = board_folder(config, suite)
        write_stored(folder / "suite.json", copy_of(suite))
        for contender in contenders:
            submission = Submission(
                model=contender.model, name=contender.name, suite_hash=suite.hash, not_run=contender.not_run
            )
            if contender.not_run is None:
                progress.note(f"Running {suite.name} on {contender.name}")
                request = RunRequest(
                    suites=[suite],
                    target=contender.target,
                    overrides={"cache": False},
                    revision=revision,
                    purpose="benchmark",
                )
                (run,) = await record(prepare(request, config), progress, throttle)
                submission = _with_results(submission, run)
            measured.append(_saved(suite, submission, folder, config))
    return measured


def _contender(name: str, config: Config) -> Contender:
    if name in config.file.targets:
        spec = TargetSpec(name=name)
    elif ":" in name:
        spec = TargetSpec(table={"model": name}, place=name)
    else:
        hint = did_you_mean(name, config.file.targets) or " Name a target, or write PROVIDER:NAME."
        raise InputError(f"No target is named {quote(name)}.{hint}")
    model = str(spec.resolved(config).table.get("model", name))
    if not name.strip() or max(len(name), len(model)) > MAX_NAME:
        raise InputError(f"{quote(name)}: a board takes names of 1 to {MAX_NAME} characters.")
    try:
        return Contender(name, model, replace(spec, instance=spec.build(config)))
    except MissingKeyError as error:
        return Contender(name, model, spec, f"it needs the environment variable {error.variable}."[:MAX_NAME])


def _with_results(submission: Submission, run: RecordedRun) -> Submission:
    header, figures = run.summary.header, run.summary.figures
    verdict = run_verdict([assess(run.summary, None, Policy(), header.started_at.date())])
    report = "".join(Report(verdict, {header.id: run.file}).render("json"))
    latency, spending = figures.latency_ms, figures.spending
    settings = header.target.settings if header.target.kind == "model" else {}
    return replace(
        submission,
        settings={key: settings[key] for key in _PUBLIC_SETTINGS if settings.get(key)},
        p50_ms=latency and round(latency.p50, 1),
        p95_ms=latency and round(latency.p95, 1),
        cost_usd=None
        if spending.unpriced_calls or spending.cost_usd is None
        else round(spending.cost_usd, 9),
        report=msgspec.json.decode(report, type=StatedReport).results_only(),
    )


def _saved(suite: Suite, submission: Submission, folder: Path, config: Config) -> Measured:
    path = submission_path(folder, submission.label)
    return Measured(
        suite=suite.name,
        name=submission.label,
        file=(path.relative_to(config.root) if path.is_relative_to(config.root) else path).as_posix(),
        changed=save_submission(path, submission),
        not_run=submission.not_run,
        coverage=submission.report.results()[0].coverage if submission.report else None,
    )
