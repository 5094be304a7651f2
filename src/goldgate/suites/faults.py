"""What is wrong with a case, in the words of the person who wrote it."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from goldgate.errors import InputError, did_you_mean
from goldgate.phrasing import listed, quote

_TYPE_NAMES = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}
# What other tools call the same thing.
_USUAL_NAMES = {
    **dict.fromkeys(("question", "query", "text", "message"), "input"),
    **dict.fromkeys(("answer", "output", "expected_output", "ideal", "target", "value"), "expected"),
    **dict.fromkeys(("assert", "asserts", "assertions"), "checks"),
    **dict.fromkeys(("name", "case_id", "test_id"), "id"),
    "type": "kind",
    "messages": "turns",
    "tests": "cases",
}


class CaseError(InputError):
    """Everything that is wrong with one case or check. The loader adds the file and line."""

    def __init__(self, *messages: str) -> None:
        super().__init__(*messages)
        self.messages = messages

    def __str__(self) -> str:
        return " ".join(self.messages)


def unknown_key(key: Any, known: Collection[str], otherwise: str = "") -> str:
    usual = _USUAL_NAMES.get(str(key).lower())
    hint = f' Did you mean "{usual}"?' if usual in known else did_you_mean(str(key), known)
    return (
        f"unknown key {quote(str(key))}.{hint or otherwise or f' The keys are: {listed(sorted(known), 30)}.'}"
    )


def field_faults(values: Mapping[str, Any], shape: type[msgspec.Struct]) -> list[str]:
    """Why `values` do not fit `shape`, key by key, where msgspec would stop at the first."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(shape)}
    faults = [unknown_key(key, fields) for key in values if key not in fields]
    for key, field in fields.items():
        if key in values:
            try:
                msgspec.convert(values[key], field.type)
            except msgspec.ValidationError as error:
                faults.append(_mismatch(key, values[key], str(error)))
        elif field.required:
            faults.append(f'"{key}" is missing.')
    return faults


def sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."


def _mismatch(key: str, value: Any, complaint: str) -> str:
    parts = re.fullmatch(r"Expected `([^`]*)`, got `[^`]*`(?: - at `\$(.*)`)?", complaint)
    if parts is None:
        return f'"{key}": {sentence(complaint.replace("`$", f"`{key}"))}'
    wanted = " or ".join(_TYPE_NAMES.get(name, name) for name in parts[1].split(" | ") if name != "null")
    if parts[2]:
        return f'"{key}{parts[2]}" must be {wanted}.'
    shown = msgspec.to_builtins(value, enc_hook=repr)
    return f'"{key}" must be {wanted}, not {quote(shown, 60)}.'
