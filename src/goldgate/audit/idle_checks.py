"""Checks that no answer can fail, and that so only pad a score."""

import re
import string
from functools import lru_cache

from goldgate.checks.base import Check, CheckError, Context
from goldgate.checks.group import Group
from goldgate.checks.json_values import parse_setting
from goldgate.checks.patterns import PatternCount, Regex
from goldgate.checks.scoring import apply_check
from goldgate.checks.structure import JsonSchema
from goldgate.phrasing import quote
from goldgate.records.cases import Case
from goldgate.records.responses import Response

_VARIED_ANSWERS = ("x", "7", "?", "Größe 返品 😀", "Two\nlines.", string.printable, "word " * 4000)
_RESTRICTING_KEYWORDS = frozenset(
    """$ref $dynamicRef type enum const allOf anyOf oneOf not if required properties patternProperties
    additionalProperties unevaluatedProperties propertyNames minProperties maxProperties dependencies
    dependentRequired dependentSchemas items prefixItems unevaluatedItems contains minItems maxItems
    uniqueItems pattern format minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
    multipleOf""".split()  # noqa: SIM905
)
_CONTEXT = Context(Case("audit"), None)


def why_idle(check: Check) -> str | None:
    """Only patterns and schemas can be idle: the loader refuses the settings that would make others so."""
    if isinstance(check, Group) and not check.negate:
        return next(filter(None, map(why_idle, check.checks)), None)
    if isinstance(check, Regex | PatternCount) and _accepts_everything(check):
        matched = "no" if check.negate else "every"
        return f"its {check.kind} check can never fail: {quote(check.expected)} matches {matched} answer"
    if isinstance(check, JsonSchema) and check.expected not in (None, "") and not check.negate:
        schema = parse_setting(check.expected)
        if schema is True or _RESTRICTING_KEYWORDS.isdisjoint(schema):
            return f"its json-schema check can never fail on JSON: nothing in {quote(schema)} restricts it"
    return None


@lru_cache(maxsize=4096)
def _accepts_everything(check: Regex | PatternCount) -> bool:
    source = str(check.expected)
    if check.negate:
        return isinstance(check, Regex) and _cannot_match(source)
    # A ceiling or a "not followed by" fails only on the one thing it forbids, which these answers may lack.
    if "(?!" in source or "(?<!" in source or (isinstance(check, PatternCount) and check.max is not None):
        return False
    try:
        return all(apply_check(check, Response(text), _CONTEXT).passed for text in (*_VARIED_ANSWERS, source))
    except CheckError:
        return False


def _cannot_match(source: str) -> bool:
    """An unescaped $ or ^, as in "$50" or "x^2", asks for text after the end or before the start."""
    outside_classes = re.sub(r"\\.|\[[^\]]*\]", "_", source)
    return "|" not in outside_classes and bool(
        re.search(r"\(\?!\)|(?<![(?])\$[^\W_]|[^\W_]\^", outside_classes)
    )
