"""Builds a case from the keys that a user wrote, or says everything that is wrong with them."""

import binascii
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from goldgate.checks.base import Check
from goldgate.checks.building import MAX_WEIGHT, NEGATION, CaseError, bad_weight, build_check, settings_of
from goldgate.limits import MAX_LINE_BYTES, MIB
from goldgate.phrasing import quote
from goldgate.records.cases import Case, Image, Turn
from goldgate.validation import field_faults, unknown_key

CASE_KEYS = frozenset(Case.__struct_fields__) - {"hash"} | {"prompt"}
ROW_KEYS = CASE_KEYS | {"expected", "kind"}
"""With those of the check that a row may hold inline."""
TURN_KEYS = frozenset({"input", "prompt", "checks"})

_NO_CHECK = 'has no check, so it could never fail. Add "expected", "kind" or "checks", or "draft": true.'
_IMAGE_SIGNATURES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"(?s)RIFF....WEBP",
}


class CaseBuilder:
    def __init__(self, folder: Path | None, allowed_kinds: Collection[str] | None = None) -> None:
        """Images are read from `folder`; with None, no file is read."""
        self._folder = folder
        self.allowed_kinds = allowed_kinds

    def build(
        self, values: dict[str, Any], shared_checks: Sequence[Any] = (), is_draft: bool = False
    ) -> Case:
        """The case, not yet hashed. Raises CaseError."""
        faults: list[str] = []
        fields, inline = self._split(values, CASE_KEYS, faults)
        checks = self._checks(inline, [*_as_list(fields.pop("checks", None)), *shared_checks], faults)
        turns = self._turns(fields.pop("turns"), faults) if "turns" in fields else ()
        if not (faults or is_draft or checks or any(turn.checks for turn in turns)):
            faults.append(_NO_CHECK + _misplaced_checks(fields))
        if turns:
            if fields.get("input") not in (None, turns[-1].input):
                faults.append('has both "input" and "turns". Make the input the last of the turns.')
            fields["input"] = turns[-1].input
        elif not ("input" in fields or fields.get("vars") or values.get("turns")):
            faults.append('"input" is missing.')
        images = self._images(fields.pop("images"), faults) if "images" in fields else ()
        _expand_short_forms(fields)
        try:
            case = msgspec.convert(fields, Case)
            faults += _range_faults(case)
        except msgspec.ValidationError:
            faults += field_faults(fields, Case)
        if faults:
            raise CaseError(*faults)
        return replace(case, checks=checks, turns=turns, images=images)

    def _split(
        self, values: Mapping[str, Any], own_keys: frozenset[str], faults: list[str]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """The keys of the case or turn itself, and those of its inline check. Null means absent."""
        settings = self._inline_settings(values)
        fields: dict[str, Any] = {}
        inline: dict[str, Any] = {}
        for key, value in values.items():
            if (
                value is None
                and key not in ("input", "expected")
                and key in {*own_keys, "kind", *(settings or ())}
            ):
                continue
            if key in own_keys and not (key == "threshold" and key in (settings or ())):
                fields[key] = value
            elif settings is None or key in settings:
                inline[key] = value
            else:
                known = {*own_keys, *settings, "kind", "expected"}
                faults.append(unknown_key(key, known, _where_else(values.get("kind"))))
        if "prompt" in fields:
            if fields.get("input") is not None:
                faults.append('has both "input" and "prompt", which are two names for one thing. Keep one.')
            fields["input"] = fields.pop("prompt")
        return fields, inline

    def _inline_settings(self, values: Mapping[str, Any]) -> Collection[str] | None:
        """The keys that the inline check may have. None when its kind is at fault."""
        kind = values.get("kind")
        if kind is None:
            if "expected" not in values:
                return ()
            kind = "python" if callable(values["expected"]) else "equals"
        if not isinstance(kind, str):
            return None
        if self.allowed_kinds is not None and kind.removeprefix(NEGATION) not in self.allowed_kinds:
            return None
        return {*settings, "expected"} if (settings := settings_of(kind)) else None

    def _checks(self, inline: dict[str, Any], specs: list[Any], faults: list[str]) -> tuple[Check, ...]:
        checks = []
        for spec in [inline, *specs] if inline else specs:
            try:
                checks.append(build_check(spec, self.allowed_kinds))
            except CaseError as error:
                faults += error.messages
        return tuple(checks)

    def _turns(self, written: Any, faults: list[str]) -> tuple[Turn, ...]:
        if not isinstance(written, list | tuple):
            faults.append('"turns" must be a list, such as [{"input": "Hello"}, {"input": "Bye"}].')
            return ()
        turns = []
        for number, turn in enumerate(written, 1):
            found: list[str] = []
            values = turn if isinstance(turn, Mapping) else {"input": turn}
            fields, inline = self._split(values, TURN_KEYS, found)
            if "input" not in fields:
                found.append('"input" is missing.')
            checks = self._checks(inline, _as_list(fields.get("checks")), found)
            turns.append(Turn(fields.get("input"), checks))
            faults += [f"turn {number}: {fault}" for fault in found]
        return tuple(turns)

    def _images(self, sources: Any, faults: list[str]) -> tuple[Any, ...]:
        images = []
        for source in _as_list(sources):
            try:
                images.append(_load_image(source, self._folder))
            except CaseError as error:
                faults += error.messages
        return tuple(images)


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _expand_short_forms(fields: dict[str, Any]) -> None:
    # A table spells out a weight of 1 that JSON leaves out, and both must have one hash.
    if fields.get("weight") == 1 and fields["weight"] is not True:
        del fields["weight"]
    for key in ("id", "category"):
        if type(fields.get(key)) in (int, float):
            fields[key] = str(fields[key])
    if isinstance(tags := fields.get("tags"), str):
        fields["tags"] = [tag.strip() for tag in tags.replace(";", ",").split(",") if tag.strip()]
    elif isinstance(tags, list):
        fields["tags"] = [str(tag) if type(tag) is int else tag for tag in tags]
    if "tools" in fields and isinstance(tools := fields["tools"], list | tuple):
        fields["tools"] = [_unwrapped(tool) for tool in tools]


def _unwrapped(tool: Any) -> Any:
    """OpenAI writes a tool as {"type": "function", "function": {...}}, or with the type beside its name."""
    if not isinstance(tool, Mapping):
        return tool
    if tool.keys() <= {"type", "function"} and "function" in tool:
        return tool["function"]
    return {key: value for key, value in tool.items() if (key, value) != ("type", "function")}


def _range_faults(case: Case) -> list[str]:
    faults = []
    if not case.id.strip():
        faults.append('"id" is empty.')
    if not 0 < case.weight <= MAX_WEIGHT:
        faults.append(bad_weight(case.weight))
    if case.threshold is not None and not 0 <= case.threshold <= 1:
        faults.append(f'"threshold" runs from 0 to 1, not {case.threshold:g}. Write 0.85 for 85 points.')
    if case.max_steps is not None and case.max_steps < 1:
        faults.append(f'"max_steps" must be at least 1, not {case.max_steps}.')
    for key in case.references or ():
        if key not in ("pass", "fail"):
            faults.append(f'"references": {unknown_key(key, ("pass", "fail"))}')
    if case.tools:
        names = Counter(tool.name for tool in case.tools)
        faults += [f"two tools are named {quote(name)}." for name in sorted(names) if names[name] > 1]
    return faults


def _where_else(kind: str | None) -> str:
    not_a_setting = f" It is no setting of {quote(kind)}." if kind else ""
    return f'{not_a_setting} Put your own data under "metadata".'


def _misplaced_checks(fields: dict[str, Any]) -> str:
    for key in ("vars", "metadata", "input"):
        if isinstance(inner := fields.get(key), dict) and inner.keys() & {"checks", "expected", "assert"}:
            return f' Those inside "{key}" are only data: move them up a level.'
    return ""


def _load_image(source: Any, folder: Path | None) -> Image:
    """`folder` is None where no file may be read."""
    if not isinstance(source, str | Path):
        raise CaseError('"images" must list file paths or data URLs.')
    text = str(source)
    data = _from_data_url(text) if text.startswith("data:") else _from_file(text, folder)
    for media_type, signature in _IMAGE_SIGNATURES.items():
        if re.match(signature, data):
            return Image(media_type, binascii.b2a_base64(data, newline=False).decode())
    raise CaseError(f"the image {quote(text, 60)} is not a PNG, JPEG, GIF or WebP picture.")


def _from_data_url(url: str) -> bytes:
    try:
        return binascii.a2b_base64("".join(url.partition(";base64,")[2].split()), strict_mode=True)
    except ValueError as error:
        raise CaseError(f"the image {quote(url, 60)} is not valid base64.") from error


def _from_file(name: str, folder: Path | None) -> bytes:
    if folder is None:
        raise CaseError(f"the image {quote(name)} must be a data URL here: no file is read.")
    if name.startswith(("http://", "https://")):
        raise CaseError(
            f"the image {quote(name)} is not fetched. Save it beside the suite and give its path."
        )
    try:
        with (folder / name.replace("\\", "/")).open("rb") as file:
            data = file.read(MAX_LINE_BYTES + 1)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        raise CaseError(
            f"the image {quote(name)} cannot be read: {why}. Paths start at the suite."
        ) from error
    if len(data) > MAX_LINE_BYTES:
        raise CaseError(f"the image {quote(name)} is over the limit of {MAX_LINE_BYTES // MIB} MiB.")
    return data
