"""What this does not cover: the gate's own caveats, and those that only a project's whole record shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from goldgate.analysis.caveats import NOT_PRODUCTION, caveats_of
from goldgate.analysis.verdict import Caveat
from goldgate.hub.alerts.review import WINDOW
from goldgate.hub.evidence.project import ProjectReading
from goldgate.hub.evidence.rollouts import canary_caveats, shadow_caveats
from goldgate.hub.evidence.sections import leaderboard_caveats
from goldgate.hub.settings import Omission
from goldgate.phrasing import counted, listed
from goldgate.records.evidence import EvidenceCaveat, ProjectEvidence


def gaps_of(readings: Sequence[ProjectReading], left_out: Omission | None) -> tuple[EvidenceCaveat, ...]:
    holders: defaultdict[Caveat, list[str]] = defaultdict(list)
    for reading in readings:
        found = (*_of_suites(reading.evidence), *caveats_of(reading.verdicts), *_of_project(reading))
        for caveat in dict.fromkeys(found):
            holders[caveat].append(reading.evidence.name)
    holders.pop(NOT_PRODUCTION, None)
    gaps = [
        EvidenceCaveat(
            code=caveat.code,
            text=caveat.text if len(names) == len(readings) else f"{listed(names)}: {caveat.text}",
            projects=tuple(names),
        )
        for caveat, names in holders.items()
    ]
    if left_out:
        gaps.insert(0, EvidenceCaveat(code="files_left_out", text=left_out.text, projects=()))
    if not readings:
        gaps.append(
            EvidenceCaveat(
                code="no_projects", text="No project is shown, so nothing is measured here.", projects=()
            )
        )
    return (*gaps, EvidenceCaveat(code=NOT_PRODUCTION.code, text=NOT_PRODUCTION.text, projects=()))


def _of_suites(project: ProjectEvidence) -> Iterator[Caveat]:
    suites = project.suites
    if not any(suite.run_id for suite in suites):
        yield Caveat("no_runs", f"No release run is recorded in the last {WINDOW.days} days.")
    elif unrun := [suite.name for suite in suites if suite.run_id is None]:
        yield Caveat("no_runs", f"No run of {listed(unrun)} is recorded in the last {WINDOW.days} days.")
    if stale := [suite.name for suite in suites if suite.state == "stale"]:
        yield Caveat("stale", f"The latest run of {listed(stale)} is stale: too old for the gate to use.")
    if apart := [suite.name for suite in suites if suite.other_revision]:
        text = f"The latest run of {listed(apart)} is of another revision, and is no part of the verdict."
        yield Caveat("other_revision", text)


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
    if judge.status == "uncalibrated":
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
    yield from shadow_caveats(project)
    yield from canary_caveats(project)
