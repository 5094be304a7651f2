"""Reads people's and a judge's verdicts out of any table."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from goldgate.errors import InputError, did_you_mean
from goldgate.phrasing import listed, quote
from goldgate.reading.rows import SourceRow, name_of, read_rows
from goldgate.records.responses import as_text

PASS_OR_FAIL = {
    **dict.fromkeys(("pass", "passed", "yes", "y", "true", "1"), "pass"),
    **dict.fromkeys(("fail", "failed", "no", "n", "false", "0"), "fail"),
}
_BLANKS = ("", "null", "nan", "na", "n/a", "#n/a")
_MAX_CLASSES = 500


class VerdictRow(NamedTuple):
    line: int
    id: str | None
    group: str | None
    human: str | None
    judge: str | None


class VerdictTable(NamedTuple):
    rows: list[VerdictRow]
    passing: str | None
    """The class that lets an answer through, where that is known."""


def read_verdict_table(
    source: str,
    human: str,
    judge: str,
    *,
    where: Sequence[tuple[str, str]] = (),
    by: str | None = None,
    passing: str | None = None,
) -> VerdictTable:
    """Verdicts match whatever their case. Yes, true, 1 and pass are one class, if no third one occurs."""
    name, rows = name_of(source), list(read_rows(source))
    if not rows:
        return VerdictTable([], None)
    known = {column: None for row in rows for column in row.values}
    human, judge = _column(human, known, name), _column(judge, known, name)
    if human == judge:
        raise InputError("--human and --judge name the same column, which always agrees with itself.")
    by = by and _column(by, known, name)
    for column, value in where:
        column = _column(column, known, name)
        rows = [row for row in rows if class_of(row.values.get(column)) == class_of(value)]
    verdicts = [_verdict_row(row, human, judge, by) for row in rows]
    classes = {label for row in verdicts for label in (row.human, row.judge) if label is not None}
    if len(classes) > _MAX_CLASSES:
        raise InputError(
            f"{name}: {quote(human)} and {quote(judge)} hold {len(classes):,} different values. "
            "Kappa needs classes, such as pass and fail, not scores or free text."
        )
    passing = class_of(passing)
    if classes <= PASS_OR_FAIL.keys() and (passing is None or passing in PASS_OR_FAIL):
        return VerdictTable([*map(_as_pass_or_fail, verdicts)], PASS_OR_FAIL[passing or "pass"])
    if passing is not None and passing not in classes:
        raise InputError(f"{name}: no verdict is {quote(passing)}. They are: {listed(sorted(classes))}.")
    return VerdictTable(verdicts, passing or ("pass" if "pass" in classes else None))


def class_of(value: Any) -> str | None:
    """None for an empty cell. Capitals, a full stop, bold marks and the ".0" of a number make no class."""
    text = " ".join(normalize("NFKC", as_text(value)).split()).casefold()
    text = text.removesuffix(".").removeprefix("**").removesuffix("**")
    return None if text in _BLANKS else re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", text)


def _verdict_row(row: SourceRow, human: str, judge: str, by: str | None) -> VerdictRow:
    values = row.values
    group = None if by is None else as_text(values.get(by)).strip()
    row_id = as_text(values.get("id")) or None
    return VerdictRow(row.line, row_id, group, class_of(values.get(human)), class_of(values.get(judge)))


def _as_pass_or_fail(row: VerdictRow) -> VerdictRow:
    return row._replace(human=PASS_OR_FAIL.get(row.human or ""), judge=PASS_OR_FAIL.get(row.judge or ""))


def _column(wanted: str, known: Collection[str], name: str) -> str:
    """Tables rename "Human Label" to human_label, so case and punctuation may differ."""
    if wanted in known:
        return wanted
    alike = [column for column in known if _letters(column) == _letters(wanted)]
    if len(alike) == 1:
        return alike[0]
    hint = did_you_mean(wanted, known) or f" The columns with values are: {listed(known, 20)}."
    raise InputError(f"{name}: no row has a value in the column {quote(wanted)}.{hint}")


def _letters(column: str) -> str:
    return re.sub(r"[\W_]", "", column.casefold())
