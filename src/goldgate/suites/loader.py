"""Loads suites. Every problem is reported at once, with its file and line, before anything runs."""

from collections.abc import Collection, Iterable, Iterator
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from goldgate.checks.building import CaseError
from goldgate.config import BUILTIN, Config
from goldgate.errors import LoadError, Problem, did_you_mean
from goldgate.phrasing import quote
from goldgate.reading.entries import Contents, Entry, Heading, Problems, SourceRow
from goldgate.reading.records import python_entries
from goldgate.reading.rows import FORMATS, contents_of, open_contents
from goldgate.records.cases import Case, SuiteLayout, SuiteMeta
from goldgate.suites.cases import ROW_KEYS, CaseBuilder
from goldgate.suites.suite import Suite
from goldgate.validation import field_faults, unknown_key

_BUILTIN_FOLDER = Path(__file__).with_name("builtin")
_BATCH = 64


def load_suite(source: str | Path, config: Config | None = None) -> Suite:
    """A file, or `builtin:NAME`, with the columns and checks that `config` gives it. Raises LoadError."""
    source = str(source)
    path = _builtin_path(source) if source.startswith(BUILTIN) else Path(source)
    layout = config.layout(path.stem) if config else None
    if layout and source.startswith(BUILTIN):
        layout = SuiteLayout(checks=layout.checks) if layout.checks else None
    loading = _Loading(Suite(path.stem, source), CaseBuilder(path.parent), layout)
    with open_contents(path, "cases") as contents:
        return loading.finish(contents)


def load_suites(sources: Iterable[str | Path], config: Config | None = None) -> list[Suite]:
    """A folder stands for the suite files directly in it, and a file named twice is loaded once."""
    suites: dict[str, Suite] = {}
    problems: list[Problem] = []
    for source in _files_of(sources, problems):
        try:
            suite = load_suite(source, config)
        except LoadError as error:
            problems += error.problems
            continue
        if (first := suites.setdefault(suite.name, suite)) is not suite:
            message = f"is named {quote(suite.name)}, and so is {first.source}. Rename one of the files."
            problems.append(Problem(source, None, message))
    if problems:
        raise LoadError(problems)
    return list(suites.values())


def suite_from_rows(name: str, rows: Any, layout: SuiteLayout | None = None) -> Suite:
    """Dicts or a DataFrame, where a function may stand as a check. A problem's line is the row's number."""
    contents = Contents(python_entries(name, rows))
    return _Loading(Suite(name, None, may_spool=False), CaseBuilder(Path.cwd()), layout).finish(contents)


def suite_from_text(name: str, text: str, *, allowed_kinds: Collection[str]) -> Suite:
    """Pasted text in any text format. Reads no file, and builds no check of another kind."""
    contents = contents_of(BytesIO(text.encode(errors="replace")), name, "cases")
    builder = CaseBuilder(None, allowed_kinds)
    return _Loading(Suite(name, None, may_spool=False), builder).finish(contents)


def suite_with_lines(source: str, content: bytes, layout: SuiteLayout | None) -> tuple[Suite, dict[str, int]]:
    """What a file would hold with this content, and the line on which each row starts, by id."""
    suite = Suite(Path(source).stem, source, may_spool=False)
    loading = _Loading(suite, CaseBuilder(Path(source).parent), layout)
    return loading.finish(contents_of(BytesIO(content), source, "cases")), loading._first_lines


def builtin_names() -> list[str]:
    return sorted(path.stem for path in _suite_files(_BUILTIN_FOLDER))


class _Loading:
    """Fills one suite, and collects its problems."""

    def __init__(self, suite: Suite, builder: CaseBuilder, layout: SuiteLayout | None = None) -> None:
        self._suite, suite.layout = suite, layout
        self._builder = builder
        self._problems = Problems(suite.source or suite.name)
        self._first_lines: dict[str, int] = {}

    def finish(self, contents: Contents) -> Suite:
        self._suite.encoding = contents.encoding
        entries, layout = contents.entries, self._suite.layout or SuiteLayout()
        if contents.has_heading:  # It may stand below the cases that it speaks of.
            entries = iter(sorted(entries, key=lambda entry: not isinstance(entry, Heading)))
        first = next(entries, None)
        try:
            if isinstance(first, Heading):
                own = self._read_heading(first)
                layout = SuiteLayout(layout.columns or own.columns, own.checks + layout.checks)
                first = next(entries, None)
            if first is not None:
                self._read_rows(chain([first], entries), contents, layout)
        except CaseError as error:
            raise LoadError(
                [Problem(self._problems.file, None, message) for message in error.messages]
            ) from None
        self._problems.raise_if_any()
        return self._suite

    def _read_heading(self, heading: Heading) -> SuiteLayout:
        from goldgate.reading.untyped import settled

        values = dict(heading.values)
        columns, checks = settled(values.pop("columns", None) or {}), values.pop("checks", None) or ()
        try:
            if faults := field_faults({"columns": columns}, SuiteLayout):
                raise CaseError(*faults)
            self._suite.meta = _meta(values)
        except CaseError as error:
            for message in error.messages:
                self._problems.add(heading.line, message)
            return SuiteLayout()
        return SuiteLayout(columns, tuple(checks) if isinstance(checks, list | tuple) else (checks,))

    def _read_rows(self, entries: Iterator[Entry], contents: Contents, layout: SuiteLayout) -> None:
        cases = self._cases(self._rows(entries, contents, layout), contents, layout)
        while batch := list(islice(cases, _BATCH)):
            self._suite.extend(batch)

    def _cases(self, rows: Iterator[SourceRow], contents: Contents, layout: SuiteLayout) -> Iterator[Case]:
        """Drafts and problems are set aside."""
        shared = untyped = None
        if layout.checks:
            from goldgate.suites.data_sets import SharedChecks

            shared = SharedChecks(layout, self._builder.allowed_kinds)
        if contents.has_untyped:
            from goldgate.suites.untyped_cases import UntypedCases

            untyped = UntypedCases(contents, self._builder.allowed_kinds)
        for line, written in rows:
            values = dict(written)
            try:
                is_draft = "draft" in values and _is_draft(values.pop("draft"))
                checks = shared.take(values) if shared and not is_draft else []
                if untyped:
                    values, checks = untyped.typed(values), untyped.typed_checks(checks)
                case = self._builder.build(values, checks, is_draft)
            except CaseError as error:
                for message in error.messages:
                    self._problems.add(line, message)
            else:
                if is_draft:
                    self._suite.drafts.append(case)
                else:
                    yield case
            if isinstance(case_id := written.get("id"), (str, int, float)):
                self._note_id(line, str(case_id))

    def _rows(self, entries: Iterator[Entry], contents: Contents, layout: SuiteLayout) -> Iterator[SourceRow]:
        """Under a case's own names, and with ids. Raises CaseError for what is wrong with all of them."""
        rows = self._without_problems(entries)
        if (first := next(rows, None)) is None:
            return iter(())
        rows = chain([first], rows)
        if (
            not layout.columns
            and "id" in first.values
            and ROW_KEYS.issuperset([*first.values, *contents.columns])
        ):
            return rows  # No data set, which spares the start some imports.
        from goldgate.suites import data_sets

        if layout.columns:
            mapping = data_sets.ColumnMapping(layout.columns, contents.columns)
            lines, values = zip(*rows, strict=True)
            mapped = list(map(SourceRow, lines, mapping.apply(values)))
            rows, first = iter(mapped), mapped[0]
        elif proposal := data_sets.proposed_mapping(first.values, contents.columns, bool(layout.checks)):
            raise CaseError(proposal)
        if "id" in first.values:
            return rows
        listed = list(rows)
        if not any("id" in row.values for row in listed):
            data_sets.give_ids([row.values for row in listed])
        return iter(listed)

    def _without_problems(self, entries: Iterator[Entry]) -> Iterator[SourceRow]:
        for entry in entries:
            if isinstance(entry, SourceRow):
                yield entry
            elif isinstance(entry, Problem):
                self._problems.add(entry.line, entry.message)

    def _note_id(self, line: int, case_id: str) -> None:
        if case_id in self._first_lines:
            first = self._first_lines[case_id]
            self._problems.add(line, f"duplicate id {quote(case_id)}: line {first} has it too. Rename one.")
        else:
            self._first_lines[case_id] = line


def _is_draft(written: Any) -> bool:
    from goldgate.reading.untyped import FieldReader

    is_draft = FieldReader(".").read(written, bool)
    if not isinstance(is_draft, bool | None):
        raise CaseError(f'"draft" must be true or false, not {quote(is_draft)}.')
    return bool(is_draft)


def _meta(values: dict[str, Any]) -> SuiteMeta:
    from goldgate.reading.untyped import FieldReader

    types = {field.name: field.type for field in msgspec.structs.fields(SuiteMeta)}
    faults = [
        unknown_key(key, [*types, "cases", "checks", "columns"])
        for key in values
        if key not in (*types, "$schema")
    ]
    fields = FieldReader(".").read_all({key: values[key] for key in types if key in values}, types, faults)
    if type(fields.get("version")) in (int, float):
        fields["version"] = str(fields["version"])
    if faults := faults or field_faults(fields, SuiteMeta):
        raise CaseError(*faults)
    return msgspec.convert(fields, SuiteMeta)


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
