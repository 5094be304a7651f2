"""A language: a tree-sitter grammar, and a TOML file beside this one.

The file's `kinds` give the grammar's node types their common names. Its `roles` are queries for what rules
start from, each capturing a `@node`.
"""

import re
import tomllib
from functools import cache
from importlib import import_module, resources

from tree_sitter import Language, Parser, Query, Tree

Stretch = tuple[int, str]
"""Text to parse, and the offset in the file that it stands for."""

DEEPEST = 40
"""How far any rule descends or climbs, which bounds its time and its recursion."""

_GRAMMARS = {
    "python": ("tree_sitter_python", "language", "python.toml"),
    "javascript": ("tree_sitter_javascript", "language", "javascript.toml"),
    "typescript": ("tree_sitter_typescript", "language_typescript", "javascript.toml"),
    "tsx": ("tree_sitter_typescript", "language_tsx", "javascript.toml"),
}
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")


class Grammar:
    def __init__(self, name: str) -> None:
        package, function, file = _GRAMMARS[name]
        table = tomllib.loads(resources.files(__package__).joinpath(file).read_text("utf-8"))
        self.language = Language(getattr(import_module(package), function)())
        self.kinds = {type_: kind for kind, types in table["kinds"].items() for type_ in types.split()}
        tables = [table["roles"], table.get(f"{package.removeprefix('tree_sitter_')}_roles", {})]
        patterns = [(role, pattern) for roles in tables for role in roles for pattern in roles[role]]
        self.roles = [role for role, _ in patterns]
        self.query = Query(self.language, "\n".join(pattern for _, pattern in patterns))
        self.empty = self.parse("").root_node

    def parse(self, text: str) -> Tree:
        # One byte for each character, so that the tree's offsets are the text's.
        return Parser(self.language).parse(_NOT_ASCII.sub("_", text).encode())


grammar_named = cache(Grammar)
