"""JUnit XML, as pytest, Surefire, Jest, Gradle and most other test runners write it."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

import dateutil.parser

from goldgate.decoding import read_text
from goldgate.errors import InputError, LoadError, Problem
from goldgate.importers.conversion import UniqueNames
from goldgate.importers.external_run import ExternalRun
from goldgate.phrasing import counted
from goldgate.records.hashes import content_hash
from goldgate.records.results import CheckOutcome, Error, Errored, Result, Scored

_SUITES = ("testsuites", "testsuite")
_NOT_RUN = ("skipped", "notrun", "disabled", "ignored", "suppressed")
_WENT_WRONG = ("fail", "failed", "failure", "error", "errored")
_UNNAMED = "(unnamed)"


class _DoctypeError(Exception):
    pass


class _NoDoctype(TreeBuilder):
    """Entities are declared in a DOCTYPE, which no test report needs."""

    def doctype(self, name: str, public_id: str | None, system_id: str | None) -> NoReturn:
        raise _DoctypeError


def read_junit(paths: Sequence[Path], ignore_skipped: bool) -> ExternalRun:
    """Several files make one run, since many runners write one for each class."""
    names = UniqueNames(" #")
    results: list[Result] = []
    times, finished, unlisted = [], True, 0
    for path in paths:
        root = _parsed(path)
        times.append(_time_of(root, path))
        for test in _tests(root):
            finished = finished and not _was_interrupted(test)
            if not (ignore_skipped and _is_skipped(test)):
                results.append(_result(test, names.take(_name_of(test)), len(results)))
        if absent := _absent_tests(root, ignore_skipped):
            results.append(_first_absent(path, absent, names.take("(absent tests)"), len(results)))
            unlisted += absent - 1
    return ExternalRun(
        suite=paths[0].stem if len(paths) == 1 else "junit",
        runner="JUnit XML",
        results=results,
        case_count=len(results) + unlisted,
        answered_at=min(times),
        finished=finished,
    )


def _parsed(path: Path) -> Element:
    text = read_text(path).lstrip()
    parser = XMLParser(target=_NoDoctype())
    try:
        # Fed in pieces, because the parser reads on to the end of a piece after a refusal.
        for piece in re.split("(?<=<!DOCTYPE)|(?=<!ENTITY)", text):
            parser.feed(piece)
        root: Element = parser.close()
    except _DoctypeError:
        raise InputError(f"{path}: has a DOCTYPE, whose entities are never expanded. Remove it.") from None
    except ParseError as error:
        message = f"is not whole XML: {error}. If the runner was stopped, run the tests again."
        raise LoadError([Problem(str(path), error.position[0], message)]) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in _SUITES:
        raise InputError(f"{path}: is not JUnit XML, which starts with <testsuites> or <testsuite>.")
    return root


def _suites(root: Element) -> list[Element]:
    """Outer ones before those inside them."""
    return [element for element in root.iter() if element.tag in _SUITES]


def _tests(root: Element) -> Iterator[Element]:
    """With one more for each suite that failed outside its tests, as in its set-up."""
    for suite in _suites(root):
        for test in suite.findall("testcase"):
            test.attrib.setdefault("classname", suite.get("name", ""))
            yield test
        faults = [*suite.findall("error"), *suite.findall("failure")]
        is_counted = any(suite.get(count, "0").strip("0 ") for count in ("failures", "errors"))
        if not faults and is_counted and not any(map(_shows_fault, suite.iter())):
            faults = [
                Element("error", message="the suite counts failures or errors that none of its tests shows")
            ]
        if faults:
            test = Element("testcase", classname=suite.get("name", ""), name="(the suite itself)")
            test.extend(faults)
            yield test


def _absent_tests(root: Element, ignore_skipped: bool) -> int:
    """How many more tests the report counts than it holds."""
    if root.get("name") == "pytest tests":  # It counts each subtest too, and lists only their parents.
        return 0
    absent = _shortfall(root, "tests", lambda test: True)
    if ignore_skipped:  # Mocha counts its pending tests, and does not list them.
        absent -= _shortfall(root, "skipped", _is_skipped)
    return max(absent, 0)


def _shortfall(root: Element, attribute: str, is_counted: Callable[[Element], bool]) -> int:
    """A suite's count covers the suites inside it, and a surplus in one makes up for no lack in another."""
    totals: dict[Element, int] = {}
    held = 0
    for suite in reversed(_suites(root)):
        own = sum(map(is_counted, suite.findall("testcase")))
        stated = re.fullmatch(r"\s*([0-9]{1,15})\s*", suite.get(attribute, ""))
        inside = own + sum(totals.pop(child, 0) for child in suite)
        totals[suite] = max(inside, int(stated[1]) if stated else 0)
        held += own
    return sum(totals.values()) - held


def _first_absent(path: Path, absent: int, case_id: str, index: int) -> Result:
    """Absent tests have no names, so one result says why coverage is short for them all."""
    message = f"{path.name} lacks {counted(absent, 'test')} that its tests attribute counts"
    return Errored(id=case_id, index=index, case_hash=content_hash(case_id), error=Error("not_run", message))


def _shows_fault(element: Element) -> bool:
    return element.tag in ("failure", "error")


def _name_of(test: Element) -> str:
    return "::".join(filter(None, (test.get("classname"), test.get("name") or _UNNAMED)))


def _was_interrupted(test: Element) -> bool:
    """pytest gives the test that it was running no name at all. An empty one is a title, as in Jest."""
    return "name" not in test.attrib


def _is_skipped(test: Element) -> bool:
    is_marked = test.find("skipped") is not None or test.get("status", "").lower() in _NOT_RUN
    return is_marked and not any(map(_shows_fault, test))


def _result(test: Element, case_id: str, index: int) -> Result:
    shared: dict[str, Any] = {"id": case_id, "index": index, "case_hash": content_hash(case_id)}
    shared["category"] = test.get("classname") or None
    failure, error = test.find("failure"), test.find("error")
    if failure is None and error is not None:
        return Errored(error=Error("target", _message(error)), **shared)
    if _is_skipped(test):
        return Errored(error=Error("not_run", f"skipped: {_message(test.find('skipped'))}"), **shared)
    if _was_interrupted(test):
        return Errored(error=Error("not_run", "the runner stopped during this test"), **shared)
    passed = failure is None and test.get("status", "").lower() not in _WENT_WRONG
    outcome = CheckOutcome("test", float(passed), passed, "it passed" if passed else _message(failure))
    return Scored(score=outcome.score, checks=(outcome,), latency_ms=_milliseconds(test), **shared)


def _message(element: Element | None) -> str:
    text = "" if element is None else element.get("message") or element.text or element.get("type") or ""
    return text.strip() or "no reason was given"


def _milliseconds(test: Element) -> float | None:
    try:
        seconds = float(test.get("time", ""))
    except ValueError:
        return None
    return round(seconds * 1000, 3) if math.isfinite(seconds) and 0 <= seconds < 1e9 else None


def _time_of(root: Element, path: Path) -> datetime:
    """The earliest timestamp, or failing that the file's own time."""
    times = [datetime.fromtimestamp(path.stat().st_mtime, UTC)]
    for suite in _suites(root):
        if written := suite.get("timestamp", "").strip():
            try:
                # A name such as CST stands for several zones, so without an offset the time is local.
                time = dateutil.parser.parse(written, tzinfos=lambda name, offset: offset)
                times.append(time.astimezone(UTC))
            except (ValueError, OverflowError):
                message = (
                    f'{path}: the timestamp "{written}" is no time such as 2026-01-31T09:00:00Z. Correct it.'
                )
                raise InputError(message) from None
    return min(times)
