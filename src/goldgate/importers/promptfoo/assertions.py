"""One test's assertions as checks that give the same verdict.

promptfoo passes a test when every assertion passes or, given a threshold, when their mean reaches it.
"""

from collections.abc import Callable
from typing import Any

from goldgate.errors import InputError
from goldgate.importers.conversion import Effect, NotCarriedError
from goldgate.importers.promptfoo import files
from goldgate.importers.promptfoo.assertion_types import Check, Setting, check_for, number
from goldgate.importers.promptfoo.javascript import to_string
from goldgate.importers.promptfoo.providers import ADAPTER
from goldgate.suites.checks import build_check


def checks_of(assertions: list[Any], scored: bool, setting: Setting) -> list[Check]:
    checks = []
    for entry in assertions:
        fields = files.shaped(entry, dict, "an assertion")
        kind = to_string(fields.get("type"))
        try:
            weight = number(fields, "weight", 1)
            if kind == "assert-set":
                checks += _set_checks(fields, weight, scored, setting)
            elif weight == 0:
                setting.tell("note", f"{kind} has a weight of 0 and decides nothing, so it was left out.")
            else:
                checks.append(_validated(_weighted(check_for(kind, fields, scored, setting), weight)))
        except NotCarriedError as error:
            checks.append(stand_in(f"{kind}: {error}", setting.tell))
    return checks


def stand_in(reason: str, tell: Callable[[Effect, str], None]) -> Check:
    tell(
        "not_carried",
        f"{reason.removesuffix('.')}. The case is an error until you replace its stand-in check.",
    )
    return {"kind": "python", "expected": f"{ADAPTER}:not_carried_over", "args": {"reason": reason}}


def _set_checks(fields: dict[str, Any], weight: float, scored: bool, setting: Setting) -> list[Check]:
    threshold = number(fields, "threshold")
    members = files.shaped(fields.get("assert"), list, "an assert-set's assert")
    checks = checks_of(members, scored or threshold is not None, setting)
    if not checks:
        raise NotCarriedError("none of its assertions has any weight")
    if scored:
        # Under the test's threshold only the set's mean counts, whether or not it meets its own.
        total = sum(check.get("weight", 1) for check in checks)
        return [_weighted(check, weight * check.get("weight", 1) / total) for check in checks if weight]
    if threshold is None:
        return checks
    if threshold == 0:
        setting.tell("note", "An assert-set with a threshold of 0 cannot fail, so it was left out.")
        return []
    return [_validated(_weighted({"kind": "group", "threshold": threshold, "checks": checks}, weight or 1))]


def _weighted(check: Check, weight: float) -> Check:
    unweighted = {key: value for key, value in check.items() if key != "weight"}
    return unweighted if weight == 1 else unweighted | {"weight": weight}


def _validated(check: Check) -> Check:
    try:
        build_check(check)
    except InputError as error:
        raise NotCarriedError(str(error)) from error
    return check
