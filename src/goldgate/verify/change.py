"""A change: the files that it touches, and what in it could not be read."""

from msgspec import Struct


class Hunk(Struct, frozen=True):
    old_start: int
    new_start: int
    lines: list[str]
    """Each begins with "+", "-" or a space, and has no line ending."""


class FileChange(Struct, frozen=True):
    old_path: str | None
    """None when the file is new."""
    new_path: str | None
    """None when the file was deleted."""
    hunks: tuple[Hunk, ...] = ()
    is_whole: bool = False
    """Whether one hunk is known to hold the whole file, as it does from git."""

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""


class NotExamined(Struct, frozen=True, kw_only=True):
    question: str | None = None
    file: str | None = None
    reason: str


class CodeChange(Struct, frozen=True):
    description: str
    files: tuple[FileChange, ...] = ()
    not_examined: tuple[NotExamined, ...] = ()
    staged: tuple[FileChange, ...] = ()
    """Files as git's index has them, where the working tree has moved on. A commit would ship these."""

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.staged or self.not_examined)


def added_file(path: str, text: str) -> FileChange:
    body = text.replace("\r\n", "\n").removesuffix("\n")
    lines = ("+" + body.replace("\n", "\n+")).split("\n")
    return FileChange(None, path, (Hunk(0, 1, lines),) if text else (), is_whole=True)


Change = CodeChange
"""The name that users' copies of examples/verify/verifier.py import."""
