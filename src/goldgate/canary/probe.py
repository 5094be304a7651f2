"""Runs a suite straight against green, as any other run is made."""

import asyncio
import re
import time
from threading import Event

from goldgate.canary.rollout import Rollout
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.phrasing import counted, points, quote
from goldgate.suites.loader import load_suite
from goldgate.targets.spec import TargetSpec
from goldgate.workflows.run import RunRequest, judge, prepare, record

_ORIGIN = re.compile(r"^(?:https?://[^/?]*|\$\{\w+\})")


class Probe:
    def __init__(self, source: str, rollout: Rollout, config: Config) -> None:
        """Finds every fault in the suite and the target before any traffic moves."""
        self._rollout, self._config = rollout, config
        self._suite = load_suite(source, config)
        self._request = RunRequest(
            suites=[self._suite],
            target=self._target(),
            overrides={"threshold": rollout.settings.probe_threshold, "cache": False},
            project=rollout.project,
            revision=rollout.revision,
            purpose="probe",
        )
        prepare(self._request, config)
        self._due = Event()
        self.run_id: str | None = None
        self.passed_since: float | None = None
        """When the latest passing run began."""
        self.breach: str | None = None

    def keep_probing(self, stopping: Event) -> None:
        while not (stopping.is_set() or self.breach):
            self._due.clear()
            self._run()
            self._due.wait(self._rollout.settings.probe_seconds)

    def run_soon(self) -> None:
        self._due.set()

    def _run(self) -> None:
        began = time.time()
        (run,) = asyncio.run(record(prepare(self._request, self._config)))
        decision, figures = judge([run], self._config).verdict.decision, run.summary.figures
        self.run_id = run.file.header.id
        if decision == "pass":
            self.passed_since = began
            return
        ending = "failed" if decision == "fail" else "was inconclusive"
        # The cause may be published, so it holds figures and none of green's answers.
        self.breach = (
            f"The probe suite {quote(self._suite.name)} {ending} on green: score {points(figures.score)}, "
            f"{figures.passed:,} of {figures.planned:,} passed, {counted(figures.errors, 'error')} "
            f"(run {self.run_id})."
        )

    def _target(self) -> TargetSpec:
        settings, path = self._rollout.settings, "/"
        table = {}
        if name := settings.probe_target:
            table = TargetSpec(name=name).resolved(self._config).table
            path, found = _ORIGIN.subn("", str(table.get("url", "")).strip())
            if not found:
                raise InputError(f"The probe's target {quote(name)} must be an HTTP app, with a `url`.")
        table["url"] = f"http://{settings.address('green').reachable}{settings.probe_path or path}"
        details = {"body": settings.probe_body, "answer": settings.probe_answer}
        table |= {key: value for key, value in details.items() if value is not None}
        return TargetSpec(table=table, place="the probe's target")
