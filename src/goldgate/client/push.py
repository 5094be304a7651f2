"""Sends a project's folder (policy, baselines, calibrations, labels, failures, then runs), or a live run."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct, field

from goldgate.client.failure_files import failure_paths, read_failure
from goldgate.client.hub import HubApi, HubClient, HubRefusedError, HubUnreachableError
from goldgate.client.upload import RunUpload
from goldgate.config import CONFIG_NAME, Config, load_config
from goldgate.errors import GoldgateError, InputError
from goldgate.judge.calibrations import calibrations_folder, labels_path, read_calibrations, read_labels
from goldgate.phrasing import points, printable
from goldgate.records.calibration import CalibrationFiles, LabelBatch
from goldgate.records.canary import MAX_TRANSITIONS, Transition, TransitionBatch
from goldgate.records.hashes import content_hash
from goldgate.records.hub import MAX_BATCH, PolicyUpdate, PromotionView
from goldgate.records.runs import Baseline
from goldgate.redaction import redact
from goldgate.store.baselines import baseline_names, read_baseline, replaced_baselines
from goldgate.store.replays import read_replay, replay_paths
from goldgate.store.run_file import RunFile
from goldgate.store.runs import unreadable_runs
from goldgate.store.transitions import read_transitions, transitions_path

_FOLLOW_PAUSE_SECONDS = 1.0
_FOLLOW_TIMEOUT_SECONDS = 20


class PushReport(Struct):
    schema: str = "goldgate.push/v1"
    projects: list[str] = field(default_factory=list)
    runs: int = 0
    """Now wholly on the hub, whether or not they were before."""
    new_results: int = 0
    new_baselines: int = 0
    retired_baselines: int = 0
    calibrations: int = 0
    new_labels: int = 0
    failures: int = 0
    replays: int = 0
    new_transitions: int = 0
    submissions: int = 0
    runs_of_other_projects: int = 0
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def noting_problems(self, place: Path | str) -> Iterator[None]:
        """Records a damaged or refused file and goes on. An unknown token ends the push."""
        try:
            yield
        except OSError as error:
            self.problems.append(f"{place}: cannot be read: {error.strerror}.")
        except InputError as error:
            if isinstance(error, HubRefusedError) and error.status == 401:
                raise
            forbidden = isinstance(error, HubRefusedError) and error.status == 403
            problem = str(error) if forbidden or str(place) in str(error) else f"{place}: {error}"
            if problem not in self.problems:
                self.problems.append(problem)


def in_sending_order(runs: Sequence[RunFile]) -> list[RunFile]:
    """Newest first, so that sending old history raises no alert about what is long over."""
    return sorted(runs, key=lambda run: run.header.evidence_time.timestamp(), reverse=True)


def is_checkout(config: Config) -> bool:
    """Whether the folder says anything about a project, as the empty folder of a deploy job does not."""
    return any((config.root / name).exists() for name in (CONFIG_NAME, "baselines", ".goldgate/runs"))


def run_paths(config: Config) -> list[Path]:
    return sorted((config.state_dir / "runs").glob("*.jsonl"))


def push_folder(
    hub: HubApi,
    config: Config,
    project: str | None = None,
    *,
    runs_only: bool = False,
    prune: bool = False,
) -> PushReport:
    """A damaged or refused file is reported and holds nothing else back."""
    push, project = Push(hub, config), project or config.file.project
    found = push.open_runs(run_paths(config))
    runs = [run for run in found if project in (None, run.header.project)]
    for name, began in unreadable_runs(config).items():
        # The hub would never learn of it, and would take an earlier run for the latest.
        if runs and all(run.header.started_at <= began for run in runs):
            push.report.problems.append(
                f"{config.state_dir / 'runs' / name}: cannot be read, and may be the newest run. Run again."
            )
    push.report.runs_of_other_projects = len(found) - len(runs)
    push.report.projects = sorted({run.header.project for run in runs}) or [project or config.project]
    for name in () if runs_only else push.report.projects:
        push.send_declarations(name, prune=prune)
    for run in runs:
        push.send_run(RunUpload(hub, run), run.path)
    push.send_transitions(project)
    push.send_replays(replay_paths(config), project)
    return push.report


class Push:
    def __init__(self, hub: HubApi, config: Config) -> None:
        self.report = PushReport()
        self._hub, self._config = hub, config

    def open_runs(self, paths: Sequence[Path]) -> list[RunFile]:
        runs = []
        for path in paths:
            with self.report.noting_problems(path), path.open("rb") as file:
                # A run that has not finished writing its header has recorded nothing.
                if file.readline().endswith(b"\n"):
                    runs.append(RunFile.open(path))
        return in_sending_order(runs)

    def send_run(self, upload: RunUpload, path: Path) -> None:
        with self.report.noting_problems(path):
            try:
                self.report.new_results += upload.send()
            except HubUnreachableError as error:
                # A hub or a proxy may hang up on a request that is too large. If it is away, this raises too.
                if not (upload.is_open and isinstance(error.__cause__, ConnectionError)):
                    raise
                self._hub.baselines(upload.header.project)
                raise InputError(
                    f"the hub broke off while taking this run, perhaps over its size. {error}"
                ) from error
            self.report.runs += 1

    def send_replays(self, paths: Sequence[Path], project: str | None = None) -> None:
        """After their runs, from which the hub counts the changes again."""
        for path in paths:
            with self.report.noting_problems(path):
                if project in (None, (replay := read_replay(path)).project):
                    self._hub.put_replay(replay)
                    self.report.replays += 1

    def send_declarations(self, project: str, *, prune: bool = False) -> None:
        """`prune` also withdraws baselines, calibrations and failures whose files are now gone."""
        config = self._config
        with self.report.noting_problems(f"project {project}"):
            if is_checkout(config):
                declared = PolicyUpdate(policy=config.policy)
                self._hub.set_policy(project, declared)
                self._send_baselines(project, prune)
                self._send_calibrations(project, prune)
            self._send_labels(project)
            # Outside a checkout, a file is not gone: it was never here.
            self._send_failures(project, prune and is_checkout(config))

    def send_transitions(self, project: str | None = None) -> None:
        """Those of every project, unless one is named."""
        with self.report.noting_problems(transitions_path(self._config)):
            entries = [entry for entry in read_transitions(self._config) if project in (None, entry.project)]
            for name in sorted({entry.project for entry in entries}):
                transitions = [entry.transition for entry in entries if entry.project == name]
                self.report.new_transitions += send_transitions(self._hub, name, transitions)

    def _send_baselines(self, project: str, prune: bool) -> None:
        with self.report.noting_problems("replaced baselines"):
            if replaced := replaced_baselines(self._config):
                self._hub.add_replaced_baselines(project, replaced)
        held = {promotion.suite: promotion for promotion in self._hub.baselines(project)}
        for suite in baseline_names(self._config):
            before = held.pop(suite, None)
            with self.report.noting_problems(f"baselines/{suite}.json"):
                baseline = read_baseline(self._config, suite)
                if baseline and baseline.suite != suite:
                    raise InputError(
                        f'is the baseline of "{baseline.suite}". Promote a run of "{suite}" instead.'
                    )
                if baseline and not (before and before.hash == content_hash(baseline)):
                    self._hub.put_baseline(project, baseline)
                    self.report.new_baselines += 1
                    if before and baseline.promoted_at < before.promoted_at:
                        self.report.warnings.append(_rollback_warning(before, baseline))
        for suite, promotion in held.items():
            if prune and promotion.origin == "file":
                self._hub.retire_baseline(project, suite)
                self.report.retired_baselines += 1

    def _send_calibrations(self, project: str, prune: bool) -> None:
        with self.report.noting_problems(calibrations_folder(self._config)):
            found = read_calibrations(self._config)
            if found or prune:
                self._hub.put_calibrations(project, CalibrationFiles(calibrations=found, prune=prune))
            self.report.calibrations += len(found)

    def _send_labels(self, project: str) -> None:
        with self.report.noting_problems(labels_path(self._config)):
            labels = read_labels(self._config)
            for start in range(0, len(labels), MAX_BATCH):
                batch = LabelBatch(labels=labels[start : start + MAX_BATCH])
                self.report.new_labels += self._hub.add_labels(project, batch)

    def _send_failures(self, project: str, prune: bool) -> None:
        paths, sent = failure_paths(self._config), set()
        for path in paths:
            with self.report.noting_problems(path):
                entry = read_failure(path)
                if entry.id in sent:
                    raise InputError(f'another file already has the id "{entry.id}". Give this one its own.')
                self._hub.put_failure(project, entry)
                sent.add(entry.id)
        self.report.failures += len(sent)
        # The id of a file that did not load is unknown, so nothing can be told to be gone.
        if prune and len(sent) == len(paths):
            for held in self._hub.failures(project):
                if held.origin == "file" and held.id not in sent:
                    self._hub.delete_failure(project, held.id)


def _rollback_warning(replaced: PromotionView, baseline: Baseline) -> str:
    return (
        f"The baseline of {baseline.suite} here ({points(baseline.score)}) is older than the one that it "
        f"replaced on the hub ({points(replaced.score)}, run {replaced.run_id}). If this checkout is behind, "
        "promote or push the newer one again, and use --runs-only here."
    )


def send_transitions(hub: HubApi, project: str, transitions: Sequence[Transition]) -> int:
    """In batches that a hub accepts. Returns how many were new to it."""
    new = 0
    for start in range(0, len(transitions), MAX_TRANSITIONS):
        batch = TransitionBatch(transitions=tuple(transitions[start : start + MAX_TRANSITIONS]))
        new += hub.add_transitions(project, batch).new
    return new


@contextmanager
def follow_run(url: str, config: Config, run_file: RunFile) -> Iterator[None]:
    """`run --hub`: uploads a run while it is being written.

    Leave the block after the footer is flushed. A hub that is away or refuses causes only a warning.
    """
    client, done = HubClient(url, _FOLLOW_TIMEOUT_SECONDS), threading.Event()
    upload, project = RunUpload(client, run_file), run_file.header.project

    def keep_up() -> None:
        while not done.is_set():
            with suppress(GoldgateError, OSError):  # The last attempt reports what is still wrong.
                upload.send()
            done.wait(_FOLLOW_PAUSE_SECONDS)

    follower = threading.Thread(target=keep_up, name="goldgate-hub", daemon=True)
    follower.start()
    try:
        yield
    finally:
        done.set()
        follower.join()
        try:
            upload.send()
            # Only to a hub that has none: a run on a branch must not replace the team's baselines.
            if client.project(project).policy is None:
                # Read again, since one run's --tolerance or --min-coverage is not the project's policy.
                push = Push(client, load_config(config.root))
                push.send_declarations(project)
                for problem in push.report.problems:
                    _warn(problem)
        except (GoldgateError, OSError) as error:
            _warn(
                f"{error} Run {run_file.header.id} is kept here; `goldgate push --hub {client.url}` sends it."
            )


def _warn(message: str) -> None:
    print(f"goldgate: warning: {printable(redact(message))}", file=sys.stderr)
