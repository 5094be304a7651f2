"""A suite as a pytest file, and each case as an item. The first item to run has the whole suite run."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from goldgate.analysis.verdict import Verdict
from goldgate.config import CONFIG_NAME, Config, load_config
from goldgate.errors import GoldgateError
from goldgate.phrasing import one_line, points, printable
from goldgate.pytest_plugin import TARGET_FLAGS
from goldgate.reports.case_view import CaseView
from goldgate.suites.loader import load_suite
from goldgate.targets.spec import TargetSpec
from goldgate.workflows.run import RunRequest, run_suites

_COLLECTED = pytest.StashKey[set[Path]]()


def _config_for(folder: Path) -> Config:
    try:
        return load_config(folder)
    except GoldgateError as error:
        raise pytest.UsageError(str(error)) from error


def is_configured(path: Path) -> bool:
    return path.resolve() in _listed(_config_for(path.parent))


def uncollected_suites(session: pytest.Session) -> list["SuiteFile"]:
    """Those of the project, or of the folders that the command names."""
    start, collected = session.config.invocation_params.dir, session.stash.get(_COLLECTED, set())
    if session.config.args_source == pytest.Config.ArgsSource.ARGS:
        folders = [path.resolve() for name in session.config.args if (path := start / name).is_dir()]
        listed = {
            path: suite
            for folder in folders
            for path, suite in _listed(_config_for(folder)).items()
            if path.is_relative_to(folder)
        }
        # With nothing else to run, --goldgate must not end green having run no suite.
        if not (listed or collected) and folders and session.config.getoption("--goldgate"):
            listed = _listed(_config_for(start))
    else:
        listed = _listed(_config_for(start))
        if not (listed or collected):
            raise pytest.UsageError(
                f"goldgate has no suite to run. Name a file, or list [[suites]] in {CONFIG_NAME}."
            )
    return [
        SuiteFile.from_parent(session, path=path, nodeid=source, bundled=source.startswith("builtin:"))
        for path, source in listed.items()
        if path not in collected
    ]


def _listed(config: Config) -> dict[Path, str]:
    return {(config.root / suite.path).resolve(): suite.path for suite in config.file.suites}


class SuiteFile(pytest.File):
    def __init__(self, *, bundled: bool = False, **arguments: Any) -> None:
        """The path of a bundled suite is `builtin:NAME` in the project's root."""
        super().__init__(**arguments)
        self.source = self.path.name if bundled else str(self.path)
        self.session.stash.setdefault(_COLLECTED, set()).add(self.path.resolve())

    def collect(self) -> Iterator["CaseItem"]:
        try:
            suite = load_suite(self.source, _config_for(self.path.parent))
        except GoldgateError as error:
            raise self.CollectError(printable(str(error))) from error
        if not suite.size:
            raise self.CollectError(f"{self.path}: has no cases.")
        self._size = suite.size
        for case in suite:
            item = CaseItem.from_parent(self, name=one_line(case.id), case_id=case.id)
            item.extra_keyword_matches.update(case.tags)
            yield item

    @cached_property
    def chosen(self) -> list[str]:
        """The ids left after -k, --deselect and the like."""
        return [
            item.case_id for item in self.session.items if isinstance(item, CaseItem) and item.parent is self
        ]

    def setup(self) -> None:
        if hasattr(self, "verdict"):
            return
        config = load_config(self.path.parent)
        typed = {flag.replace("-", "_"): self.config.getoption(f"--goldgate-{flag}") for flag in TARGET_FLAGS}
        request = RunRequest(
            sources=[self.source],
            target=TargetSpec.from_flags({name: [value] for name, value in typed.items() if value}),
            ids=() if len(self.chosen) == self._size else self.chosen,
            overrides={"threshold": self.config.getoption("--goldgate-threshold")},
        )
        try:
            report = run_suites(request, config)
        except GoldgateError as error:
            if isinstance(error.__context__, KeyboardInterrupt):
                pytest.exit(str(error))
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        run = report.verdict.suites[0].assessment
        assert run
        self.cases: dict[str, CaseView] = {case.id: case for case in report.cases(run)}
        self.verdict: Verdict = report.verdict


class CaseItem(pytest.Item):
    """Red exactly when the verdict is: a failure that a passing suite tolerates is an expected failure."""

    parent: SuiteFile

    def __init__(self, *, case_id: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case_id = case_id

    def setup(self) -> None:
        case = self.parent.cases[self.case_id]
        if case.status == "error" and self.parent.verdict.decision != "pass":
            pytest.fail(printable(case.described(case.reason)), pytrace=False)

    def runtest(self) -> None:
        case, verdict = self.parent.cases[self.case_id], self.parent.verdict
        if case.status != "passed":
            reason = printable(f"scored {points(case.score, 'error')}: {case.described(case.reason)}")
            if verdict.decision == "pass":
                pytest.xfail(reason)
            pytest.fail(f"{reason}\n{printable(verdict.cause)}", pytrace=False)
        # A suite can regress, or fall short, while every case still passes.
        last = self.case_id == self.parent.chosen[-1]
        if (
            last
            and verdict.decision != "pass"
            and all(c.status == "passed" for c in self.parent.cases.values())
        ):
            pytest.fail(f"the case passed, but its suite did not: {printable(verdict.cause)}", pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        """pytest would build a traceback of an expected failure, which takes far longer than the case."""
        if isinstance(excinfo.value, pytest.xfail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"case {self.name}"
