"""Runs a suite straight against green, with the ordinary runner."""

import asyncio
import re
import time
from threading import Event

from goldgate.analysis.gate import run_verdict
from goldgate.canary.rollout import Rollout
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.phrasing import counted, points, quote
from goldgate.runner.execution import engine_for, execute
from goldgate.runner.plan import Plan, make_plan
from goldgate.store.local_gate import assess_locally
from goldgate.suites.loader import load_suite
from goldgate.targets.base import Target
from goldgate.targets.registry import build_target, configured_table

_ORIGIN = re.compile(r"^(?:https?://[^/?]*|\$\{\w+\})")


class Probe:
    def __init__(self, source: str, rollout: Rollout, config: Config) -> None:
        """Finds every fault in the suite and the target before any traffic moves."""
        self._rollout, self._config = rollout, config
        self._suite = load_suite(source)
        self._plan(self._target())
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
        began, target, config = time.time(), self._target(), self._config
        plan = self._plan(target)
        run = asyncio.run(execute(plan, engine_for(plan, target, config), config))
        assessment = assess_locally(run.summary, config)
        decision, figures = run_verdict([assessment]).decision, assessment.figures
        self.run_id = plan.header.id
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

    def _plan(self, target: Target) -> Plan:
        rollout = self._rollout
        return make_plan(
            self._suite,
            target.info,
            self._config,
            revision=rollout.revision,
            project=rollout.project,
            purpose="probe",
            threshold=rollout.settings.probe_threshold,
            cache=False,
        )

    def _target(self) -> Target:
        settings, path = self._rollout.settings, "/"
        table = {}
        if name := settings.probe_target:
            table = dict(configured_table(name, self._config))
            path, found = _ORIGIN.subn("", str(table.get("url", "")).strip())
            if not found:
                raise InputError(f"The probe's target {quote(name)} must be an HTTP app, with a `url`.")
        table["url"] = f"http://{settings.address('green').reachable}{settings.probe_path or path}"
        details = {"body": settings.probe_body, "answer": settings.probe_answer}
        table |= {key: value for key, value in details.items() if value is not None}
        return build_target(table, self._config, "the probe's target")
