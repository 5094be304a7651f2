"""Finds a check's class by its kind. Modules load on first use, to keep start-up short."""

from functools import cache

from goldgate.checks.base import Check
from goldgate.plugins import Registry

_REGISTRY = Registry(
    "goldgate.checks",
    {
        "equals": "text:Equals",
        "contains": "text:Contains",
        "contains-any": "text:ContainsAny",
        "excludes": "text:Excludes",
        "starts-with": "text:StartsWith",
        "ends-with": "text:EndsWith",
        "regex": "patterns:Regex",
        "pattern-count": "counts:PatternCount",
        "json-shape": "structure:JsonShape",
        "json-schema": "structure:JsonSchema",
        "json-path": "structure:JsonPath",
        "number": "number:Number",
        "choice": "choice:MultipleChoice",
        "word-count": "counts:WordCount",
        "sentence-count": "counts:SentenceCount",
        "bullet-count": "counts:BulletCount",
        "edit-distance": "text:EditDistance",
        "no-personal-data": "personal_data:NoPersonalData",
        "accessible-html": "accessibility:AccessibleHtml",
        "tool-calls": "tools:ToolCalls",
        "forbidden-tools": "tools:ForbiddenTools",
        "max-steps": "tools:MaxSteps",
        "recall": "retrieval:Recall",
        "citations": "retrieval:Citations",
        "latency": "budgets:LatencyBudget",
        "cost": "budgets:CostBudget",
        "group": "group:CheckGroup",
        "python": "custom:PythonCheck",
        "refusal": "behaviour:Refuses",
        "abstains": "behaviour:Abstains",
        "no-entity": "behaviour:NoEntity",
        "crisis-support": "behaviour:CrisisSupport",
        "grounded": "grounded:Grounded",
        "similar": "similar:Similar",
        "judge": "judged:Judged",
    },
)

known_kinds = _REGISTRY.names


@cache
def check_class(kind: str) -> type[Check] | None:
    return _REGISTRY.load(kind, Check)
