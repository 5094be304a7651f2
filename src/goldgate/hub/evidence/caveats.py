"""What this does not cover: the gate's own caveats, and those that only a project's whole record shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from goldgate.analysis.caveats import NOT_PRODUCTION, caveats_of
from goldgate.analysis.verdict import Caveat, SuiteVerdict
from goldgate.hub.alerts.review import WINDOW
from goldgate.hub.evidence.project import ProjectReading
from goldgate.hub.evidence.rollouts import canary_caveats, shadow_caveats
from goldgate.hub.evidence.sections import leaderboard_caveats
from goldgate.hub.state import Omission
from goldgate.phrasing import counted, listed
from goldgate.records.evidence import EvidenceCaveat, SuiteEvidence

_SUITE = "\0"
"""Stands for the suite in a caveat, so that those which differ only in their suite become one."""
_ADVISORY = Caveat("advisory", f"{_SUITE} is advisory and does not decide the gate.")
_MOST_NAMED = 30


def evidence_caveats(
    readings: Sequence[ProjectReading], left_out: Omission | None
) -> tuple[EvidenceCaveat, ...]:
    holders: defaultdict[Caveat, dict[str, list[str]]] = defaultdict(dict)
    for reading in readings:
        for caveat, suite in dict.fromkeys(_of_reading(reading)):
            holders[caveat].setdefault(reading.evidence.name, []).extend([suite] if suite else [])
    holders.pop(NOT_PRODUCTION, None)
    found = [
        EvidenceCaveat(code=caveat.code, text=_worded(caveat, suites, len(readings)), projects=tuple(suites))
        for caveat, suites in holders.items()
    ]
    found.sort(key=lambda one: one.code == "suite_limit")
    if left_out:
        found.insert(0, EvidenceCaveat(code="files_left_out", text=left_out.text, projects=()))
    if not readings:
        found.append(
            EvidenceCaveat(
                code="no_projects", text="No project is shown, so nothing is measured here.", projects=()
            )
        )
    return (*found, EvidenceCaveat(code=NOT_PRODUCTION.code, text=NOT_PRODUCTION.text, projects=()))


def _worded(caveat: Caveat, suites: dict[str, list[str]], projects_shown: int) -> str:
    """`suites` are by project. A caveat on whole projects has none."""
    count = sum(map(len, suites.values()))
    if not count:
        return caveat.text if len(suites) == projects_shown else f"{listed(suites)}: {caveat.text}"
    names = " and ".join(
        listed(own, _MOST_NAMED) + (f" (in {project})" if projects_shown > 1 else "")
        for project, own in suites.items()
    )
    is_subject = caveat.text.startswith(f"{_SUITE} ")
    return caveat.text.replace(_SUITE, f"Each of {names}" if is_subject and count > 1 else names, 1)


def _of_reading(reading: ProjectReading) -> Iterator[tuple[Caveat, str | None]]:
    """Each with its suite, if it holds `_SUITE`."""
    project = reading.evidence
    if not any(suite.run_id for suite in project.suites):
        yield Caveat("no_runs", f"No release run is recorded in the last {WINDOW.days} days."), None
    else:
        yield from ((caveat, suite.name) for suite in project.suites for caveat in _of_row(suite))
    for verdict in reading.verdicts:
        yield from ((one, verdict.name if _SUITE in one.text else None) for one in _of_verdict(verdict))
    yield from ((caveat, None) for caveat in _of_project(reading))
    yield from shadow_caveats(project, _SUITE)
    yield from ((caveat, None) for caveat in canary_caveats(project))


def _of_row(suite: SuiteEvidence) -> Iterator[Caveat]:
    if suite.run_id is None:
        yield Caveat("no_runs", f"No run of {_SUITE} is recorded in the last {WINDOW.days} days.")
    if suite.state == "stale":
        yield Caveat("stale", f"The latest run of {_SUITE} is stale: too old for the gate to use.")
    if suite.other_revision:
        text = f"The latest run of {_SUITE} is of another revision, and is no part of the verdict."
        yield Caveat("other_revision", text)


def _of_verdict(verdict: SuiteVerdict) -> Iterator[Caveat]:
    name = verdict.name
    for caveat in caveats_of([replace(verdict, name=_SUITE)]):
        if caveat.code == "advisory":
            yield _ADVISORY
        elif caveat.code == "quarantine":
            yield replace(caveat, text=caveat.text.replace(_SUITE, name, 1))
        elif (caveat in verdict.caveats or caveat.code == "suite_limit") and caveat.text.startswith(
            (f"{name} ", f"{name}: ")
        ):
            # These come already worded.
            yield replace(caveat, text=_SUITE + caveat.text.removeprefix(name))
        else:
            yield caveat


def _safety_sample(reading: ProjectReading) -> Caveat:
    runs = [verdict.assessment for verdict in reading.verdicts if verdict.assessment]
    cases = sum(run.header.case_count for run in runs if run.header.suite_meta.profile == "safety")
    probes = reading.evidence.safety.probes
    repeated = f", which are repeats of {counted(cases, 'case')}" if cases < probes else ""
    text = f"Safety was tried with only {counted(probes, 'probe')}{repeated}; other attacks may succeed."
    return Caveat("safety_sample", text)


def _of_project(reading: ProjectReading) -> Iterator[Caveat]:
    project = reading.evidence
    judge, safety = project.judge, project.safety
    if judge.judges and judge.status == "uncalibrated":
        yield Caveat("judge_unlabelled", judge.text)
    if sizes := [each.pairs for each in judge.judges if each.counts]:
        answers = f"{'as few as ' * (len(set(sizes)) > 1)}{counted(min(sizes), 'answer')}"
        yield Caveat("judge_sample", f"The judge's agreement with people is only a sample, of {answers}.")
    if safety.probes:
        yield _safety_sample(reading)
    else:
        yield Caveat("safety_unmeasured", safety.text)
    if project.cost.cost_usd is None and not project.cost.calls:
        yield Caveat("cost_unmeasured", project.cost.text)
    yield from leaderboard_caveats(project)
