"""What `goldgate calibrate` prints."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from goldgate.analysis.calibration import MIN_PAIRS
from goldgate.phrasing import counted, one_line, percent, quote
from goldgate.records.calibration import Agreement, Calibration, Confusion, Proportion
from goldgate.reports.json_report import rounded
from goldgate.reports.table import columns

REPORT_SCHEMA = "goldgate.calibration-report/v1"
_SHOWN_DISAGREEMENTS = 10
_WIDEST_MATRIX = 10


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


def all_calibrated(judges: Sequence[JudgeReport]) -> bool:
    return all(judge.agreement.status == "calibrated" for judge in judges)


def calibration_json(judges: Sequence[JudgeReport], min_kappa: float) -> Any:
    """The top level describes the weakest judge, so that one judge's report needs no unpacking."""

    def fields(judge: JudgeReport) -> dict[str, Any]:
        figures = msgspec.to_builtins(judge.agreement)
        figures.pop("schema", None)
        found = msgspec.to_builtins(judge.disagreements)
        return {"name": judge.name, **figures, "disagreements": found, "file": judge.file}

    weakest = min(judges, key=lambda judge: (judge.agreement.kappa is not None, judge.agreement.kappa))
    head = {"schema": REPORT_SCHEMA, "min_kappa": min_kappa}
    return rounded(head | fields(weakest) | {"judges": [*map(fields, judges)]})


def calibration_text(judges: Sequence[JudgeReport]) -> str:
    return "\n\n".join("\n".join(_lines(judge)) for judge in judges)


def _lines(judge: JudgeReport) -> Iterator[str]:
    agreement = judge.agreement
    yield f"{agreement.status.upper()}  {one_line(judge.name)}: {agreement.reason}."
    yield from columns(_figures(agreement), "  ")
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
        yield f"\n  Wrote {judge.file}. Commit it; it applies from the next run."


def _figures(agreement: Agreement) -> Iterator[tuple[str, str]]:
    if isinstance(agreement, Calibration) and agreement.rubric:
        yield "rubric", quote(agreement.rubric)
    if agreement.kappa is None or agreement.interval is None:
        yield "kappa", _no_kappa(agreement.pairs)
    else:
        low, high = agreement.interval
        yield "kappa", f"{agreement.kappa:.4f}, {agreement.band} (95% interval {low:.2f} to {high:.2f})"
    if agreement.agreed:
        yield "agreed", _rate(agreement.agreed)
    if agreement.false_pass:
        yield "false passes", _rate(agreement.false_pass)
    yield "left out", f"{agreement.no_verdict:,} with no verdict, {agreement.unlabelled:,} with no label"
    for pair in agreement.labellers if isinstance(agreement, Calibration) else ():
        kappa = _no_kappa(pair.pairs) if pair.kappa is None else f"{pair.kappa:.4f}"
        yield (
            "labellers",
            f"{pair.first} and {pair.second} agree on {pair.agreed} of {pair.pairs}, kappa {kappa}",
        )


def _no_kappa(pairs: int) -> str:
    return f"unavailable ({f'under {MIN_PAIRS} pairs' if pairs < MIN_PAIRS else 'undefined'})"


def _rate(rate: Proportion) -> str:
    low, high = map(percent, rate.interval)
    return f"{rate.count:,} of {rate.of:,}, {percent(rate.rate)} (95% interval {low} to {high})"


def _matrix(confusion: Confusion) -> list[list[str]]:
    if len(confusion) > _WIDEST_MATRIX:
        cells = [
            [human, judge, f"{n:,}"] for human, row in confusion.items() for judge, n in row.items() if n
        ]
        return [["people", "judge", "pairs"], *cells]
    rows = [[f"people: {human}", *(f"{n:,}" for n in row.values())] for human, row in confusion.items()]
    return [["", *(f"judge: {judge}" for judge in confusion)], *rows]
