"""What others rely on: the signatures of public functions, and shared constants."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldgate.verify.rules.sources import FileEdit, Signal, SourceFile

_SETTING = re.compile(
    r"""[\s-]*+(?:(?:export|const|let|var|ENV) )*+["']?([\w.-]++)["']?(?:: \w+(?= =))? ?[:=] ?"""
    r"""(?:\\?\s)*+(.+)"""
)
_SHARED_NAME = re.compile(
    r"(?i)(?:^|[_.-]|(?-i:(?<=[a-z])(?=[A-Z])))(?:port|host|url|uri|path|dir|endpoint|route|prefix"
    r"|key|topic|queue|bucket|header)"
    r"(?:s|_?name)?$"
)
_LITERAL = re.compile(r"""["'`][^"'`]+["'`]|\b\d{2,5}\b""")
_ADDRESS = re.compile(
    r"""https?://[^\s"'`]+|(?<=["'`])/[\w/{}<>:.-]+(?=["'`])|(?:(?<=listen\()|(?<=EXPOSE )"""
    r"""|(?<=port=))\d{2,5}"""
    r"""|(?:(?<=getenv\(["'])|(?<=environ\[["'])|(?<=environ\.get\(["'])|(?<=process\.env\.))\w+"""
    r"""|(?<=- ["'])\d{2,5}:\d{2,5}"""
)


class _Signature(NamedTuple):
    offset: int
    parameters: tuple[tuple[str, bool], ...]
    """Each one's name, and whether a caller may leave it out."""


def find_signature_changes(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    sides = [
        (edit, _signatures(edit.before))
        for edit in edits
        if edit.before.is_product_code and edit.before.language != "braces" and edit.before.changed_lines
    ]
    if not any(old for _, old in sides):
        return
    now = {edit: _signatures(edit.after) for edit in edits if edit.after.is_product_code}
    anywhere = {name for signatures in now.values() for name in signatures}
    for edit, old in sides:
        before, after = edit
        for name, earlier in old.items():
            later = now.get(edit, {}).get(name, [])
            if name not in anywhere:
                yield Signal(
                    before.path, before.line_number(earlier[0].offset), 0.7, f"{name}() is removed or renamed"
                )
            elif len(later) == len(earlier):
                for was, new in zip(earlier, later, strict=True):
                    if was.parameters != new.parameters:
                        probability = 0.9 if _breaks_callers(was, new) else 0.55
                        yield Signal(
                            after.path,
                            after.line_number(new.offset),
                            probability,
                            f"{name}() takes other parameters",
                        )


def _signatures(source: SourceFile) -> dict[str, list[_Signature]]:
    """Of the functions that other files can call."""
    syntax = source.syntax
    signatures: dict[str, list[_Signature]] = {}
    for function in syntax.nodes("function"):
        name, holder = syntax.name_of(function), syntax.holder(function)
        is_private = (name[:1] in "_#" and name != "__init__") or syntax.text(function).startswith("private ")
        is_local = source.language == "python" and "function" in map(syntax.kind, syntax.around(function))
        if is_private or is_local:
            continue
        if function.child_by_field_name("name") or "export" in source.line_at(syntax.offset(holder)):
            parameters = tuple(
                (
                    " ".join(variable for variable, _ in syntax.unpacked(item)) or syntax.text(item),
                    syntax.kind(item) == "optional"
                    or item.child_by_field_name("value") is not None
                    or syntax.text(item).startswith(("*", ".")),
                )
                for item in syntax.parameters(function)
            )
            signatures.setdefault(name, []).append(_Signature(syntax.offset(function), parameters))
    return signatures


def _breaks_callers(was: _Signature, new: _Signature) -> bool:
    kept, extra = new.parameters[: len(was.parameters)], new.parameters[len(was.parameters) :]
    return kept != was.parameters or not all(optional for _, optional in extra)


def find_shared_constants(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    """Only a value that changes or goes away can break someone; a new one has no users yet."""
    for before, after in edits:
        if before.is_test or before.is_document or before.is_generated or not before.changed_lines:
            continue
        old, new = _constants(before), _constants(after)
        gone = old.keys() - new.keys()
        arrived = [offset for constant, offset in new.items() if constant not in old]
        if gone and arrived:
            for offset in arrived[: len(gone)]:
                yield Signal(
                    after.path, after.line_number(offset), 0.7, "a port, path, URL or key name changes"
                )
        elif gone and after.text:
            line = before.line_number(min(old[constant] for constant in gone))
            yield Signal(before.path, line, 0.55, "a port, path, URL or key name is removed")


def _constants(source: SourceFile) -> dict[str, int]:
    """Those on changed lines, each with its offset."""
    constants: dict[str, int] = {}
    for offset, line in source.changed_lines_at():
        if line.lstrip().startswith(("#", "//", "*")) or len(line) > 400:
            continue
        setting = _SETTING.match(line)
        if setting and _SHARED_NAME.search(setting[1]):
            values = _LITERAL.findall(setting[2]) if source.is_code else [setting[2]]
        else:
            values = _ADDRESS.findall(line) if re.search(r"/|listen|EXPOSE|port=|env|- [\"']", line) else []
        for value in values:
            if source.is_code and source.code.startswith("~", offset):
                continue  # inside a docstring
            constants.setdefault(value.strip("\"'`, "), offset)
    return constants
