"""Takes a stored answer as the expected one, in the suite's own file."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from goldgate.atomic import write_atomically
from goldgate.checks.accepting import ACCEPTING_KINDS, expected_for, has_expected_answer, is_met
from goldgate.checks.base import Check, Context
from goldgate.checks.scoring import all_checks
from goldgate.config import BUILTIN, Config
from goldgate.errors import InputError, LoadError
from goldgate.json_paths import MISSING
from goldgate.phrasing import listed, quote
from goldgate.reading.tables import column_name
from goldgate.records.cases import Case
from goldgate.records.responses import STEP_LIMIT, Response, as_text
from goldgate.records.results import Errored, Result
from goldgate.redaction import redact_json
from goldgate.runner.results import prompt_hash
from goldgate.store.assessing import with_layout_of
from goldgate.store.run_file import RunFile
from goldgate.store.runs import find_run, list_runs
from goldgate.suites.editing import SuiteText, suite_text
from goldgate.suites.loader import suite_with_lines
from goldgate.suites.writing import is_formula

_Answer = tuple[Response, Context]


class Acceptance(NamedTuple):
    before: SuiteText
    after: SuiteText
    notes: list[str]


def accept(
    config: Config, ids: Sequence[str], reference: str | None = None, dry_run: bool = False
) -> list[Acceptance]:
    """One for each suite file. Raises InputError, with nothing written, unless every case can be accepted."""
    files: dict[str, _SuiteFile] = {}
    for case_id in dict.fromkeys(ids):
        run, results = _answered(config, case_id, reference)
        source = _source_of(run, config)
        if source not in files:
            files[source] = _SuiteFile(source, run, config)
        files[source].accept(run, results)
    for source, file in files.items():
        if file.now != file.before and not dry_run:
            write_atomically(Path(source).resolve(), [file.now.content])
    return [Acceptance(file.before, file.now, file.notes) for file in files.values()]


def _answered(config: Config, case_id: str, reference: str | None) -> tuple[RunFile, list[Result]]:
    """From the run named, or else the newest that asked this case."""
    runs = [find_run(config, reference)]
    if reference is None:
        runs = [run for run in list_runs(config) if run.header.purpose == "release"]
    found: dict[str, tuple[RunFile, list[Result]]] = {}
    searched: set[str] = set()
    for run in sorted(runs, key=lambda run: run.header.started_at, reverse=True):
        if (suite := run.header.suite) in searched:
            continue
        if results := run.cases_named([case_id]).get(case_id):
            found[suite] = run, results
        if results or (not run.header.partial and run.is_finished()):
            searched.add(suite)
    if not found:
        where = f"Run {runs[0].header.id} has no" if reference else "No suite's latest run has an"
        raise InputError(f"{where} answer to {quote(case_id)}. `goldgate show --all` lists the ids.")
    if len(found) > 1:
        raise InputError(
            f"{quote(case_id)} is a case of {listed(found)}. Name the suite: goldgate accept SUITE --id ID."
        )
    return next(iter(found.values()))


def _source_of(run: RunFile, config: Config) -> str:
    configured = config.suite(run.header.suite)
    path = run.header.suite_source or (configured and configured.path)
    if not path or path.startswith(BUILTIN) or not os.path.isfile(source := config.source(path)):
        raise InputError(f"{run.header.suite} has no suite file here to edit ({path or 'it ran from rows'}).")
    if not os.access(source, os.W_OK):
        raise InputError(f"{source} is read-only. Make it writable.")
    return source


class _SuiteFile:
    """A suite's text, edited in memory."""

    def __init__(self, source: str, run: RunFile, config: Config) -> None:
        stem = Path(source).stem
        self._layout = config.layout(stem) or with_layout_of(run.header, config).layout(stem)
        self.before = self.now = suite_text(source, Path(source).read_bytes())
        self._cases, self._lines = self._loaded(self.now)
        self.notes: list[str] = []

    def accept(self, run: RunFile, results: Sequence[Result]) -> None:
        case_id = results[0].id
        name = quote(case_id)
        if (case := self._cases.get(case_id)) is None:
            raise InputError(f"{self.now.name} no longer has the case {name}.")
        answers = [list(_answers(case, result)) for result in results]
        failed = {one.kind for result in results for one in result.checks if not one.passed}
        changed = []
        for position, each_repeat in enumerate(zip(*answers, strict=True)):
            check = all_checks(self._cases[case_id])[position]
            if not has_expected_answer(check) or all(is_met(check, *answer) for answer in each_repeat):
                continue
            if check.is_slow() and check.kind not in failed:
                continue
            value = _agreed_value(name, check, each_repeat)
            self._put(case_id, position, value, answers[0])
            changed.append(check.kind)
        rules = sorted(failed & {one.kind for one in all_checks(case) if not has_expected_answer(one)})
        if rules and not changed:
            raise InputError(
                f"{name} fails {listed(rules)}, which has no expected answer to replace. Edit the check at"
                f" {self.now.name}:{self._lines[case_id]}. `accept` works on {listed(ACCEPTING_KINDS)}."
            )
        source = f"the answer of {run.header.target.name} in run {run.header.id}"
        self.notes.append(f"{name} {'now expects' if changed else 'already accepts'} {source}.")
        if rules:
            self.notes.append(f"{name} still fails {listed(rules)}, which has no expected answer to replace.")

    def _loaded(self, text: SuiteText) -> tuple[dict[str, Case], dict[str, int]]:
        suite, lines = suite_with_lines(text.name, text.content, self._layout)
        return {case.id: case for case in suite}, lines

    def _put(self, case_id: str, position: int, value: Any, answers: Sequence[_Answer]) -> None:
        check, line = all_checks(self._cases[case_id])[position], self._lines[case_id]
        old = as_text(asdict(check)["expected"])
        names = re.findall(r"[^\W_]+", as_text(self._layout).lower()) if self._layout else []

        def is_likely(key: str, text: str) -> bool:
            words = re.findall(r"[^\W_]+", column_name(key))
            return key == "expected" or text == old or (bool(words) and set(words) <= set(names))

        for edited in self.now.edits(list(self._lines).index(case_id), line, is_likely, value):
            try:
                cases, lines = self._loaded(edited)
            except LoadError:
                continue
            if _changes_only(case_id, position, self._cases, cases, answers):
                self.now, self._cases, self._lines = edited, cases, lines
                return
        raise InputError(
            f"{self.now.name}:{line}: the {check.kind} check of {quote(case_id)} cannot be made to expect"
            f" {quote(value)}: {self._obstacle(value)} Nothing was written."
        )

    def _obstacle(self, value: Any) -> str:
        text = as_text(value)
        if text.encode(self.now.encoding, "ignore").decode(self.now.encoding) != text:
            return f"the file is in {self.now.encoding}, which cannot hold that. Save it as UTF-8."
        if is_formula(value) and Path(self.now.name).suffix.lower() in (".csv", ".tsv"):
            return 'a spreadsheet would run it as a formula. Keep such text in a column "expected:json".'
        return "its value is shared with other cases or checks, or is not in its row. Edit it by hand."


def _answers(case: Case, result: Result) -> Iterator[_Answer]:
    """What each of the case's checks reads, in the order of `all_checks`."""
    name, replies = quote(case.id), result.exchange.replies
    if isinstance(result, Errored):
        raise InputError(f"{name} ended in an error ({result.error.category}), so it has no answer.")
    if result.prompt_hash != prompt_hash(case) or len(replies) != max(1, len(case.turns)):
        raise InputError(f"The stored answer of {name} is to another input. Run the case again.")
    if any(reply.finish_reason in (STEP_LIMIT, "length", "max_tokens") for reply in replies):
        raise InputError(f"The answer of {name} was cut short, so it cannot be the expected one.")
    for turn, reply in zip(case.turns, replies, strict=False):
        yield from [(reply, Context(case, turn.input))] * len(turn.checks)
    yield from [(replies[-1], Context(case, case.input))] * len(case.checks)


def _agreed_value(name: str, check: Check, repeats: Sequence[_Answer]) -> Any:
    if any(response.is_empty or response.refused for response, _ in repeats):
        raise InputError(f"The answer of {name} is empty or was refused. If that is meant, edit it by hand.")
    value, *others = [expected_for(check, *answer) for answer in repeats]
    if any(other != value for other in others):
        raise InputError(
            f"The repeats of {name} answered differently, so none is the answer. `goldgate show --id` has"
            " them all. Loosen the check, or run the case once and accept that."
        )
    if value is MISSING:
        answer = quote(repeats[0][0].answer)
        raise InputError(f"The {check.kind} check of {name} finds nothing that it could expect in {answer}.")
    if "[redacted " in as_text(value) or as_text(redact_json(value)) != as_text(value):
        raise InputError(f"The answer of {name} holds a secret, or had one taken out. It is not written.")
    return value


def _changes_only(
    case_id: str, position: int, old: dict[str, Case], new: dict[str, Case], answers: Sequence[_Answer]
) -> bool:
    """Whether the edit meets that check, and does nothing else but meet others that share its value."""
    if list(old) != list(new) or any(old[i].hash != new[i].hash for i in old if i != case_id):
        return False
    was, now = all_checks(old[case_id]), all_checks(new[case_id])
    if _without_expectations(old[case_id]) != _without_expectations(new[case_id]):
        return False
    moved = [place for place, (before, after) in enumerate(zip(was, now, strict=True)) if before != after]
    return position in moved and all(is_met(now[place], *answers[place]) for place in moved)


def _without_expectations(case: Case) -> Any:
    """A mapped column may also be among the metadata."""
    settings = [asdict(check) | {"expected": None} for check in all_checks(case)]
    return replace(case, checks=(), turns=(), metadata=None, hash=""), [t.input for t in case.turns], settings
