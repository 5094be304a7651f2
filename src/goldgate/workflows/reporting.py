"""Gives a verdict's report the runs behind it, and the answers that their baselines kept."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from goldgate.analysis.verdict import Caveat, Verdict
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.phrasing import listed
from goldgate.records.results import Result
from goldgate.records.runs import RunHeader
from goldgate.reports.document import AnswerCell, Block, CaseGroup, Paragraph
from goldgate.reports.report import Report
from goldgate.store.baselines import kept_answers, read_baseline
from goldgate.store.run_file import RunFile

if TYPE_CHECKING:
    from goldgate.analysis.judged_rates import JudgedRate

_READS_WHOLE = 200


def report_of(verdict: Verdict, runs: Iterable[RunFile], config: Config) -> Report:
    return Report(
        replace(verdict, caveats=(*verdict.caveats, *_unmeasured_labels(config))),
        {run.header.id: run for run in runs},
        partial(_old_and_new, config),
        partial(_judged_rates, config),
    )


def _unmeasured_labels(config: Config) -> list[Caveat]:
    if not (config.root / "calibrations").is_dir():  # Spares a plain run the imports.
        return []
    from goldgate.store.labels import unsaved_calibrations

    if not (models := sorted({one.model for one in unsaved_calibrations(config)})):
        return []
    text = f"There are labels that no calibration of {listed(models)} counts yet; run `goldgate calibrate`."
    return [Caveat("labels_unmeasured", text)]


def _judged_rates(config: Config, cases: Iterable[list[Result]]) -> "list[JudgedRate]":
    from goldgate.analysis.judged_rates import count_verdicts, judged_rates
    from goldgate.judge.calibrations import read_calibrations

    verdicts = count_verdicts(result for results in cases for result in results)
    return judged_rates(verdicts, read_calibrations(config), config.file.policy.min_kappa)


def _old_and_new(config: Config, header: RunHeader, new: Mapping[str, Sequence[Result]]) -> list[Block]:
    from goldgate.compare.side_by_side import Column, side_by_side

    try:
        baseline = read_baseline(config, header.suite)
        if not (kept := baseline and kept_answers(config, baseline)):
            return []
        found = kept.cases_named(new)
    except InputError as error:  # The verdict stands without them.
        return [Paragraph(f"The baseline's answers cannot be shown. {error}")]
    # The best of the old repeats stands beside the weakest of the new.
    old = {i: [max(results, key=lambda result: getattr(result, "score", 0))] for i, results in found.items()}
    columns = [Column("old", kept.header, old), Column("new", header, new)]
    sides = (side_by_side(case_id, columns) for case_id in new)
    cases = tuple(replace(case, cells=tuple(map(_whole_if_short, case.cells))) for case in sides)
    title = "Old and new answers"
    return [Paragraph(title), CaseGroup("broken", title, len(cases), cases)]


def _whole_if_short(cell: AnswerCell) -> AnswerCell:
    """In a long answer, only a diff shows where it changed."""
    is_short = len(f"{cell.answer} {cell.tool_calls or ''}") <= _READS_WHOLE
    is_last_turn = all(edit.turn is None for edit in cell.edits)
    return replace(cell, text_diff=(), edits=(), edits_left_out=0) if is_short and is_last_turn else cell
