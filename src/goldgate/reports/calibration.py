"""What `goldgate calibrate` prints."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
from msgspec import Struct

from goldgate.analysis.calibration import LabellingProgress
from goldgate.analysis.judged_rates import JudgedRate
from goldgate.analysis.profiles import interval_text
from goldgate.judge.rubrics import STOCK_PREFIX, stock_rubric
from goldgate.phrasing import counted, one_line, percent, quote
from goldgate.records.calibration import (
    MIN_PAIRS,
    Agreement,
    Calibration,
    Confusion,
    CorrectedRate,
    Proportion,
)
from goldgate.reports.json_report import rounded
from goldgate.reports.table import columns

REPORT_SCHEMA = "goldgate.calibration-report/v1"
_SHOWN_DISAGREEMENTS = 10
_WIDEST_MATRIX = 10
_FEWEST_SUMMED_UP = 3
_SHOWN_RUBRICS = 10
_FEWEST_PAIRS_SHOWN = 5


class Disagreement(Struct, frozen=True, omit_defaults=True):
    id: str
    human: str
    judge: str
    answer: str | None = None
    reason: str | None = None


class JudgeReport(Struct, frozen=True):
    """One judge's part of the report."""

    name: str
    agreement: Agreement
    disagreements: Sequence[Disagreement]
    file: str | None = None
    """Where its calibration was written."""
    corrected: CorrectedRate | None = None
    lapse: str | None = None
    uncovered_rubrics: int = 0
    """Those of its family that the labels do not speak for."""


def judge_name(model: str, rubric_hash: str, family: str | None) -> str:
    return f"{model} on the family {quote(family)}" if family else f"{model} on {rubric_name(rubric_hash)}"


def rubric_name(rubric_hash: str) -> str:
    return _stock_names().get(rubric_hash, f"rubric {rubric_hash}")


@cache
def _stock_names() -> dict[str, str]:
    """By hash. The newest version of each goes by its bare name, as in a suite."""
    stock = files("goldgate.judge").joinpath("stock").iterdir()
    versions = [STOCK_PREFIX + file.name.removesuffix(".txt") for file in stock]
    names = versions + [name.partition("@")[0] for name in versions]
    return {stock_rubric(name).hash: name for name in names}


def corrected_text(corrected: CorrectedRate) -> str:
    return percent(corrected.rate) + interval_text(corrected.interval)


def proportion_text(rate: Proportion) -> str:
    return f"{rate.count:,} of {rate.of:,}, {percent(rate.rate)}{interval_text(rate.interval)}"


def pass_rate_text(rate: JudgedRate) -> str:
    text = f"passed {rate.passed:,} of {rate.judged:,}, {percent(rate.passed / rate.judged)}"
    if rate.corrected:
        return f"{text}; corrected for its errors, {corrected_text(rate.corrected)}"
    return f"{text}; corrected rate unavailable ({rate.why_uncorrected})" if rate.why_uncorrected else text


def judge_facts(rates: Sequence[JudgedRate]) -> Iterator[tuple[str, str]]:
    """For a run's report. Many rubrics with no calibration and few answers are summed up."""
    small = [
        one
        for one in rates
        if one.advisory_rubrics and not (one.family or one.lapse) and one.judged < MIN_PAIRS
    ]
    if len(small) < _FEWEST_SUMMED_UP:
        small = []
    for rate in (one for one in rates if one not in small):
        name = judge_name(rate.model, rate.rubric_hash, rate.family)
        yield "Judge", f"{name} {pass_rate_text(rate)}"
        if rate.advisory_rubrics:
            some = f" on {counted(rate.advisory_rubrics, 'rubric')}" * (
                rate.advisory_rubrics < len(rate.rubrics)
            )
            why = f"Lapsed{some}: {rate.lapse}" if rate.lapse else f"Uncalibrated{some}"
            yield "", f"{why}. Run `goldgate {'calibrate' if rate.lapse else 'labels review'}`."
    if small:
        yield "Judge", family_hint(len(small))


def progress_text(progress: LabellingProgress) -> str:
    if progress.to_go:
        return f"{counted(progress.to_go, 'label')} to go"
    return "enough labels to measure" if progress.measurable else "too few answers to measure"


def family_hint(too_small: int) -> str:
    return (
        f"{counted(too_small, 'rubric has', 'rubrics have')} fewer than {MIN_PAIRS} answers, too few for a "
        'kappa. To calibrate rubrics together, add family = "NAME" to their [judges.NAME] table, or "family" '
        "to their checks, and run again."
    )


def all_calibrated(judges: Sequence[JudgeReport]) -> bool:
    return all(_is_calibrated(judge) for judge in judges)


def _is_calibrated(judge: JudgeReport) -> bool:
    return judge.agreement.status == "calibrated" and not (judge.uncovered_rubrics or judge.lapse)


def calibration_json(judges: Sequence[JudgeReport], min_kappa: float) -> Any:
    """The top level describes the weakest judge, so that one judge's report needs no unpacking."""

    def fields(judge: JudgeReport) -> dict[str, Any]:
        figures = msgspec.to_builtins(judge.agreement)
        for stored_only in ("schema", "verdicts"):
            figures.pop(stored_only, None)
        own = msgspec.to_builtins(judge)
        return {"name": judge.name, **figures} | {name: own[name] for name in own if name != "agreement"}

    weakest = min(judges, key=lambda judge: (judge.agreement.kappa is not None, judge.agreement.kappa))
    head = {"schema": REPORT_SCHEMA, "min_kappa": min_kappa}
    return rounded(head | fields(weakest) | {"judges": [*map(fields, judges)]})


def calibration_text(judges: Sequence[JudgeReport]) -> str:
    """Rubrics with too few answers would each say the same, so more than a few are summed up."""
    small = [judge for judge in judges if _is_too_small(judge.agreement) and not judge.lapse]
    if len(small) < _FEWEST_SUMMED_UP:
        small = []
    parts = ["\n".join(_lines(judge)) for judge in judges if judge not in small]
    return "\n\n".join([*parts, *([f"UNCALIBRATED  {family_hint(len(small))}"] if small else [])])


def _is_too_small(found: Agreement) -> bool:
    return isinstance(found, Calibration) and not found.family and found.pairs + found.unlabelled < MIN_PAIRS


def _lines(judge: JudgeReport) -> Iterator[str]:
    agreement = judge.agreement
    is_partial = agreement.status == "calibrated" and not _is_calibrated(judge)
    yield f"{'PARTLY ' * is_partial}{agreement.status.upper()}  {one_line(judge.name)}: {agreement.reason}."
    yield from columns([*_standing(judge), *_figures(agreement), *_pass_rates(judge)], "  ")
    if isinstance(agreement, Calibration) and (rows := rubric_rows(agreement)):
        yield ""
        yield from columns([("agreed", "kappa", "rubric"), *rows[:_SHOWN_RUBRICS]], "  ")
        if len(rows) > _SHOWN_RUBRICS:
            yield f"  and {len(rows) - _SHOWN_RUBRICS:,} more; --format json lists them all"
    if agreement.confusion:
        yield ""
        yield from columns(_matrix(agreement.confusion), "  ")
    if judge.disagreements:
        yield f"\n  {counted(len(judge.disagreements), 'disagreement')}"
    for found in judge.disagreements[:_SHOWN_DISAGREEMENTS]:
        yield one_line(f"    {found.id}: people {found.human}, judge {found.judge}")
        if found.answer is not None:
            yield f"      answer: {quote(found.answer, 200)}"
        if found.reason is not None:
            yield f"      {one_line(found.reason)}"
    if (hidden := len(judge.disagreements) - _SHOWN_DISAGREEMENTS) > 0:
        yield f"    and {hidden:,} more; --format json lists them all"
    if judge.file:
        yield f"\n  Wrote {judge.file}. Commit it with labels.jsonl."


def rubric_rows(calibration: Calibration) -> list[tuple[str, str, str]]:
    """A family's rubrics that have a few labels, the least agreed first."""
    shown = [one for one in calibration.rubrics.values() if one.pairs >= _FEWEST_PAIRS_SHOWN]
    return [
        (
            f"{one.agreed:,} of {one.pairs:,}",
            _kappa_text(one.kappa, one.pairs),
            quote(one.rubric, 60),
        )
        for one in sorted(shown, key=lambda one: one.agreed / one.pairs)
    ]


def _standing(judge: JudgeReport) -> Iterator[tuple[str, str]]:
    if judge.lapse:
        yield "lapsed", one_line(judge.lapse)
    found = judge.agreement
    if isinstance(found, Calibration) and found.family and found.has_enough_labels:
        labelled = sum(one.pairs > 0 for one in found.rubrics.values())
        yield "covers", f"{counted(len(found.rubrics), 'rubric')}, {labelled:,} of them with labels"
        if judge.uncovered_rubrics:
            more = counted(judge.uncovered_rubrics, "rubric")
            yield "not covered", f"{more}, until labels reach more of them; see `goldgate labels review`"


def _pass_rates(judge: JudgeReport) -> Iterator[tuple[str, str]]:
    if judge.corrected and (pool := judge.agreement.judge_passed):
        yield "judge passed", f"{pool.count:,} of {pool.of:,}, {percent(pool.rate)}"
        yield "corrected", corrected_text(judge.corrected)


def _figures(agreement: Agreement) -> Iterator[tuple[str, str]]:
    if isinstance(agreement, Calibration) and agreement.rubric:
        yield "rubric", quote(agreement.rubric)
    if agreement.kappa is None or agreement.interval is None:
        yield "kappa", _kappa_text(None, agreement.pairs)
    else:
        low, high = agreement.interval
        yield "kappa", f"{agreement.kappa:.4f}, {agreement.band} (95% interval {low:.2f} to {high:.2f})"
    if agreement.agreed:
        yield "agreed", proportion_text(agreement.agreed)
    if agreement.false_pass:
        yield "false passes", proportion_text(agreement.false_pass)
    unlabelled, ties = (
        agreement.unlabelled - agreement.tied,
        f", {agreement.tied:,} tied" * bool(agreement.tied),
    )
    yield "left out", f"{agreement.no_verdict:,} with no verdict, {unlabelled:,} with no label{ties}"
    for pair in agreement.labellers if isinstance(agreement, Calibration) else ():
        kappa = _kappa_text(pair.kappa, pair.pairs)
        yield (
            "labellers",
            f"{pair.first} and {pair.second} agree on {pair.agreed} of {pair.pairs}, kappa {kappa}",
        )


def _kappa_text(kappa: float | None, pairs: int) -> str:
    if kappa is not None:
        return f"{kappa:.4f}"
    return f"unavailable ({f'under {MIN_PAIRS} pairs' if pairs < MIN_PAIRS else 'undefined'})"


def _matrix(confusion: Confusion) -> list[list[str]]:
    if len(confusion) > _WIDEST_MATRIX:
        cells = [
            [human, judge, f"{n:,}"] for human, row in confusion.items() for judge, n in row.items() if n
        ]
        return [["people", "judge", "pairs"], *cells]
    rows = [[f"people: {human}", *(f"{n:,}" for n in row.values())] for human, row in confusion.items()]
    return [["", *(f"judge: {judge}" for judge in confusion)], *rows]
