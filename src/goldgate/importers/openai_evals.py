"""The samples of an OpenAI eval as a suite. Their file does not say how they are graded, so the user does."""

from pathlib import Path
from typing import Any

from goldgate.checks.json_values import parse_setting
from goldgate.errors import InputError, LoadError, Problem
from goldgate.importers.conversion import Conversion, ImportNote, UniqueNames
from goldgate.reading.rows import read_rows
from goldgate.records.responses import as_text
from goldgate.suites.checks import build_check

_LITERAL = {"case_sensitive": True, "verbatim": True}


def convert_samples(path: Path, suite: str, grading: str) -> Conversion:
    """`grading` names the eval's class: match, includes, exact or json-match."""
    cases, problems, names = [], [], UniqueNames()
    for number, row in enumerate(read_rows(path), 1):
        try:
            case = _case(row.values, grading)
        except InputError as error:
            problems.append(Problem(str(path), row.line, str(error)))
            continue
        cases.append({"id": names.take(as_text(row.values.get("id")).strip() or f"sample-{number}")} | case)
    if problems:
        raise LoadError(problems)
    if not cases:
        raise InputError(f'{path}: holds no samples. Write one a line, with "input" and "ideal".')
    conversion = Conversion()
    conversion.add_suite(suite, cases)
    if grading == "match":
        message = (
            "An answer must start with an ideal, as in the Match class. For another class, give --grading."
        )
        conversion.differences.append(ImportNote("note", message))
    return conversion


def _case(values: dict[str, Any], grading: str) -> dict[str, Any]:
    sample = values["item"] if isinstance(values.get("item"), dict) else values
    if sample.get("input") is None or sample.get("ideal") in (None, []):
        raise InputError('a sample needs "input" and "ideal". For a model-graded eval, write a judge check.')
    ideal = sample["ideal"]
    check = _check(ideal if isinstance(ideal, list) else [ideal], grading)
    build_check(check)
    others = {key: value for key, value in sample.items() if key not in ("id", "input", "ideal")}
    return _prompt(sample["input"]) | {"checks": [check]} | ({"metadata": others} if others else {})


def _prompt(given: Any) -> dict[str, Any]:
    """A lone question becomes text, which suits every kind of target. A longer chat stays a list."""
    if not isinstance(given, list) or not all(
        isinstance(m, dict) and m.keys() == {"role", "content"} for m in given
    ):
        return {"input": given}
    roles, texts = [message["role"] for message in given], [message["content"] for message in given]
    if roles not in (["user"], ["system", "user"]) or not all(isinstance(text, str) for text in texts):
        return {"input": given}
    return {"input": texts[-1]} | ({"system": texts[0]} if len(texts) == 2 else {})


def _check(ideals: list[Any], grading: str) -> dict[str, Any]:
    if grading in ("match", "includes"):
        kind = "starts-with" if grading == "match" else "contains-any"
        return {"kind": kind, "expected": [as_text(ideal) for ideal in ideals]} | _LITERAL
    choices = [
        {"kind": "equals", "expected": as_text(ideal), "verbatim": True}
        if grading == "exact"
        else {"kind": "json-path", "path": "$", "expected": _json(ideal), "strict": True}
        for ideal in ideals
    ]
    return (
        choices[0]
        if len(choices) == 1
        else {"kind": "group", "threshold": 1 / len(choices), "checks": choices}
    )


def _json(ideal: Any) -> Any:
    try:
        return parse_setting(ideal)
    except ValueError as error:
        raise InputError('"ideal" is not JSON, which json-match needs.') from error
