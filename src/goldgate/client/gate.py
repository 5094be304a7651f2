"""`gate --hub`: asks a hub, holding it to what this checkout knows."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from goldgate.analysis.enforcement import counting_keys, enforce
from goldgate.analysis.provenance import GateQuestion, like_runs, runs_for_gate
from goldgate.analysis.verdict import Verdict
from goldgate.client.hub import HubClient, HubRefusedError, project_path
from goldgate.client.push import is_checkout
from goldgate.client.upload import hub_lacks_part_of
from goldgate.config import Config
from goldgate.errors import InconclusiveError
from goldgate.judge.calibrations import read_calibrations
from goldgate.records.calibration import CalibrationView
from goldgate.records.hashes import content_hash
from goldgate.records.hub import Checkout, GateRequest, RunView
from goldgate.store.assessing import LocalRuns, current_suite_hashes, edited_since
from goldgate.store.baselines import baseline_names, read_baseline
from goldgate.store.run_file import RunFile
from goldgate.store.runs import project_runs, run_path, unreadable_runs

_TIMEOUT_SECONDS = 30


def hub_gate(
    url: str,
    config: Config,
    project: str | None,
    revisions: Sequence[str | None],
    strict: bool = False,
    target: str | None = None,
) -> tuple[Verdict, Sequence[RunFile]]:
    """The verdict that the local gate would give if the hub's runs were here, and local copies of those runs.

    `revisions` are the spellings of one revision.
    """
    client, local = HubClient(url, _TIMEOUT_SECONDS), project_runs(config, project)
    project = project or (local[0].header.project if local else config.project)
    wanted, held = _revision_and_runs(client, project, revisions, target, local)
    question = replace(LocalRuns(config, ()).question(wanted), target=target, strict=strict)
    request = as_found_in(config, held)
    unpushed = _unpushed(client, project, question, local, held) if wanted else ()
    checkout = _checkout(config) if is_checkout(config) else None
    request = replace(
        request, revision=wanted, strict=strict, target=target, unpushed=tuple(unpushed), checkout=checkout
    )
    verdict = client.call("POST", project_path(project, "gate"), Verdict, request)
    return verdict, _as_the_hub_scores(client, project, verdict, local, config.policy.min_kappa)


def as_found_in(config: Config, chosen: Sequence[RunView]) -> GateRequest:
    """What a folder shows about runs that a hub cannot see for itself."""
    hashes = current_suite_hashes(config, [RunFile(run_path(config, run.id), run.header) for run in chosen])
    return GateRequest(
        # Outside a checkout, a suite's file is not gone: it was never here.
        suite_hashes={suite: found for suite, found in hashes.items() if found or is_checkout(config)},
        edited=edited_since(config, ((run.header, run.footer) for run in chosen)),
        unreadable=unreadable_runs(config),
    )


def _revision_and_runs(
    client: HubClient, project: str, names: Sequence[str | None], target: str | None, local: Sequence[RunFile]
) -> tuple[str | None, list[RunView]]:
    """The first spelling of the revision under which anything was recorded, and the hub's runs at it."""
    for name in names:
        query = {"revision": name, "target": target}
        try:
            held = client.call("GET", project_path(project, "gate", "runs"), list[RunView], query=query)
        except HubRefusedError as error:
            if error.status == 404:
                raise InconclusiveError(str(error)) from error
            raise
        if held or any(run.header.revision == name for run in local):
            return name, held
    return names[0], []


def _as_the_hub_scores(
    client: HubClient, project: str, verdict: Verdict, local: Sequence[RunFile], min_kappa: float
) -> Sequence[RunFile]:
    """Local copies add the cases' reasons to the report, under the calibrations that the verdict used."""
    if not any("judge" in one.assessment.header.check_versions for one in verdict.suites if one.assessment):
        return local
    views = client.call("GET", project_path(project, "calibrations"), list[CalibrationView])
    revise = partial(enforce, calibrations=[view.calibration for view in views], min_kappa=min_kappa)
    return [replace(run, revise=revise) for run in local]


def _checkout(config: Config) -> Checkout:
    hashes = {suite: content_hash(read_baseline(config, suite)) for suite in baseline_names(config)}
    judges = counting_keys(read_calibrations(config), config.policy.min_kappa)
    return Checkout(policy=config.policy, baseline_hashes=hashes, judges=judges)


def _unpushed(
    client: HubClient, project: str, question: GateQuestion, local: Sequence[RunFile], held: Sequence[RunView]
) -> Iterable[str]:
    """Suites with a run that would decide here, and that is not wholly on the hub."""
    files, copies = {run.header.id: run for run in local}, {run.id: run for run in held}
    headers = [run.header for run in local] + [run.header for run in held]
    for suite, header in runs_for_gate(headers, question).items():
        run, copy = files.get(header.id), copies.get(header.id)
        if run and (copy is None or hub_lacks_part_of(run, copy)):
            yield suite
        elif question.strict:
            # Sending only the run that passed must not leave the others out.
            earlier = [one.id for one in like_runs(header, headers, question) if one.id in files]
            if any(files[one].is_finished() and not _is_finished(client, project, one) for one in earlier):
                yield suite


def _is_finished(client: HubClient, project: str, run_id: str) -> bool:
    try:
        return client.call("GET", project_path(project, "runs", run_id), RunView).finished
    except HubRefusedError as error:
        if error.status == 404:
            return False
        raise
