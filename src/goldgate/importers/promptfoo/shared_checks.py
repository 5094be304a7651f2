"""The assertions of `defaultTest` as checks of a whole suite, which then hold for cases added later."""

import re
from typing import Any

from goldgate.importers.promptfoo.assertions import Check
from goldgate.importers.promptfoo.javascript import stringify

GENERAL_FORMS = "general_forms"
"""The key, in a case that is not yet written, of the general form of each of its first checks."""


def general_form(check: Check, assertion: dict[str, Any], variables: dict[str, Any]) -> Check | None:
    """The check as a suite would state it for every case. None if something in it is this case's alone."""
    if "prompt" in check.get("args", ()) or _holds_null(check):
        return None
    value = "{{context}}" if check.get("rubric") == "builtin:faithfulness" else assertion.get("value")
    blank = re.fullmatch(r"\{\{\s*(\w+)\s*\}\}", value) if isinstance(value, str) else None
    if blank and "expected" in check and check["expected"] == variables.get(blank[1]):
        return check | {"expected": f"{{{{vars.{blank[1]}}}}}"}
    return None if re.search(r"\{[{%]", stringify([value, assertion, check])) else check


def take_shared_checks(cases: list[dict[str, Any]]) -> list[Check]:
    """Removes from the cases the checks whose general form is the same in all, and returns those forms."""
    forms = [case.pop(GENERAL_FORMS, []) for case in cases]
    shared = {
        position: alike[0]
        for position, alike in enumerate(zip(*forms, strict=False))
        if alike[0] and all(form == alike[0] for form in alike)
    }
    for case in cases:
        case["checks"] = [check for position, check in enumerate(case["checks"]) if position not in shared]
    return list(shared.values())


def _holds_null(value: Any) -> bool:
    """TOML has none."""
    if isinstance(value, dict | list):
        return any(map(_holds_null, value.values() if isinstance(value, dict) else value))
    return value is None
