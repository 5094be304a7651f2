"""Renders the part of Nunjucks that Jinja can be made to read alike, and refuses the rest."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from jinja2 import Template, TemplateError, Undefined, nodes
from jinja2.runtime import LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment

from goldgate.importers.conversion import NotCarriedError
from goldgate.importers.promptfoo.javascript import stringify, to_string
from goldgate.phrasing import quote

_ALIKE = (
    *(nodes.Output, nodes.TemplateData, nodes.Name, nodes.Const, nodes.Getattr, nodes.Getitem, nodes.Filter),
    *(nodes.If, nodes.For, nodes.CondExpr, nodes.And, nodes.Or, nodes.Not, nodes.Compare, nodes.Operand),
    nodes.Assign,
)
_LOOP_FIELDS = ("index", "index0", "revindex", "revindex0", "first", "last", "length")
# Jinja rewrites line endings, so carriage returns pass through it as a noncharacter.
_RETURN = "\ufdd0"


class _Array(list[Any]):
    def __bool__(self) -> bool:
        return True


class _Object(dict[str, Any]):
    def __bool__(self) -> bool:
        return True


class _Nunjucks(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, LoopContext) and argument in _LOOP_FIELDS:
            return getattr(obj, argument)
        if isinstance(obj, dict) and str(argument) in obj:
            return obj[str(argument)]
        if isinstance(obj, list | str):
            if argument == "length":
                return len(obj)
            if isinstance(argument, int) and argument < len(obj):
                return obj[argument]
        return Undefined()


def _text(value: Any) -> str:
    return "" if isinstance(value, Undefined) else to_string(value)


def _default(value: Any, fallback: Any, when_falsy: bool = False) -> Any:
    return fallback if isinstance(value, Undefined) or (when_falsy and not value) else value


_ENGINE = _Nunjucks(finalize=_text, keep_trailing_newline=True)
_ENGINE.globals = {}
_ENGINE.filters = {
    "capitalize": lambda value: _text(value).capitalize(),
    "default": _default,
    "dump": stringify,
    "first": lambda items: items[0],
    "join": lambda items, separator="": separator.join(map(_text, items)),
    "last": lambda items: items[-1],
    "length": len,
    "load": lambda text: _with_truthy_containers(json.loads(text)),
    "lower": lambda value: _text(value).lower(),
    "replace": lambda value, old, new: _text(value).replace(old, new),
    "safe": lambda value: value,
    "trim": lambda value: _text(value).strip(),
    "upper": lambda value: _text(value).upper(),
}


def is_template(text: str) -> bool:
    return "{{" in text or "{%" in text or "{#" in text


def render(text: str, variables: Mapping[str, Any]) -> str:
    if not is_template(text):
        return text
    try:
        rendered = _compiled(text).render(_with_truthy_containers(dict(variables)))
    except (TemplateError, TypeError, ValueError, LookupError, RecursionError) as error:
        raise NotCarriedError(f"the template {quote(text, 60)} cannot be rendered: {error}") from error
    return rendered.replace(_RETURN, "\r")


def render_unless_partial(text: str, variables: Mapping[str, Any]) -> str:
    """promptfoo leaves a prompt or variable alone when a tag in it is not closed on its line."""
    is_partial = re.search(r"(?m)\{%[^%]*$|\{\{[^}]*$|\{#[^#]*$", text) and "endraw" not in text
    return text if is_partial else render(text, variables)


def render_within(value: Any, variables: Mapping[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: render_within(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [render_within(item, variables) for item in value]
    return render(value, variables) if isinstance(value, str) else value


@lru_cache(maxsize=1024)
def _compiled(text: str) -> Template:
    tree = _ENGINE.parse(text.replace("\r", _RETURN))
    for node in tree.find_all(nodes.Node):
        if not isinstance(node, _ALIKE):
            raise TemplateError("it holds Nunjucks logic that is not imported")
        if isinstance(node, nodes.Name) and node.name == "env":
            raise TemplateError("it reads the environment, which must not be copied into a suite")
        if isinstance(node, nodes.Name) and node.name == "_conversation":
            raise TemplateError("it reads earlier tests' answers. Write the case with `turns`")
        if isinstance(node, nodes.Operand) and node.op in ("eq", "ne") and not _is_word(node.expr):
            raise TemplateError("JavaScript's == converts types, so only comparisons with words are imported")
    return _ENGINE.from_string(tree)


def _is_word(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Const) and isinstance(node.value, str) and node.value[:1].isalpha()


def _with_truthy_containers(value: Any) -> Any:
    """In JavaScript, [] and {} are true."""
    if isinstance(value, dict):
        return _Object({key: _with_truthy_containers(item) for key, item in value.items()})
    return _Array(map(_with_truthy_containers, value)) if isinstance(value, list) else value
