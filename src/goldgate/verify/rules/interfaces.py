"""What others rely on: the signatures of public functions, and shared constants."""

import re
from collections.abc import Iterator, Sequence

from goldgate.verify.parsing.names import unpacked
from goldgate.verify.parsing.sources import FileEdit, SourceFile
from goldgate.verify.parsing.syntax import Node
from goldgate.verify.rules.hits import Signal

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


def find_signature_changes(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    product = [edit for edit in edits if edit.before.is_product_code and edit.before.language != "braces"]
    earlier = {edit: _public_functions(edit.before) for edit in product if edit.before.changed_lines}
    if not any(earlier.values()):
        return
    later = {edit: _public_functions(edit.after) for edit in edits if edit.after.is_product_code}
    anywhere = {name for functions in later.values() for name in functions}
    for edit, functions in earlier.items():
        for name, olds in functions.items():
            if name not in anywhere:
                yield Signal(edit.before, olds[0].offset, 0.7, f"{name}() is removed or renamed")
            news = later.get(edit, {}).get(name, [])
            for old, new in zip(olds, news, strict=True) if len(olds) == len(news) else ():
                if (was := _signature(old)) != (now := _signature(new)):
                    only_adds = now[: len(was)] == was and all(optional for _, optional in now[len(was) :])
                    reason = f"{name}() takes other parameters"
                    yield Signal(edit.after, new.offset, 0.55 if only_adds else 0.9, reason)


def _public_functions(source: SourceFile) -> dict[str, list[Node]]:
    functions: dict[str, list[Node]] = {}
    for function in source.syntax.nodes("function"):
        name = function.name
        is_private = (name[:1] in "_#" and name != "__init__") or function.text.startswith("private ")
        if is_private or (source.language == "python" and function.enclosing("function")):
            continue
        if function.field("name") or "export" in source.line_at(function.holder().offset):
            functions.setdefault(name, []).append(function)
    return functions


def _signature(function: Node) -> list[tuple[str, bool]]:
    """Each parameter's name, and whether a caller may leave it out."""
    return [
        (
            " ".join(name for name, _ in unpacked(item)) or item.text,
            item.kind == "optional" or bool(item.field("value")) or item.text.startswith(("*", ".")),
        )
        for item in function.parameters
    ]


def find_shared_constants(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    """Only a value that changes or goes away can break someone; a new one has no users yet."""
    for before, after in edits:
        if before.is_test or before.is_document or before.is_generated or not before.changed_lines:
            continue
        old, new = _constants(before), _constants(after)
        gone = old.keys() - new.keys()
        arrived = [offset for constant, offset in new.items() if constant not in old]
        for offset in arrived[: len(gone)]:
            yield Signal(after, offset, 0.7, "a port, path, URL or key name changes")
        if gone and not arrived and after.text:
            offset = min(old[constant] for constant in gone)
            yield Signal(before, offset, 0.55, "a port, path, URL or key name is removed")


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
