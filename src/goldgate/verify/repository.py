"""Collects a change from git, whatever the user's own diff settings are."""

import os
import subprocess
import tempfile
from io import BytesIO
from pathlib import Path, PurePosixPath

from goldgate.decoding import detect_encoding, is_utf8
from goldgate.errors import InputError
from goldgate.phrasing import quote
from goldgate.verify.change import CodeChange, FileChange, NotExamined, added_file
from goldgate.verify.patches import Patch, parse_patch

_SNIFFED_BYTES = 8000
_DIFF = (
    *("-c", "core.quotePath=true", "-c", "diff.suppressBlankEmpty=false", "diff"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--src-prefix=a/", "--dst-prefix=b/"),
    *("--find-renames", "--submodule=short", "--ignore-submodules=none", "--diff-algorithm=myers"),
    *("--unified=100000000", f"-O{os.devnull}"),
)


class Repository:
    def __init__(self, inside: Path) -> None:
        self.top = inside
        found = self._run("rev-parse", "--show-toplevel")
        if found.returncode:
            raise InputError(
                f"git says: {_decode(found.stderr).strip()}\n"
                "Run this inside a git repository, or pipe a patch to `goldgate verify -`."
            )
        self.top = Path(os.fsdecode(found.stdout.removesuffix(b"\n")))

    def starting_point(self, base: str) -> str:
        """Where this branch left `base`: what others have added there since is no part of the change."""
        if commit := self._resolve(f"{base}^{{commit}}"):
            return self._run("merge-base", commit, "HEAD").stdout.decode().strip() or commit
        if tree := self._resolve(f"{base}^{{tree}}"):
            return tree
        if base == "HEAD":  # nothing is committed yet
            return self._output("hash-object", "-t", "tree", "--stdin").decode().strip()
        raise InputError(
            f"--base {quote(base)} names no revision. Check the name, or fetch it into a shallow clone."
        )

    def stored(self, revision: str, path: str) -> bytes | None:
        """A file's bytes at a revision; the revision "" is the index."""
        found = self._run("cat-file", "blob", f"{revision or ':0'}:{path}")
        return None if found.returncode else found.stdout

    def staged_change(self, start: str, description: str) -> CodeChange:
        files, not_examined = self._tracked(start, staged=True)
        return CodeChange(description, tuple(files), tuple(not_examined))

    def whole_change(self, start: str, description: str) -> CodeChange:
        files, not_examined = self._tracked(start, staged=False)
        for path in self._paths("ls-files", "-z", "--others", "--exclude-standard"):
            content = self._working_text(path)
            if isinstance(content, NotExamined):
                not_examined.append(content)
            else:
                files.append(added_file(path, content))
        names = ("diff", "-z", "--name-only", "--no-renames", "--no-relative", f"-O{os.devnull}")
        outdated = set(self._paths(*names, "--cached", start, "--")).intersection(self._paths(*names))
        staged = (
            [file for file in self._tracked(start, staged=True)[0] if file.path in outdated]
            if outdated
            else []
        )
        return CodeChange(description, tuple(files), tuple(not_examined), tuple(staged))

    def _tracked(self, start: str, staged: bool) -> tuple[list[FileChange], list[NotExamined]]:
        patch = _parse(self._output(*_DIFF, *(["--cached"] if staged else []), start, "--"))
        files: list[FileChange] = []
        not_examined = [NotExamined(file=file.path, reason="submodule") for file in patch.submodules]
        doubtful = patch.binary
        for file in patch.files:
            # An attribute can make git print a binary or UTF-16 file as if it were text.
            head = "".join(line for hunk in file.hunks for line in hunk.lines[:20])
            (doubtful if "\0" in head else files).append(file)
        for file in doubtful:
            again = self._diff_as_text(file, start, staged)
            if isinstance(again, NotExamined):
                not_examined.append(again)
            else:
                files.append(again)
        return (
            [file for file in files if _counts(file.path)],
            [item for item in not_examined if _counts(item.file or "")],
        )

    def _diff_as_text(self, file: FileChange, start: str, staged: bool) -> FileChange | NotExamined:
        """Git also says "binary" of UTF-16, and of any file that an attribute marks so."""
        before = _text_of(file.path, self.stored(start, file.old_path)) if file.old_path else ""
        after: str | NotExamined = ""
        if file.new_path:
            after = (
                _text_of(file.path, self.stored("", file.path)) if staged else self._working_text(file.path)
            )
        if isinstance(after, NotExamined):
            return after
        if isinstance(before, NotExamined):
            return added_file(file.path, after) if file.new_path else before
        with tempfile.TemporaryDirectory() as folder:
            sides = Path(folder, "before"), Path(folder, "after")
            for side, text in zip(sides, (before, after), strict=True):
                side.write_bytes(text.replace("\0", " ").encode())
            patch = _parse(self._output(*_DIFF, "--no-index", "--text", "--", *map(str, sides), worst_code=1))
        return FileChange(file.old_path, file.new_path, patch.files[0].hunks if patch.files else (), True)

    def _working_text(self, path: str) -> str | NotExamined:
        location = self.top / path
        if location.is_symlink():
            return NotExamined(file=path, reason="symbolic link")
        if location.is_dir():
            return NotExamined(file=path.rstrip("/"), reason="nested repository")
        try:
            with location.open("rb") as stream:
                head = stream.read(_SNIFFED_BYTES)
                return _text_of(path, head if _is_binary(head) else head + stream.read())
        except OSError as error:
            return NotExamined(file=path, reason=f"cannot be read: {error.strerror}")

    def _paths(self, *arguments: str) -> list[str]:
        paths = map(os.fsdecode, self._output(*arguments).split(b"\0"))
        return [path for path in paths if path and _counts(path)]

    def _resolve(self, name: str) -> str:
        found = self._run("rev-parse", "--verify", "--quiet", "--end-of-options", name)
        return "" if found.returncode else found.stdout.decode().strip()

    def _output(self, *arguments: str, worst_code: int = 0) -> bytes:
        finished = self._run(*arguments)
        if not 0 <= finished.returncode <= worst_code:
            raise InputError(f"git could not list the change: {_decode(finished.stderr).strip()}")
        return finished.stdout

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        environment = {name: value for name, value in os.environ.items() if name != "GIT_DIFF_OPTS"}
        try:
            return subprocess.run(
                ["git", *arguments], cwd=self.top, env=environment, input=b"", capture_output=True
            )
        except FileNotFoundError as error:
            raise InputError(
                "git is not installed. Install it, or pipe a patch to `goldgate verify -`."
            ) from error


def change_from_patch(data: bytes, name: str) -> CodeChange:
    text = _decode(data)
    patch = parse_patch(text, name)
    if text.strip() and not any(patch):
        raise InputError(f"{name} holds no unified diff. Pass the output of `git diff` or `diff -u`.")
    not_examined = [NotExamined(file=file.path, reason="binary") for file in patch.binary]
    not_examined += [NotExamined(file=file.path, reason="submodule") for file in patch.submodules]
    files = tuple(file for file in patch.files if _counts(file.path))
    return CodeChange(f"the patch from {name}", files, tuple(not_examined))


def _parse(diff: bytes) -> Patch:
    # Its files may each have another encoding. Those agree on ASCII, which is all that rules read.
    return parse_patch(diff.decode(errors="replace"), "git diff", whole_files=True)


def _decode(data: bytes) -> str:
    """Unlike a suite, a change is examined even where some of its bytes are not text."""
    encoding = None if is_utf8(BytesIO(data)) else detect_encoding(data)
    return data.decode(encoding or "utf-8-sig", "replace")


def _is_binary(data: bytes) -> bool:
    """Git calls a file binary for one zero byte, which must hide neither UTF-16 nor a script."""
    head = data[:_SNIFFED_BYTES]
    return b"\0" in head and detect_encoding(head) is None


def _text_of(path: str, data: bytes | None) -> str | NotExamined:
    return NotExamined(file=path, reason="binary") if data is None or _is_binary(data) else _decode(data)


def _counts(path: str) -> bool:
    return ".goldgate" not in PurePosixPath(path).parts[:-1]
