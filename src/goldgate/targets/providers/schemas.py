"""A user's JSON schema in the form that each provider's structured output takes."""

from typing import Any

from goldgate.records.responses import as_text

_Schema = dict[str, Any]
_KEPT = ("type", "enum", "const", "title", "description", "required", "$ref")
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid")


def openai_schema_format(schema: _Schema) -> _Schema:
    return {"name": "answer", "schema": schema, "strict": _is_closed(schema)}


def _is_closed(schema: Any) -> bool:
    """OpenAI's strict mode refuses a schema in which any object has optional or extra properties."""
    if isinstance(schema, list):
        return all(map(_is_closed, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        all_required = set(schema.get("properties", ())) == set(schema.get("required", ()))
        if not all_required or schema.get("additionalProperties") is not False:
            return False
    return all(map(_is_closed, schema.values()))


def narrowed_schema(schema: Any) -> Any:
    """For Anthropic and Bedrock, which refuse open objects and most bounds.

    As in Anthropic's SDK, objects are closed, and what cannot be enforced is put in the description.
    """
    if not isinstance(schema, dict):
        return schema
    narrowed: _Schema = {}
    unenforced = []
    for key, value in schema.items():
        if key in ("properties", "$defs", "definitions") and isinstance(value, dict):
            narrowed[key] = {name: narrowed_schema(part) for name, part in value.items()}
        elif key in ("anyOf", "oneOf", "allOf") and isinstance(value, list):
            narrowed["anyOf" if key == "oneOf" else key] = list(map(narrowed_schema, value))
        elif key == "items":
            narrowed[key] = narrowed_schema(value)
        elif key in _KEPT or value in {"format": _FORMATS, "minItems": (0, 1)}.get(key, ()):
            narrowed[key] = value
        elif key not in ("additionalProperties", "$schema"):
            unenforced.append(f"{key}: {as_text(value)}")
    types = schema.get("type", "object" if "properties" in schema else None)
    if "object" in (types if isinstance(types, list) else [types]):
        narrowed = {"type": types, "properties": {}, **narrowed, "additionalProperties": False}
    if unenforced:
        bounds = f"{{{', '.join(unenforced)}}}"
        narrowed["description"] = "\n\n".join(filter(None, (as_text(schema.get("description")), bounds)))
    return narrowed
