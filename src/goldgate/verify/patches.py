"""Reads unified diffs, as git, `diff -u` and mailed patches write them.

unidiff is no help here: it drops lines added beyond a hunk's count, and misreads quoted names and some with
spaces.
"""

import os
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from goldgate.errors import InputError
from goldgate.verify.change import FileChange, Hunk

_HUNK = re.compile(r"@@ -(\d{1,12})(?:,(\d{1,12}))? \+(\d{1,12})(?:,(\d{1,12}))? @@")
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_ESCAPES = {b"a": b"\a", b"b": b"\b", b"t": b"\t", b"n": b"\n", b"v": b"\v", b"f": b"\f", b"r": b"\r"}


class Patch(NamedTuple):
    files: list[FileChange]
    binary: list[FileChange]
    """Named by the patch, without their content."""
    submodules: list[FileChange]


@dataclass
class _PatchedFile:
    old_path: str | None = None
    new_path: str | None = None
    hunks: list[Hunk] = field(default_factory=list)
    binary: bool = False
    submodule: bool = False
    awaits_names: bool = False
    """Opened by `diff --git`, so that a `---` line belongs to it and opens no new entry."""


def parse_patch(text: str, name: str = "the patch", whole_files: bool = False) -> Patch:
    if "\x1b[" in text and re.search(r"(?m)^\x1b\[[\d;]*m@@ ", text):
        text = re.sub(r"\x1b\[[\d;]*m", "", text)
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    entries: list[_PatchedFile] = []
    index = 0
    while index < len(lines):
        if lines[index].startswith("@@"):
            if not entries:
                raise InputError(f"{name}:{index + 1}: a hunk comes before any file name. Pass a whole diff.")
            hunk, index = _read_hunk(lines, index, name)
            entries[-1].hunks.append(hunk)
            entries[-1].awaits_names = False
        else:
            index = _read_header(lines, index, entries)
    patch = Patch([], [], [])
    for entry in entries:
        group = patch.submodules if entry.submodule else patch.binary if entry.binary else patch.files
        is_whole = whole_files or not (entry.old_path and entry.new_path)
        group.append(FileChange(entry.old_path, entry.new_path, tuple(entry.hunks), is_whole))
    return patch


def _names_follow(lines: list[str], index: int) -> bool:
    return lines[index].startswith("--- ") and "".join(lines[index + 1 : index + 2]).startswith("+++ ")


def _read_header(lines: list[str], index: int, entries: list[_PatchedFile]) -> int:
    line = lines[index]
    current = entries[-1] if entries and entries[-1].awaits_names else None
    if line.startswith("diff --git "):
        entries.append(_PatchedFile(*_git_names(line.removeprefix("diff --git ")), awaits_names=True))
    elif _names_follow(lines, index):
        if current is None:
            entries.append(current := _PatchedFile())
        current.old_path, current.new_path = _without_prefixes(_name(line[4:]), _name(lines[index + 1][4:]))
        current.awaits_names = False
        return index + 2
    elif current is not None:
        _read_extended_header(line, current)
    elif line.startswith("Binary files ") and line.endswith(" differ"):
        old, _, new = line.removeprefix("Binary files ").removesuffix(" differ").partition(" and ")
        entries.append(_PatchedFile(*_without_prefixes(_name(old), _name(new)), binary=True))
    return index + 1


def _read_extended_header(line: str, entry: _PatchedFile) -> None:
    if line.startswith(("new file mode", "copy from ")):
        entry.old_path = None
    elif line.startswith("deleted file mode"):
        entry.new_path = None
    elif line.startswith("rename from "):
        entry.old_path = _name(line.removeprefix("rename from "))
    elif line.startswith(("rename to ", "copy to ")):
        entry.new_path = _name(line.split(" ", 2)[2])
    elif line.startswith(("Binary files ", "GIT binary patch")):
        entry.binary = True
    if line.startswith(("index ", "new file mode", "deleted file mode")) and line.endswith(" 160000"):
        entry.submodule = True


def _read_hunk(lines: list[str], index: int, name: str) -> tuple[Hunk, int]:
    header = _HUNK.match(lines[index])
    if header is None:
        raise InputError(f"{name}:{index + 1}: not a two-sided hunk. Diff against one parent: git diff REV.")
    old_left, new_left = int(header[2] or 1), int(header[4] or 1)
    body, last_added = [], -1
    for end in range(index + 1, len(lines)):
        line = lines[end] or " "  # editors and mailers strip the space of an empty context line
        sign = line[0]
        if sign == "\\":
            continue
        if sign not in "+- ":
            break
        if old_left <= 0 and new_left <= 0 and end > last_added:
            # Lines beyond the header's count are kept up to an added one, which must not go unexamined.
            last_added = _next_added(lines, end)
            if last_added < 0:
                break
        old_left -= sign != "+"
        new_left -= sign != "-"
        body.append(line)
    else:
        end = len(lines)
    if old_left > 0 or new_left > 0:
        raise InputError(
            f"{name}:{index + 1}: this hunk is shorter than its header says. Pass the whole diff."
        )
    return Hunk(int(header[1]), int(header[3]), body), end


def _next_added(lines: list[str], start: int) -> int:
    """Where a line is next added, before anything that is no line of a hunk; or -1."""
    for index in range(start, len(lines)):
        if lines[index].startswith("+"):
            return index
        if not lines[index].startswith((" ", "-")) or _names_follow(lines, index):
            break
    return -1


def _git_names(names: str) -> tuple[str | None, str | None]:
    """Names may hold spaces, so the line is cut in the middle. A rename spells both out later."""
    if quoted := re.fullmatch(f"({_QUOTED}) ({_QUOTED})", names):
        return _without_prefixes(_name(quoted[1]), _name(quoted[2]))
    middle = len(names) // 2
    return _without_prefixes(names[:middle], names[middle + 1 :])


def _name(text: str) -> str | None:
    if quoted := re.match(_QUOTED, text):
        escaped = quoted[0][1:-1].encode("utf-8", "replace")
        return os.fsdecode(re.sub(rb"\\([0-3][0-7]{2}|.)", _unescape, escaped))
    # Git ends a name that holds spaces with a tab, so without one, trailing spaces are an editor's.
    name = text.partition("\t")[0] if "\t" in text else text.rstrip(" ")
    return None if name == "/dev/null" else name


def _unescape(found: re.Match[bytes]) -> bytes:
    return bytes([int(found[1], 8)]) if len(found[1]) == 3 else _ESCAPES.get(found[1], found[1])


def _without_prefixes(old: str | None, new: str | None) -> tuple[str | None, str | None]:
    """Drops git's a/ and b/, or its mnemonic prefixes. Equal names had none."""
    if old != new and all(name is None or re.match("[abciwo12]/", name) for name in (old, new)):
        return old and old[2:], new and new[2:]
    return old, new
