"""The JSON Schema of a case as users write it, for editors. The loader has the last word."""

from typing import Any

import msgspec

from goldgate.checks.building import MAX_WEIGHT, NEGATION
from goldgate.checks.registry import check_class, known_kinds
from goldgate.records.cases import Case, Tool
from goldgate.suites.cases import CASE_KEYS, TURN_KEYS

Schema = dict[str, Any]

_WEIGHT = {"type": "number", "exclusiveMinimum": 0, "maximum": MAX_WEIGHT}
_TEXT_OR_NUMBER = {"type": ["string", "number"]}


def case_schema() -> Schema:
    """Includes the checks of installed plugins."""
    kinds = {kind: shape for kind in known_kinds() if (shape := check_class(kind))}
    _, records = msgspec.json.schema_components([Case, *kinds.values()], schema_hook=lambda _: {})
    settings = {kind: records[shape.__name__] for kind, shape in kinds.items()}
    nested = {name: record for name, record in records.items() if name not in ("Case", "Turn", "CheckSpec")}
    for shape in kinds.values():
        nested.pop(shape.__name__, None)
    checks = _one_or_more({"$ref": "#/$defs/check"})
    fields = (
        records["Case"]["properties"] | _written_forms() | {"checks": checks, "draft": {"type": "boolean"}}
    )
    has_check = [{"required": [key]} for key in ("checks", "kind", "expected")]
    has_input = [{"required": [key]} for key in ("input", "prompt")]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "goldgate case",
        **_with_check({key: fields[key] for key in sorted(CASE_KEYS)}, settings),
        "allOf": [
            {"anyOf": [*has_input, {"required": ["turns"]}, {"required": ["vars"]}]},
            {"anyOf": [*has_check, {"required": ["turns"]}, {"required": ["draft"]}]},
        ],
        "$defs": {
            **nested,
            "check": _with_check({}, settings) | {"anyOf": has_check[1:]},
            "turn": _with_check({key: fields[key] for key in sorted(TURN_KEYS)}, settings)
            | {"anyOf": has_input},
        },
    }


def _written_forms() -> dict[str, Schema]:
    """Where what users write differs from the record that it becomes."""
    wrapped_tool = {"type": "object", "required": ["type"], "properties": {"type": {"const": "function"}}}
    return {
        "id": _TEXT_OR_NUMBER | {"minLength": 1},
        "input": {"description": "Any JSON value."},
        "prompt": {"description": "Another name for input."},
        "weight": _WEIGHT,
        "tags": _one_or_more(_TEXT_OR_NUMBER),
        "category": _TEXT_OR_NUMBER,
        "threshold": {"type": "number", "minimum": 0, "maximum": 1},
        "max_steps": {"type": "integer", "minimum": 1},
        "images": _one_or_more({"type": "string"}),
        "turns": {"type": "array", "items": {"anyOf": [{"type": "string"}, {"$ref": "#/$defs/turn"}]}},
        "tools": {"type": "array", "items": {"anyOf": [{"$ref": f"#/$defs/{Tool.__name__}"}, wrapped_tool]}},
        "references": {"type": "object", "propertyNames": {"enum": ["pass", "fail"]}},
    }


def _one_or_more(item: Schema) -> Schema:
    return {"anyOf": [{"type": "array", "items": item}, item]}


def _with_check(own: dict[str, Schema], settings: dict[str, Schema]) -> Schema:
    """An object with keys of its `own`, beside which stand the settings of the check that it names."""
    kinds = {"enum": [prefix + kind for kind in settings for prefix in ("", NEGATION)]}
    with_no_kind = {
        "if": {"required": ["expected"]},
        "then": _only(own, settings["equals"]),
        "else": _only(own, {}),
    }
    by_kind = [
        {"if": {"properties": {"kind": {"enum": [kind, NEGATION + kind]}}}, "then": _only(own, record)}
        for kind, record in settings.items()
    ]
    return {
        "type": "object",
        "properties": own | {"kind": kinds, "weight": _WEIGHT},
        "if": {"required": ["kind"]},
        "then": {"allOf": by_kind},
        "else": with_no_kind,
    }


def _only(own: dict[str, Schema], record: Schema) -> Schema:
    return {
        "properties": record.get("properties", {}) | dict.fromkeys(own, True),
        "required": [key for key in record.get("required", ()) if key != "kind"],
        "additionalProperties": False,
    }
