"""The samples of an OpenAI eval as a suite. Their file does not say how they are graded, so the user does."""

from pathlib import Path
from typing import Any

from goldgate.checks.building import build_check
from goldgate.checks.json_values import parse_setting
from goldgate.errors import InputError, LoadError, Problem
from goldgate.importers.conversion import Conversion, ImportNote, UniqueNames
from goldgate.reading.rows import read_rows
from goldgate.records.responses import as_text

_LITERAL = {"case_sensitive": True, "verbatim": True}


def convert_samples(path: Path, suite: str, grading: str) -> Conversion:
    """`grading` names the eval's class: match, includes, exact or json-match."""
    cases, problems, thinned, names = [], [], [], UniqueNames()
    for number, row in enumerate(read_rows(path), 1):
        try:
            case, lost_an_ideal = _case(row.values, grading)
        except InputError as error:
            problems.append(Problem(str(path), row.line, str(error)))
            continue
        cases.append({"id": names.take(as_text(row.values.get("id")).strip() or f"sample-{number}")} | case)
        if lost_an_ideal:
            thinned.append(cases[-1]["id"])
    if problems:
        raise LoadError(problems)
    if not cases:
        raise InputError(f'{path}: holds no samples. Write one a line, with "input" and "ideal".')
    drafts = [case["id"] for case in cases if case.get("draft")]
    if len(drafts) == len(cases):
        raise InputError(f'{path}: every "ideal" is empty. For a model-graded eval, write a judge check.')
    conversion = Conversion()
    conversion.add_suite(suite, cases)
    message = (
        'Its "ideal" is empty, so the case is a draft and does not run. Give it a check and remove "draft".'
    )
    conversion.differences.extend(ImportNote("not_carried", message, suite, case_id) for case_id in drafts)
    message = "An empty ideal beside others was left out, so an answer must meet one of those."
    conversion.differences.extend(ImportNote("note", message, suite, case_id) for case_id in thinned)
    if grading == "match":
        message = (
            "An answer must start with an ideal, as in the Match class. For another class, give --grading."
        )
        conversion.differences.append(ImportNote("note", message))
    return conversion


def _case(values: dict[str, Any], grading: str) -> tuple[dict[str, Any], bool]:
    """Also whether only some of its ideals were empty."""
    sample = values["item"] if isinstance(values.get("item"), dict) else values
    if sample.get("input") is None or "ideal" not in sample:
        raise InputError('a sample needs "input" and "ideal". For a model-graded eval, write a judge check.')
    written = sample["ideal"] if isinstance(sample["ideal"], list) else [sample["ideal"]]
    # Every answer starts with an empty ideal and contains it, so it could fail nothing.
    ideals = [ideal for ideal in written if ideal not in (None, "")]
    others = {key: value for key, value in sample.items() if key not in ("id", "input", "ideal")}
    case = _prompt(sample["input"]) | ({"metadata": others} if others else {})
    if not ideals:
        return case | {"draft": True}, False
    check = _check(ideals, grading)
    build_check(check)
    return case | {"checks": [check]}, len(ideals) < len(written)


def _prompt(given: Any) -> dict[str, Any]:
    """A lone question becomes text, which suits every kind of target. A longer chat stays a list."""
    if isinstance(given, list):
        given = [_as_spoken(message) for message in given]
    if not isinstance(given, list) or not all(
        isinstance(m, dict) and m.keys() == {"role", "content"} for m in given
    ):
        return {"input": given}
    roles, texts = [message["role"] for message in given], [message["content"] for message in given]
    if roles not in (["user"], ["system", "user"]) or not all(isinstance(text, str) for text in texts):
        return {"input": given}
    return {"input": texts[-1]} | ({"system": texts[0]} if len(texts) == 2 else {})


def _as_spoken(message: Any) -> Any:
    """Few-shot examples are system messages whose name says who speaks, and a model is sent no names."""
    if isinstance(message, dict) and message.get("name") in ("example_user", "example_assistant"):
        role = message["name"].removeprefix("example_")
        return {key: value for key, value in message.items() if key != "name"} | {"role": role}
    return message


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
