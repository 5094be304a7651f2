"""Makes a golden suite from what a target answers today."""

from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from goldgate.checks.building import CaseError
from goldgate.config import Config
from goldgate.decoding import decode
from goldgate.errors import InputError, LoadError, Problem
from goldgate.reading.rows import name_of, read_rows
from goldgate.records.results import Errored, Result
from goldgate.redaction import redact_json
from goldgate.runner.execution import evaluate
from goldgate.suites.cases import CASE_KEYS
from goldgate.suites.data_sets import ColumnMapping
from goldgate.suites.loader import suite_from_rows
from goldgate.targets.answers import to_json
from goldgate.targets.base import Target

Row = dict[str, Any]

_KEPT_KEYS = CASE_KEYS - {"checks", "threshold", "references"}


class RecordedCases(NamedTuple):
    cases: list[Row]
    left_out: dict[str, str]
    """Why, by case id."""


def read_inputs(source: str, data: bytes, columns: dict[str, str] | None = None) -> list[Row]:
    """Lines of text, JSON values, or rows of a table. An object with `input` may also give an id and tags."""
    suffix = Path(source).suffix.lower()
    if suffix in (".csv", ".tsv", ".xlsx", ".yaml", ".yml", ".parquet"):
        values: list[Any] = [row.values for row in read_rows(source)]
    else:
        values = _values(decode(data, name_of(source)), name_of(source), suffix)
    if not values:
        raise InputError(f"{name_of(source)}: holds no inputs. Write one a line.")
    is_table = suffix in (".csv", ".tsv", ".xlsx")
    if columns or (is_table and any(map(_has_input, values))):
        rows = list(map(_as_case, _mapped(values, columns or {}, name_of(source), is_table)))
    else:
        rows = [_as_case(value) if _has_input(value) else {"input": value} for value in values]
    width = len(str(len(rows)))
    return [{"id": f"case-{number:0{width}}"} | row for number, row in enumerate(rows, 1)]


def record(
    name: str, inputs: list[Row], target: Target, config: Config, as_drafts: bool = False
) -> RecordedCases:
    """An answer is golden only if it is one, and the same on every repeat. A draft's is the wrong one."""
    suite = suite_from_rows(name, [row | {"kind": "equals", "expected": ""} for row in inputs])
    results = evaluate(suite, target, config)
    recording = RecordedCases([], {})
    for row, (case_id, group) in zip(inputs, groupby(results, key=lambda result: result.id), strict=True):
        repeats = list(group)
        if fault := _fault(repeats[:1] if as_drafts else repeats):
            recording.left_out[case_id] = fault
        elif response := repeats[0].response:
            wrong = {"draft": True, "references": {"fail": {"answer": response.answer}}}
            recording.cases.append(row | (wrong if as_drafts else {"expected": response.answer}))
    return recording


def _fault(repeats: list[Result]) -> str | None:
    for result in repeats:
        if isinstance(result, Errored):
            return f"{result.error.category}: {result.error.message}"
        if result.response is None or result.response.answer is None or not result.response.text.strip():
            return "the answer is empty"
        if redact_json(result.response.answer) != result.response.answer:
            return "the answer holds a secret from the environment"
    return "the answer differs between repeats" if len({r.response_hash for r in repeats}) > 1 else None


def _values(text: str, name: str, suffix: str) -> list[Any]:
    lines = [
        (number, line.removesuffix("\r")) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    ]
    if suffix == ".json":
        document = _parsed(text, name, None)
        return document if isinstance(document, list) else [document]
    if suffix in (".jsonl", ".ndjson") or (suffix != ".txt" and text.lstrip().startswith("{")):
        return [_parsed(line, name, number) for number, line in lines]
    return [line for _, line in lines]


def _parsed(text: str, name: str, line: int | None) -> Any:
    try:
        return to_json(msgspec.json.decode(text))
    except (ValueError, RecursionError) as error:
        raise LoadError(
            [Problem(name, line, f"{error}. For plain lines of text, use a .txt file.")]
        ) from error


def _mapped(values: list[Any], columns: dict[str, str], name: str, is_table: bool) -> list[Row]:
    rows = [value if isinstance(value, dict) else {"input": value} for value in values]
    try:
        mapping = ColumnMapping(columns, list({key: None for row in rows for key in row}) if is_table else ())
        return mapping.apply(rows)
    except CaseError as error:
        raise LoadError([Problem(name, None, message) for message in error.messages]) from None


def _has_input(value: Any) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(("input", "prompt", "turns"))


def _as_case(row: Row) -> Row:
    """What is no key of a case, or would be a check, is kept as metadata."""
    case = {key: item for key, item in row.items() if key in _KEPT_KEYS}
    if others := {key: item for key, item in row.items() if key not in _KEPT_KEYS}:
        own = case.get("metadata", {})
        case["metadata"] = (own if isinstance(own, dict) else {"metadata": own}) | others
    return case
