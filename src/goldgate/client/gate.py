"""`gate --hub`: asks a hub, holding it to what this checkout knows."""

from collections.abc import Iterable, Sequence

from goldgate.analysis.calibration import counting_keys
from goldgate.analysis.gate import runs_for_gate
from goldgate.analysis.verdict import Verdict
from goldgate.client.hub import HubClient, HubRefusedError, project_path
from goldgate.client.push import is_checkout
from goldgate.client.upload import hub_lacks_part_of
from goldgate.config import Config
from goldgate.errors import InconclusiveError
from goldgate.judge.calibrations import read_calibrations
from goldgate.records.hashes import content_hash
from goldgate.records.hub import Checkout, GateRequest, RunView
from goldgate.store.assessing import current_suite_hashes
from goldgate.store.baselines import baseline_names, read_baseline
from goldgate.store.revision import resolve_revision, spellings
from goldgate.store.run_file import RunFile
from goldgate.store.runs import project_runs, run_path

_TIMEOUT_SECONDS = 30


def hub_gate(
    url: str, config: Config, project: str | None = None, revision: str | None = None, strict: bool = False
) -> Verdict:
    """The verdict that `local_gate` would give if the hub's runs were here."""
    client, local = HubClient(url, _TIMEOUT_SECONDS), project_runs(config, project)
    project = project or (local[0].header.project if local else config.project)
    wanted, held = _revision_and_runs(client, config, project, revision, local)
    hashes = current_suite_hashes(config, [RunFile(run_path(config, run.id), run.header) for run in held])
    checkout = _checkout(config) if is_checkout(config) else None
    request = GateRequest(
        revision=wanted,
        strict=strict,
        # Outside a checkout, a suite's file is not gone: it was never here.
        suite_hashes={suite: found for suite, found in hashes.items() if found or checkout},
        unpushed=tuple(_unpushed(config, wanted, local, held)),
        checkout=checkout,
    )
    return client.call("POST", project_path(project, "gate"), Verdict, request)


def _revision_and_runs(
    client: HubClient, config: Config, project: str, given: str | None, local: Sequence[RunFile]
) -> tuple[str | None, list[RunView]]:
    """The first spelling of the revision under which anything was recorded, and the hub's runs at it."""
    wanted = resolve_revision(config.root, given)
    for name in spellings(config.root, wanted) if given and wanted else [wanted]:
        try:
            held = client.call(
                "GET", project_path(project, "gate", "runs"), list[RunView], query={"revision": name}
            )
        except HubRefusedError as error:
            if error.status == 404:
                raise InconclusiveError(str(error)) from error
            raise
        if held or any(run.header.revision == name for run in local):
            return name, held
    return wanted, []


def _checkout(config: Config) -> Checkout:
    hashes = {suite: content_hash(read_baseline(config, suite)) for suite in baseline_names(config)}
    judges = counting_keys(read_calibrations(config), config.policy.min_kappa)
    return Checkout(policy=config.policy, baseline_hashes=hashes, judges=judges)


def _unpushed(
    config: Config, revision: str | None, local: Sequence[RunFile], held: Sequence[RunView]
) -> Iterable[str]:
    """Suites whose deciding run is here, and not wholly on the hub."""
    files, copies = {run.header.id: run for run in local}, {run.id: run for run in held}
    headers = [run.header for run in local] + [run.header for run in held]
    for suite, header in runs_for_gate(headers, revision, config.policy).items():
        run, copy = files.get(header.id), copies.get(header.id)
        if run and (copy is None or hub_lacks_part_of(run, copy)):
            yield suite
