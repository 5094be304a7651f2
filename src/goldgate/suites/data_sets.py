"""Reads a data set as it is kept: its own column names, no ids, and checks for all its rows."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import msgspec

from goldgate.checks.building import CaseError, build_check, settings_of
from goldgate.errors import did_you_mean
from goldgate.json_paths import MISSING, lookup, parse_path
from goldgate.phrasing import listed, quote
from goldgate.reading.strict_json import RefusedValueError
from goldgate.reading.tables import JSON_COLUMN, column_name
from goldgate.reading.untyped import CellText, as_typed, python_structure_in, settled, structure_in
from goldgate.records.cases import SuiteLayout
from goldgate.records.hashes import content_hash
from goldgate.records.responses import as_text
from goldgate.suites.cases import ROW_KEYS
from goldgate.user_code import name_of_function

Row = dict[str, Any]

_GROUPS = ("vars", "metadata")
_ASKED = ("input", "prompt", "turns", "vars")
_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]+?)\s*\}\}")
# The names that ragas, DeepEval, LangSmith, Langfuse and public data sets use, likeliest first.
_USUAL_NAMES = {
    "input": (
        "input",
        "userinput",
        "question",
        "query",
        "prompt",
        "instruction",
        "problem",
        "inputs",
        "text",
    ),
    "expected": (
        *("expected", "expectedoutput", "expectedanswer", "reference", "groundtruth", "referenceanswer"),
        *(
            "correctanswer",
            "bestanswer",
            "ideal",
            "target",
            "answer",
            "answers",
            "outputs",
            "label",
            "output",
        ),
    ),
}


class ColumnMapping:
    """Columns that it does not name, and that are not a case's own, become metadata."""

    def __init__(self, columns: Mapping[str, str], table_columns: Sequence[str]) -> None:
        """Raises CaseError."""
        self._columns, self._is_table = columns, bool(table_columns)
        self._unseen = set(columns.values())
        self._known = dict.fromkeys(_keys(table_columns))
        for field, path in columns.items():
            if field not in ROW_KEYS and field.partition(".")[0] not in _GROUPS:
                hint = did_you_mean(field, ROW_KEYS) or " Write FIELD=COLUMN, as in input=question."
                raise CaseError(f"columns: a case has no field {quote(field)}.{hint}")
            try:
                parse_path(path)
            except ValueError as error:
                raise CaseError(f"columns: {error}.") from error

    def apply(self, rows: Iterable[Row]) -> list[Row]:
        """Raises CaseError for a column that none of them has."""
        mapped = list(map(self._mapped, rows))
        if faults := list(self._faults()):
            raise CaseError(*faults)
        return mapped

    def _mapped(self, row: Row) -> Row:
        self._known.update(dict.fromkeys(row))
        rest, mapped = dict(row), {}
        for field, path in self._columns.items():
            column, value = _cell(row, path, self._is_table)
            if column == path or column == column_name(path):
                rest.pop(column, None)
            if value is not MISSING and value is not None:
                self._unseen.discard(path)
                mapped[field] = value
        replaced = {*self._columns, *(_ASKED[:3] if self._columns.keys() & set(_ASKED[:3]) else ())}
        own = _own_keys(rest | mapped) - replaced
        case: Row = {}
        for key, value in rest.items():
            group, _, name = key.partition(".")
            if key == "metadata" and isinstance(inner := _nested(value), dict):
                case.setdefault("metadata", {}).update(inner)
            elif self._is_table and name and group in _GROUPS:
                case.setdefault(group, {})[name] = value
            elif key in own and key != "metadata":
                case[key] = value
            elif value is not None:
                case.setdefault("metadata", {})[key] = _structure(value)
        for field, value in mapped.items():
            group, _, name = field.partition(".")
            if not name:
                case[field] = value
            elif isinstance(held := _nested(case.get(group) or {}), dict):  # Else the case is refused for it.
                case[group] = held | {name: value}
        return case

    def _faults(self) -> Iterator[str]:
        for field, path in self._columns.items():
            if path in self._unseen and not (self._is_table and column_name(path) in self._known):
                hint = did_you_mean(path, self._known) or f" The columns are: {listed(self._known, 20)}."
                yield f"columns: no row has {quote(path)}, which is to be the {field}.{hint}"


class SharedChecks:
    """Checks for every case. One that cannot do without `expected` takes each case's own."""

    def __init__(self, layout: SuiteLayout, allowed_kinds: Collection[str] | None) -> None:
        self._mapped = {
            column_name(path): field for field, path in layout.columns.items() if path not in ROW_KEYS
        }
        self._specs = []
        for spec in layout.checks:
            if not isinstance(spec, dict):
                raise CaseError('each of a suite\'s "checks" is an object, such as {"kind": "contains"}.')
            fixed = {key: value for key, value in spec.items() if not _PLACEHOLDER.search(_plain(value))}
            try:
                build_check(settled(fixed), allowed_kinds)
            except CaseError as error:
                # What a check with placeholders lacks may be one of those, such as a judge's rubric.
                if fixed == spec or '"expected" is missing' in " ".join(error.messages):
                    spec = {"expected": "{{expected}}"} | spec
            self._specs.append(spec)

    def take(self, row: Row) -> list[Row]:
        """The checks for one case. Its `expected`, if they used it, is no longer a check of its own."""
        used = set[str]()

        def cell(name: str, spec: Row) -> Any:
            used.add(field := self._mapped.get(column_name(name), name))
            return _value_named(row, field, spec)

        checks = [_filled(spec, partial(cell, spec=spec)) for spec in self._specs]
        if "expected" in used and row.get("kind") is None:
            row.pop("expected", None)
        return checks


def give_ids(rows: Sequence[Row]) -> None:
    """Names each row after its input, so that the name survives reordering."""
    asked = [[settled(row.get(key)) for key in _ASKED] for row in rows]
    names = [_name_of(one) for one in asked]
    shared, taken = Counter(names), Counter[str]()
    for row, name in zip(rows, names, strict=True):
        if shared[name] > 1:
            name += f"-{content_hash(_plain(row))[:4]}"
        taken[name] += 1
        row["id"] = name if taken[name] == 1 else f"{name}-{taken[name]}"


def proposed_mapping(row: Row, table_columns: Sequence[str], has_checks: bool) -> str | None:
    """For a first row that is plainly another tool's, rather than a case with a slip in it."""
    row = dict.fromkeys(_keys(table_columns)) | row
    own = _own_keys(row)
    foreign = [key for key in row if key not in own and key.partition(".")[0] not in _GROUPS]
    guesses = {field: path for field in _USUAL_NAMES if (path := _guess(row, field))}
    is_checked = row.keys() & {"expected", "kind", "checks"} or (has_checks and "expected" not in guesses)
    is_whole = own & row.keys() & set(_ASKED) and is_checked
    is_slip = len(foreign) == 1 and did_you_mean(foreign[0], ROW_KEYS) and foreign[0] not in guesses.values()
    if not foreign or is_slip or (is_whole and len(foreign) < 3):
        return None
    columns = {"input": "COLUMN"} | guesses
    flags = shlex.join(word for pair in columns.items() for word in ("--column", "=".join(pair)))
    table = ", ".join(f"{field} = {quote(path)}" for field, path in columns.items())
    checks = "" if "expected" in columns or has_checks else """ --check '{"kind": "..."}'"""
    return (
        f"has columns of its own ({listed(foreign, 8)}). Say which is which, and the rest become metadata:\n"
        f"  {flags}{checks}\nor under its [[suites]] in goldgate.toml:\n  columns = {{ {table} }}"
    )


def _keys(table_columns: Sequence[str]) -> list[str]:
    return [column.removesuffix(JSON_COLUMN) for column in table_columns if column]


def _guess(row: Row, field: str) -> str | None:
    """By name, also where it is nested or has a prefix, as in LangSmith's input_question."""
    by_name = {re.sub("[^a-z]", "", key.lower()): key for key in row if row[key] not in (None, "")}
    for name in _USUAL_NAMES[field]:
        prefixed = (f"{prefix}{name}" for prefix in ("", "input", "inputs", "output", "outputs"))
        if key := next((by_name[one] for one in prefixed if one in by_name), None):
            value = _nested(row[key])
            if isinstance(value, dict) and (
                inner := _guess(value, field) or (len(value) == 1 and min(value))
            ):
                return f"{key}.{inner}" + ("[0]" if isinstance(value.get(inner), list) else "")
            if isinstance(value, dict) and field == "expected" and isinstance(value.get("text"), list):
                return f"{key}.text[0]"
            return key
    return None


def _own_keys(row: Row) -> set[str]:
    """With the settings of the row's own check, since a `tolerance` taken for metadata would be lost."""
    kind = settled(row.get("kind"))
    settings = settings_of(kind.lower() if isinstance(kind, str) else "equals")
    return {*ROW_KEYS, *settings, "draft"}


def _cell(row: Row, path: str, is_table: bool) -> tuple[str, Any]:
    """The column that `path` starts in, and the value there."""
    for name in (path, column_name(path)) if is_table else (path,):
        if name in row:
            return name, row[name]
    first = (parse_path(path) or ("",))[0]
    column = column_name(first) if is_table else first
    return column, lookup({first: _nested(row.get(column, MISSING))}, path)


def _structure(value: Any) -> Any:
    try:
        return (structure_in(value) or value) if isinstance(value, CellText) else value
    except RefusedValueError:
        return value


def _nested(value: Any) -> Any:
    """A cell that is looked into may also be as pandas saves a dict or a list."""
    value = _structure(value)
    return (python_structure_in(value) or value) if isinstance(value, CellText) else value


def _filled(value: Any, cell: Callable[[str], Any]) -> Any:
    """At any depth, since a placeholder left standing is a text that `excludes` would never find."""
    if isinstance(value, dict):
        return {key: _filled(item, cell) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_filled(item, cell) for item in value]
    if not isinstance(value, str) or not _PLACEHOLDER.search(value):
        return value
    if whole := _PLACEHOLDER.fullmatch(value):
        return cell(whole[1])
    return _PLACEHOLDER.sub(lambda found: as_text(as_typed(cell(found[1]))), value)


def _value_named(row: Row, name: str, spec: Row) -> Any:
    groups = (row, *(row[group] for group in _GROUPS if isinstance(row.get(group), dict)))
    for values in (*groups, {key.partition(".")[2]: value for key, value in row.items()}):
        if (value := _cell(values, name, True)[1]) is not MISSING and value is not None:
            return value
    raise CaseError(f"has no {quote(name)}, which the suite's {spec.get('kind', 'equals')} check needs.")


def _name_of(asked: list[Any]) -> str:
    text = as_text(next((one for one in asked if one is not None), ""))
    words = "-".join(re.findall(r"\w+", text[:200].lower())[:5])[:32].rstrip("-")
    return f"{words}-{content_hash(_plain(asked))[:8]}".lstrip("-")


def _plain(value: Any) -> str:
    return msgspec.json.encode(settled(value), order="deterministic", enc_hook=name_of_function).decode()
