"""What a run's page says of its failures: their causes, and what the baseline had instead."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.failures import FailureGroup
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import runs
from goldgate.hub.gate.assessments import BaselineRef, read_baseline, within_memory
from goldgate.hub.runs.stored import StoredRun, list_runs, results_of_case
from goldgate.records.results import Result, Scored
from goldgate.reports.case_view import CaseView, best_repeat, case_view
from goldgate.reports.causes import causes_block, largest_groups
from goldgate.reports.document import CauseRow, Detail
from goldgate.reports.trajectories import Parting, parting_of_repeats

_CAUSES = Detail(cases=9)


class BaselineAnswer(NamedTuple):
    score: float
    run_id: str
    best: CaseView | None
    """Its best repeat. None where the hub lacks the baseline's run."""
    parting: Parting | None


def largest_causes(
    database: Database, run: StoredRun, assessment: Assessment
) -> list[tuple[FailureGroup, CauseRow]]:
    groups = largest_groups(assessment, _CAUSES)
    examples = {group.example: results_of_case(database, run, group.example) for group in groups}
    return list(zip(groups, causes_block(assessment, _CAUSES, examples).rows, strict=True)) if groups else []


def baseline_answers(
    database: Database,
    run: StoredRun,
    assessment: Assessment,
    baseline: BaselineRef | None,
    cases: Iterable[list[Result]],
) -> dict[str, BaselineAnswer]:
    """By id, for those of `cases` that score lower than in the baseline."""
    lower = set(assessment.comparison.broken if assessment.comparison else ())
    worse = {results[0].id: results for results in cases if results[0].id in lower}
    if not (baseline and worse):
        return {}
    held = list_runs(database, run.header.project, runs.c.id == baseline.run_id)
    answers = {}
    for case_id, score in within_memory(_baseline_scores, database, run, baseline, list(worse)).items():
        before = results_of_case(database, held[0], case_id) if held else []
        best = best_repeat(before) if before else None
        view = case_view(held[0].header, [best]) if isinstance(best, Scored) else None
        answers[case_id] = BaselineAnswer(
            score, baseline.run_id, view, parting_of_repeats(before, worse[case_id])
        )
    return answers


def _baseline_scores(
    database: Database, _: StoredRun, reference: BaselineRef, ids: Collection[str]
) -> dict[str, float]:
    baseline = read_baseline(database, reference)
    return {case_id: baseline.cases[case_id].score for case_id in ids} if baseline else {}
