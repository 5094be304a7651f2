"""`{{variable}}` in prompts and requests, filled in one pass so that data is never read as a template."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from goldgate.errors import did_you_mean
from goldgate.json_paths import MISSING, lookup
from goldgate.phrasing import listed
from goldgate.records.cases import Case
from goldgate.records.responses import as_text
from goldgate.targets.base import TargetError

VARIABLE = r"\{\{\s*(?P<variable>\w[\w-]*(?:\.[\w-]+)*)\s*\}\}"
_VARIABLE = re.compile(VARIABLE)
_PLACEHOLDER = re.compile(r"\\(?P<escaped>\{\{)|\$\{(?P<environment>[A-Za-z_]\w*)\}|" + VARIABLE)

Variables = dict[str, Any]


def case_variables(case: Case, user_input: Any) -> dict[str, Any]:
    """The fields of an input that is an object, then the case's `vars`, then `input` if it has one."""
    fields = user_input if isinstance(user_input, dict) else {}
    variables = {"case_id": case.id, **fields, **(case.vars or {})}
    return variables if user_input is None and case.vars else variables | {"input": user_input}


def render(
    template: str,
    variables: Variables,
    environment: Mapping[str, str] | None = None,
    escape: Callable[[str], str] = str,
) -> str:
    """`${NAME}` stays as it is unless `environment` holds it. `escape` applies to variables only."""

    def value_of(found: re.Match[str]) -> str:
        if found["variable"]:
            return escape(as_text(_look_up(found["variable"], variables)))
        return found["escaped"] or (environment or {}).get(found["environment"], found[0])

    return _PLACEHOLDER.sub(value_of, template)


def render_json(template: Any, variables: Variables, environment: Mapping[str, str]) -> Any:
    """A string that is one variable and nothing else becomes its value, of whatever type."""
    if isinstance(template, str):
        whole = _VARIABLE.fullmatch(template)
        return _look_up(whole["variable"], variables) if whole else render(template, variables, environment)
    if isinstance(template, dict):
        return {key: render_json(item, variables, environment) for key, item in template.items()}
    if isinstance(template, list):
        return [render_json(item, variables, environment) for item in template]
    return template


def expand_environment(text: str, environment: Mapping[str, str]) -> str:
    """Fills in `${NAME}` only, in text that is the same for every case."""
    return _PLACEHOLDER.sub(lambda found: environment.get(found["environment"], found[0]), text)


def variable_names(template: Any) -> set[str]:
    return {found["variable"] for found in _placeholders(template) if found["variable"]}


def environment_names(template: Any) -> set[str]:
    return {found["environment"] for found in _placeholders(template) if found["environment"]}


def _placeholders(template: Any) -> Iterator[re.Match[str]]:
    if isinstance(template, str):
        yield from _PLACEHOLDER.finditer(template)
    elif isinstance(template, dict | list):
        for item in template.values() if isinstance(template, dict) else template:
            yield from _placeholders(item)


def _look_up(name: str, variables: Variables) -> Any:
    if name in variables:
        return variables[name]
    if (value := lookup(variables, name)) is MISSING:
        hint = did_you_mean(name, variables) or ' Add it to the case\'s "vars".'
        problem = f"the template uses {{{{{name}}}}}, but this case has only {listed(sorted(variables))}."
        raise TargetError("schema", problem + hint)
    return value
