"""Identifies the code of a `python` check without running it, so that an edit to it can be seen."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from goldgate.checks.custom import PythonCheck
from goldgate.checks.scoring import all_checks
from goldgate.records.cases import Case
from goldgate.records.hashes import content_hash
from goldgate.user_code import name_of_function

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def check_code(cases: Iterable[Case], root: Path) -> dict[str, str]:
    """By name, where the source can be found. Comments, docstrings and layout are no part of it."""
    checks = (check for case in cases for check in all_checks(case) if isinstance(check, PythonCheck))
    functions = {
        check.expected
        if isinstance(check.expected, str)
        else name_of_function(check.expected): check.expected
        for check in checks
    }
    return {name: found for name in sorted(functions) if (found := _hash_of(functions[name], name, root))}


def _hash_of(function: Any, name: str, root: Path) -> str | None:
    module, _, attributes = name.rpartition(":")
    try:
        if isinstance(function, str):
            file = root / module if module.endswith(".py") else _find(module, [root, *map(Path, sys.path)])
        elif "<" not in attributes:
            file = Path(inspect.getfile(inspect.unwrap(function)))
        elif function.__name__ == "<lambda>":
            return None  # Its source is the whole line that holds it.
        else:
            return content_hash(list(_outline(ast.parse(textwrap.dedent(inspect.getsource(function))))))
        used = _statements(file, attributes.partition(".")[0], root, set()) if file else ()
        outlines = [list(_outline(statement)) for statement in used]
    except (OSError, SyntaxError, TypeError, ValueError, AttributeError):
        return None
    return content_hash(sorted(outlines)) if outlines else None


def _statements(file: Path, name: str, root: Path, seen: set[tuple[Path, str]]) -> Iterator[ast.stmt]:
    """Those that define a name, and all that they use in the project. The product may share their file."""
    if (file, name) in seen:
        return
    seen.add((file, name))
    body = ast.parse(file.read_bytes()).body
    for statement in body:
        if isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                if (alias.asname or alias.name) in (name, "*") and (
                    source := _source_of(statement, file, root)
                ):
                    yield from _statements(source, name if alias.name == "*" else alias.name, root, seen)
        elif name in _defined_by(statement):
            yield statement
            for node in ast.walk(statement):
                if isinstance(node, ast.Name):
                    yield from _statements(file, node.id, root, seen)
                elif isinstance(node, ast.Attribute) and (source := _module(node.value, body, file, root)):
                    yield from _statements(source, node.attr, root, seen)


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    if isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test):
        return set()
    nodes = list(ast.walk(statement))
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return assigned | {node.name for node in nodes if isinstance(node, _DEFINITIONS)}


def _source_of(statement: ast.ImportFrom, file: Path, root: Path, inside: str = "") -> Path | None:
    folders = [file.parents[statement.level - 1]] if statement.level else _folders(file, root)
    return _find(".".join(filter(None, (statement.module, inside))), folders)


def _module(node: ast.expr, body: list[ast.stmt], file: Path, root: Path) -> Path | None:
    """The project's file that an expression such as `helpers` names, if it was imported as a module."""
    name = ast.unparse(node)
    for statement in body:
        for alias in statement.names if isinstance(statement, ast.Import | ast.ImportFrom) else ():
            if (alias.asname or alias.name) == name:
                if isinstance(statement, ast.ImportFrom):
                    return _source_of(statement, file, root, alias.name)
                return _find(alias.name, _folders(file, root))
    return None


def _folders(file: Path, root: Path) -> list[Path]:
    return [root, *(folder for folder in file.parents if root in folder.parents)]


def _find(module: str, folders: Iterable[Path]) -> Path | None:
    stems = (folder.joinpath(*module.split(".")) for folder in folders)
    files = (file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py")))
    return next((file for file in files if file.is_file()), None)


def _outline(node: Any) -> Iterator[str]:
    """Unlike `ast.dump`, the same under every version of Python."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Constant):
        yield ascii(node.value)
    elif isinstance(node, ast.AST):
        yield type(node).__name__
        for field, value in ast.iter_fields(node):
            if inner := list(_outline(value)):
                yield from (field, *inner, ")")
    elif isinstance(node, list):
        for item in node:
            yield from _outline(item)
    elif node is not None:
        yield str(node)
