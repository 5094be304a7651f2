"""One test's assertions as checks that give the same verdict.

promptfoo passes a test when every assertion passes or, given a threshold, when their mean reaches it.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from goldgate.checks.building import build_check
from goldgate.errors import InputError
from goldgate.importers.conversion import Effect, NotCarriedError
from goldgate.importers.promptfoo import files, nunjucks
from goldgate.importers.promptfoo.javascript import python_pattern, stringify, to_string
from goldgate.importers.promptfoo.models import split_tools
from goldgate.importers.promptfoo.providers import ADAPTER, Secrets, relative_path
from goldgate.phrasing import quote

Check = dict[str, Any]

_FIELD = r'\s*(?:"((?:\\.|""|[^"\\])*)"\s*(?=,|$)|([^,\s][^,]*))'
_OWN_RUBRICS = ("llm-rubric", "model-graded-closedqa", "g-eval")
_STOCK_RUBRICS = {
    "factuality": "builtin:correctness",
    "model-graded-factuality": "builtin:correctness",
    "answer-relevance": "builtin:relevance",
    "context-faithfulness": "builtin:faithfulness",
}
_FAMILY = "promptfoo"
"""Projects often have a rubric for each test, and one set of labels then calibrates them all."""


class TestContext(Struct, frozen=True):
    """What one test's assertions may refer to."""

    variables: dict[str, Any]
    prompt: str
    provider_config: dict[str, Any]
    folder: Path
    output: Path
    secrets: Secrets
    judge_name: Callable[[Any], str]
    """Declares the grading provider that an assertion names, or the test's, and gives its name."""
    tell: Callable[[Effect, str], None]


class PromptfooAssertion(Struct, frozen=True):
    type: str
    """Without its not-."""
    negate: bool
    value: Any
    threshold: float | None
    scored: bool
    """Whether its score counts, and not just whether it passed."""
    fields: dict[str, Any]
    context: TestContext


def number(fields: dict[str, Any], key: str, default: Any = None) -> Any:
    value = fields.get(key)
    if not isinstance(value, int | float | None):
        raise NotCarriedError(f"its {key} {quote(value)} is not a number")
    return default if value is None else value


def check_for(kind: str, fields: dict[str, Any], scored: bool, context: TestContext) -> Check:
    name = kind.removeprefix("not-")
    if name == "javascript":
        raise NotCarriedError(f"goldgate runs no JavaScript: {quote(fields.get('value'), 80)}")
    if name not in _TRANSLATORS:
        raise NotCarriedError("goldgate has no check that means the same")
    for key in ("transform", "contextTransform", "normalizeUnicode", "rubricPrompt"):
        if fields.get(key):
            raise NotCarriedError(f"its {key} has no counterpart")
    value = fields.get("value") if name == "python" else _value(fields.get("value"), context)
    assertion = PromptfooAssertion(
        name, name != kind, value, number(fields, "threshold"), scored, fields, context
    )
    check = _TRANSLATORS[name](assertion)
    if assertion.negate and check["kind"] != "python":
        check["kind"] = f"not-{check['kind']}"
    return check


def _value(value: Any, context: TestContext) -> Any:
    if isinstance(value, list):
        return [_value(item, context) if isinstance(item, str) else item for item in value]
    if files.is_file_reference(value):
        loaded = files.with_files_loaded(value, context.folder)
        return loaded.strip() if isinstance(loaded, str) else loaded
    if isinstance(value, str) and value.startswith("package:"):
        raise NotCarriedError("its value comes from JavaScript")
    return nunjucks.render(value, context.variables) if isinstance(value, str) else value


def _text(assertion: PromptfooAssertion) -> str:
    if isinstance(assertion.value, dict | list | None):
        raise NotCarriedError("its value is not text")
    return to_string(assertion.value)


def _texts(value: Any) -> list[str]:
    """A list, or one text with commas between fields that may be in double quotes."""
    if not isinstance(value, str):
        return [to_string(item) for item in files.as_list(value)]
    return [
        bare.strip() or re.sub(r'\\(["\\])|"(")', r"\1\2", quoted)
        for quoted, bare in re.findall(_FIELD, value)
    ]


def _adapted(assertion: PromptfooAssertion, function: str, /, **args: Any) -> Check:
    args |= {"negate": assertion.negate or None, "scored": assertion.scored or None}
    given = {key: value for key, value in args.items() if value is not None}
    return {"kind": "python", "expected": f"{ADAPTER}:{function}", "args": given}


def _contains(assertion: PromptfooAssertion) -> Check:
    is_any, is_all = assertion.type.endswith("-any"), assertion.type.endswith("-all")
    return {
        "kind": "contains-any" if is_any else "contains",
        "expected": _texts(assertion.value) if is_any or is_all else _text(assertion),
        "case_sensitive": not assertion.type.startswith("i"),
        "verbatim": True,
    } | ({"partial": False} if is_all else {})


def _equals(assertion: PromptfooAssertion) -> Check:
    if isinstance(assertion.value, dict | list):
        return {"kind": "equals", "expected": assertion.value, "strict": True}
    return {"kind": "equals", "expected": _text(assertion), "verbatim": True}


def _starts_with(assertion: PromptfooAssertion) -> Check:
    return {"kind": "starts-with", "expected": _text(assertion), "case_sensitive": True, "verbatim": True}


def _regex(assertion: PromptfooAssertion) -> Check:
    pattern = python_pattern(_text(assertion))
    return {"kind": "regex", "expected": pattern, "case_sensitive": True, "verbatim": True}


def _levenshtein(assertion: PromptfooAssertion) -> Check:
    most = 5 if assertion.threshold is None else int(assertion.threshold)
    return {"kind": "edit-distance", "expected": _text(assertion), "max": most, "verbatim": True}


def _schema(assertion: PromptfooAssertion) -> Any:
    value = assertion.value
    return (
        files.parse_data(value, f"the schema of {assertion.type}") if isinstance(value, str) else value
    ) or None


def _is_json(assertion: PromptfooAssertion) -> Check:
    schema = _schema(assertion)
    return {"kind": "json-schema", "strict": True} | ({"expected": schema} if schema else {})


def _contains_json(assertion: PromptfooAssertion) -> Check:
    message = "contains-json finds only valid JSON, where promptfoo also mends what is nearly JSON."
    assertion.context.tell("looser" if assertion.negate else "note", message)
    return _adapted(assertion, "contains_json", schema=_schema(assertion))


def _word_count(assertion: PromptfooAssertion) -> Check:
    value = assertion.value
    if isinstance(value, dict) and value.keys() & {"min", "max"}:
        return _adapted(assertion, "word_count", min=number(value, "min"), max=number(value, "max"))
    if not to_string(value).isdecimal():
        raise NotCarriedError("its value is not a count")
    return _adapted(assertion, "word_count", min=int(value), max=int(value))


def _budget(assertion: PromptfooAssertion) -> Check:
    if assertion.threshold is None:
        raise NotCarriedError("it has no threshold")
    return {"kind": assertion.type, "expected": assertion.threshold}


def _python(assertion: PromptfooAssertion) -> Check:
    code, context = _text(assertion), assertion.context
    if files.is_file_reference(code):
        name, function = files.split_function(code)
        script = relative_path(files.matching_files(name, context.folder)[0], context.output)
        source = {"file": script, "function": function or "get_assert"}
    else:
        source = {"code": nunjucks.render(code, context.variables)}
    config = context.secrets.removed_from(assertion.fields.get("config"), "assertion")
    return _adapted(
        assertion,
        "python_assertion",
        **source,
        threshold=assertion.threshold,
        prompt=context.prompt,
        config=config,
    )


def _similar(assertion: PromptfooAssertion) -> Check:
    scoring = " It scores 1 or 0, not the similarity." if assertion.scored else ""
    message = "similar uses a local embedding model, whose similarities differ. Review its threshold."
    assertion.context.tell("looser", message + scoring)
    threshold = 0.75 if assertion.threshold is None else assertion.threshold
    return {"kind": "similar", "expected": assertion.value, "threshold": threshold}


def _rubric(assertion: PromptfooAssertion) -> Check:
    stock, value = _STOCK_RUBRICS.get(assertion.type), assertion.value
    if stock == "builtin:relevance":
        return {"rubric": stock}
    if stock == "builtin:faithfulness":
        value = "\n\n".join(map(to_string, files.as_list(assertion.context.variables.get("context"))))
        if not value:
            raise NotCarriedError("the test has no context among its vars")
    if value in (None, "", [], {}):
        raise NotCarriedError("it has no value")
    expected = value if isinstance(value, str) else stringify(value)
    return {"rubric": stock, "expected": expected} if stock else {"expected": expected, "family": _FAMILY}


def _judge(assertion: PromptfooAssertion) -> Check:
    context = assertion.context
    check = {"kind": "judge", **_rubric(assertion)}
    check["judge"] = context.judge_name(assertion.fields.get("provider"))
    rubric = f" of {check['rubric']}" if "rubric" in check else ""
    message = (
        f"{assertion.type} became a judge{rubric}, whose verdicts count only after `goldgate labels review`."
    )
    if assertion.scored or assertion.threshold is not None:
        message += " It scores 1 or 0, and is asked only when the case's other checks pass."
    context.tell("looser", message)
    return check


def _refusal(assertion: PromptfooAssertion) -> Check:
    assertion.context.tell(
        "looser", "is-refusal became goldgate's refusal check, which has rules of its own."
    )
    return {"kind": "refusal"}


def _tool_call_f1(assertion: PromptfooAssertion) -> Check:
    if not (tools := _texts(assertion.value)):
        raise NotCarriedError("it names no tool")
    return _adapted(
        assertion, "tool_call_f1", tools=tools, threshold=number(assertion.fields, "threshold", 1)
    )


def _valid_tool_calls(assertion: PromptfooAssertion) -> Check:
    context = assertion.context
    tools, _ = split_tools(files.with_files_loaded(context.provider_config.get("tools"), context.folder))
    if not tools:
        raise NotCarriedError("the provider declares no tools to hold calls against")
    return _adapted(
        assertion, "valid_tool_calls", schemas={tool["name"]: tool["parameters"] for tool in tools}
    )


def _trajectory(assertion: PromptfooAssertion) -> Check:
    value = assertion.value
    fields = value if isinstance(value, dict) else {"steps": value}
    check: Check = {"kind": "tool-calls", "allow_extra": True}
    if assertion.type.endswith("args-match") and fields.keys() <= {"name", "args", "arguments", "mode"}:
        call = {"name": fields.get("name"), "arguments": fields.get("args", fields.get("arguments"))}
        check |= {"expected": [call], "arguments": "exact" if fields.get("mode") == "exact" else "subset"}
    elif fields.keys() <= {"steps", "mode"} and "*" not in stringify(value):
        check["expected"] = files.as_list(fields.get("steps"))
        if assertion.type.endswith("sequence"):
            check["allow_extra"] = fields.get("mode") != "exact"
        else:
            # Negated, it forbids each of the tools, not just their use together.
            needed = 1 / max(len(check["expected"]), 1) if assertion.negate else 1
            check["ordered"] = False
            return _reading_reported_calls(assertion, check, needed)
    else:
        raise NotCarriedError("patterns, counts and ignored arguments have no counterpart")
    return _reading_reported_calls(assertion, check, 1)


def _reading_reported_calls(assertion: PromptfooAssertion, check: Check, needed: float) -> Check:
    message = f"{assertion.type} reads the tool calls that the target reports, where promptfoo read traces."
    assertion.context.tell("looser" if assertion.negate else "note", message)
    return {"kind": "group", "threshold": needed, "checks": [check]}


_TRANSLATORS: dict[str, Callable[[PromptfooAssertion], Check]] = {
    **{f"{case}contains{extent}": _contains for case in ("", "i") for extent in ("", "-any", "-all")},
    **dict.fromkeys((*_OWN_RUBRICS, *_STOCK_RUBRICS), _judge),
    **{f"trajectory:tool-{name}": _trajectory for name in ("used", "sequence", "args-match")},
    "equals": _equals,
    "starts-with": _starts_with,
    "regex": _regex,
    "levenshtein": _levenshtein,
    "is-json": _is_json,
    "contains-json": _contains_json,
    "word-count": _word_count,
    "latency": _budget,
    "cost": _budget,
    "python": _python,
    "similar": _similar,
    "similar:cosine": _similar,
    "is-refusal": _refusal,
    "tool-call-f1": _tool_call_f1,
    "is-valid-openai-tools-call": _valid_tool_calls,
}


def checks_of(assertions: list[Any], scored: bool, context: TestContext) -> list[Check]:
    checks = []
    for entry in assertions:
        fields = files.shaped(entry, dict, "an assertion")
        kind = to_string(fields.get("type"))
        try:
            weight = number(fields, "weight", 1)
            if kind == "assert-set":
                checks += _set_checks(fields, weight, scored, context)
            elif weight == 0:
                context.tell("note", f"{kind} has a weight of 0 and decides nothing, so it was left out.")
            else:
                checks.append(_validated(_weighted(check_for(kind, fields, scored, context), weight)))
        except NotCarriedError as error:
            checks.append(stand_in(f"{kind}: {error}", context.tell))
    return checks


def stand_in(reason: str, tell: Callable[[Effect, str], None]) -> Check:
    tell(
        "not_carried",
        f"{reason.removesuffix('.')}. The case is an error until you replace its stand-in check.",
    )
    return {"kind": "python", "expected": f"{ADAPTER}:not_carried_over", "args": {"reason": reason}}


def _set_checks(fields: dict[str, Any], weight: float, scored: bool, context: TestContext) -> list[Check]:
    threshold = number(fields, "threshold")
    members = files.shaped(fields.get("assert"), list, "an assert-set's assert")
    checks = checks_of(members, scored or threshold is not None, context)
    if not checks:
        raise NotCarriedError("none of its assertions has any weight")
    if scored:
        # Under the test's threshold only the set's mean counts, whether or not it meets its own.
        total = sum(check.get("weight", 1) for check in checks)
        return [_weighted(check, weight * check.get("weight", 1) / total) for check in checks if weight]
    if threshold is None:
        return checks
    if threshold == 0:
        context.tell("note", "An assert-set with a threshold of 0 cannot fail, so it was left out.")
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
