"""Loads suites. Every problem is reported at once, with its file and line, before anything runs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import msgspec

from goldgate.errors import LoadError, Problem, did_you_mean
from goldgate.phrasing import quote
from goldgate.reading.entries import Contents, Entry, Heading, Problems, row_or_problem
from goldgate.reading.rows import FORMATS, contents_of, open_contents
from goldgate.records.cases import SuiteMeta
from goldgate.suites.cases import CaseBuilder
from goldgate.suites.checks import CaseError
from goldgate.suites.suite import Suite
from goldgate.suites.usual_lines import usual_cases
from goldgate.validation import field_faults, unknown_key

BUILTIN = "builtin:"

_BUILTIN_FOLDER = Path(__file__).with_name("builtin")


def load_suite(source: str | Path) -> Suite:
    """A file, or `builtin:NAME`. Raises LoadError."""
    source = str(source)
    path = _builtin_path(source) if source.startswith(BUILTIN) else Path(source)
    loading = _Loading(Suite(path.stem, source), CaseBuilder(path.parent))
    with open_contents(path, "cases", shortcut=loading.take_if_usual) as contents:
        return loading.finish(contents)


def load_suites(sources: Iterable[str | Path]) -> list[Suite]:
    """A folder stands for the suite files directly in it, and a file named twice is loaded once."""
    suites: dict[str, Suite] = {}
    problems: list[Problem] = []
    for source in _files_of(sources, problems):
        try:
            suite = load_suite(source)
        except LoadError as error:
            problems += error.problems
            continue
        if (first := suites.setdefault(suite.name, suite)) is not suite:
            message = f"is named {quote(suite.name)}, and so is {first.source}. Rename one of the files."
            problems.append(Problem(source, None, message))
    if problems:
        raise LoadError(problems)
    return list(suites.values())


def suite_from_rows(name: str, rows: Iterable[Mapping[str, Any]]) -> Suite:
    """Cases given in Python, where a function may stand as a check. A problem's line is the row's number."""
    contents = Contents(_python_entries(name, rows))
    return _Loading(Suite(name, None, may_spool=False), CaseBuilder(Path.cwd())).finish(contents)


def suite_from_text(name: str, text: str, *, allowed_kinds: Collection[str]) -> Suite:
    """Pasted text in any text format. Reads no file, and builds no check of another kind."""
    contents = contents_of(BytesIO(text.encode(errors="replace")), name, "cases")
    builder = CaseBuilder(None, allowed_kinds)
    return _Loading(Suite(name, None, may_spool=False), builder).finish(contents)


def builtin_names() -> list[str]:
    return sorted(path.stem for path in _suite_files(_BUILTIN_FOLDER))


class _Loading:
    """Fills one suite, and collects its problems."""

    def __init__(self, suite: Suite, builder: CaseBuilder) -> None:
        self._suite = suite
        self._builder = builder
        self._problems = Problems(suite.source or suite.name)
        self._first_lines: dict[str, int] = {}

    def take_if_usual(self, first_number: int, lines: list[bytes]) -> bool:
        cases = usual_cases(lines)
        if cases is None:
            return False
        numbers = {case.id: number for number, case in enumerate(cases, first_number)}
        if len(numbers) < len(cases) or not numbers.keys().isdisjoint(self._first_lines.keys()):
            return False
        self._first_lines |= numbers
        self._suite.extend(cases)
        return True

    def finish(self, contents: Contents) -> Suite:
        self._suite.encoding = contents.encoding
        typed: Callable[[dict[str, Any]], dict[str, Any]] = dict
        if contents.has_untyped:
            from goldgate.suites.untyped_cases import UntypedCases

            typed = UntypedCases(contents, self._builder.allowed_kinds).typed
        for entry in contents.entries:
            if isinstance(entry, Problem):
                self._problems.add(entry.line, entry.message)
                continue
            try:
                if isinstance(entry, Heading):
                    self._suite.meta = _meta(entry.values)
                else:
                    self._suite.extend([self._builder.build(typed(entry.values))])
            except CaseError as error:
                for message in error.messages:
                    self._problems.add(entry.line, message)
            if isinstance(case_id := entry.values.get("id"), str | int | float):
                self._note_id(entry.line, str(case_id))
        self._problems.raise_if_any()
        return self._suite

    def _note_id(self, line: int, case_id: str) -> None:
        if case_id in self._first_lines:
            first = self._first_lines[case_id]
            self._problems.add(line, f"duplicate id {quote(case_id)}: line {first} has it too. Rename one.")
        else:
            self._first_lines[case_id] = line


def _meta(values: dict[str, Any]) -> SuiteMeta:
    from goldgate.reading.untyped import FieldReader

    types = {field.name: field.type for field in msgspec.structs.fields(SuiteMeta)}
    faults = [unknown_key(key, [*types, "cases"]) for key in values if key not in (*types, "$schema")]
    fields = FieldReader(".").read_all({key: values[key] for key in types if key in values}, types, faults)
    if type(fields.get("version")) in (int, float):
        fields["version"] = str(fields["version"])
    if faults := faults or field_faults(fields, SuiteMeta):
        raise CaseError(*faults)
    return msgspec.convert(fields, SuiteMeta)


def _python_entries(name: str, rows: Iterable[Mapping[str, Any]]) -> Iterator[Entry]:
    for number, row in enumerate(rows, 1):
        try:
            entry = row_or_problem(name, number, _json_copy(row))
        except ValueError as error:
            entry = Problem(name, number, str(error))
        yield entry


def _json_copy(row: Any) -> Any:
    """A copy that later changes to `row` cannot reach. Functions are kept as they are."""
    from goldgate.reading.strict_json import TOO_DEEP, check_value

    def copy(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): copy(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [copy(item) for item in value]
        if isinstance(value, Path):
            return str(value)
        return value if callable(value) else msgspec.to_builtins(value, str_keys=True, order="deterministic")

    try:
        copied = copy(row)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except TypeError as error:
        raise ValueError(f"holds something that is not a JSON value: {error}.") from error
    check_value(copied)
    return copied


def _files_of(sources: Iterable[str | Path], problems: list[Problem]) -> Iterable[str]:
    files: dict[Path, str] = {}
    for source in sources:
        found = _suite_files(Path(source)) if Path(source).is_dir() else [source]
        if not found:
            problems.append(Problem(str(source), None, f"holds no suite file ({', '.join(FORMATS)})."))
        for file in found:
            files.setdefault(Path(file).absolute(), str(file))
    return files.values()


def _suite_files(folder: Path) -> list[Path]:
    # Excel keeps a lock file named ~$NAME beside an open workbook.
    files = (path for path in folder.glob("*") if not path.name.startswith((".", "~$")))
    return sorted(path for path in files if path.suffix.lower() in FORMATS and not path.is_dir())


def _builtin_path(source: str) -> Path:
    name = source.removeprefix(BUILTIN)
    for path in _suite_files(_BUILTIN_FOLDER):
        if path.stem == name:
            return path
    hint = did_you_mean(name, builtin_names()) or f" They are: {', '.join(builtin_names())}."
    raise LoadError([Problem(source, None, f"no bundled suite has this name.{hint}")])
