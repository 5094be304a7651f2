"""Names the state of the code that a run measured."""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from goldgate.errors import InputError
from goldgate.limits import MIB
from goldgate.records.hashes import bytes_hash, content_hash

# Promoting a run writes these, and must not turn that run into one of another revision.
_OURS = (":(exclude,glob)baselines/*.json", ":(exclude,glob)baselines/*.answers.jsonl", ":(exclude).goldgate")
# Plumbing ignores users' diff settings, which could hide a change.
_CHANGES = ("diff-index", "--patch", "--binary", "--full-index", "--no-ext-diff", "--no-textconv")
_NOT_INPUTS = (
    *("/calibrations/", "/failures/", "*.log", "__pycache__/", "*.egg-info/", ".*_cache/"),
    *(".hypothesis/", "site-packages/", "node_modules/", "*.swp", "*~"),
)
_MOST_UNTRACKED = 200
_REPORT = re.compile(
    rb'\A\W*(?:goldgate\W+)?(?:PASS|FAIL|INCONCLUSIVE)\b|"schema": ?"goldgate\.|content="goldgate"'
    rb"|<testsuites?\b|<coverage\b|Golden suites are curated cases"
)
_BRANCH_VARIABLES = (
    "CI_COMMIT_BRANCH",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
    "BITBUCKET_BRANCH",
    "BRANCH_NAME",
)


class GitError(Exception):
    pass


class Code(NamedTuple):
    """A project's code at one moment. Outside git, and before the first commit, nothing is known."""

    revision: str | None = None
    """git's HEAD, plus a hash of uncommitted changes to tracked files."""
    branch: str | None = None
    fault: str | None = None
    """Why git could not tell, inside a repository."""


def read_code(root: Path) -> Code:
    if not ("GIT_DIR" in os.environ or any(map(_is_top, (root, *root.parents)))):
        return Code()
    try:
        head, reference = os.fsdecode(
            run_git(root, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
        ).split()
        changes = run_git(root, *_CHANGES, head, "--ignore-submodules=untracked", "--", ":/", *_OURS)
    except GitError as error:
        return Code() if _has_no_commit(root) else Code(fault=f"git failed ({error})")
    revision = f"{head}+{blake2b(changes, digest_size=6).hexdigest()}" if changes else head
    return Code(revision, _branch(reference))


def current_revision(root: Path) -> str | None:
    return read_code(root).revision


def named_code(root: Path, given: str | None, found: Code) -> Code:
    """The code to record or to gate: `given` as typed, except that HEAD means git's."""
    branch = os.environ.get("GOLDGATE_BRANCH") or found.branch or _branch_in_ci()
    branch = branch and os.fsencode(branch).decode(errors="replace")
    if given is None:
        return found._replace(branch=branch)
    if not given.strip():
        # Usually an unset variable in CI, under which every commit would share one revision's runs.
        raise InputError("The revision is empty. Name one, or leave it out to use git's.")
    if given.startswith("HEAD") and found.fault:
        return found._replace(branch=branch)
    return Code((_commit(root, given) if given.startswith("HEAD") else None) or given, branch)


def resolve_revision(root: Path, given: str | None) -> str | None:
    return named_code(root, given, read_code(root)).revision


def spellings(root: Path, revision: str) -> list[str]:
    """The revision as typed, then the commit that git takes it for, as with a tag or a short hash."""
    commit = _commit(root, revision)
    return [revision] if commit in (None, revision) else [revision, str(commit)]


def is_from_git(revision: str | None) -> bool:
    """As opposed to a label of the user's own, which says nothing about the checkout."""
    return bool(re.fullmatch(r"[0-9a-f]{40,64}(\+[0-9a-f]+)?", revision or ""))


def untracked_inputs(root: Path) -> dict[str, str]:
    """Hashes of the untracked files that a product could read as code or prompts, nearest the root first."""
    paths = sorted(_untracked(root), key=lambda path: (path.count("/"), path))
    found: dict[str, str] = {}
    for path in paths:
        # A file that is still empty is most often where this run's own output is going.
        if path.isprintable() and (content := _text_of(root / path)):
            found[path] = bytes_hash(content)
            if len(found) == _MOST_UNTRACKED:
                break
    return found


def changed_among(root: Path, hashes: Mapping[str, str], *, count_missing: bool = True) -> tuple[str, ...]:
    """Of earlier `untracked_inputs`. One that is now a report, or that git now ignores, is no input."""

    def has_changed(path: str) -> bool:
        if not (root / path).exists():
            return count_missing
        content = _text_of(root / path)
        return content is not None and bytes_hash(content) != hashes[path]

    if not (changed := [path for path in hashes if has_changed(path)]):
        return ()
    present = set(_untracked(root))
    return tuple(path for path in changed if path in present or not (root / path).exists())


def checkout_id(root: Path) -> str:
    import platform

    return content_hash([platform.node(), os.fsencode(root).hex()])


def _untracked(root: Path) -> Iterable[str]:
    skipped = (f"--exclude={pattern}" for pattern in _NOT_INPUTS)
    try:
        listing = run_git(
            root, "ls-files", "-z", "--others", "--exclude-standard", *skipped, "--", ".", *_OURS
        )
    except GitError:
        return ()
    return os.fsdecode(listing).split("\0")[:-1]


def _text_of(path: Path) -> bytes | None:
    """None for what is large, binary or a report."""
    try:
        if not path.is_file() or path.stat().st_size > MIB:
            return None
        content = path.read_bytes()
    except OSError:
        return None
    is_binary = b"\0" in content and not content.startswith((b"\xff\xfe", b"\xfe\xff"))
    return None if is_binary or _REPORT.search(content) else content


def _is_top(folder: Path) -> bool:
    return os.path.isfile(folder / ".git") or os.path.exists(folder / ".git/HEAD")


def _has_no_commit(root: Path) -> bool:
    try:
        return b"# branch.oid (initial)" in run_git(root, "status", "--porcelain=v2", "--branch", "-uno")
    except GitError:
        return False


def _branch(reference: str) -> str | None:
    return reference.removeprefix("refs/heads/") if reference.startswith("refs/heads/") else None


def _branch_in_ci() -> str | None:
    """CI checks out a bare commit. A pull request goes by its number, since a fork's branch may be `main`."""
    reference = os.environ.get("GITHUB_REF") or os.environ.get("BUILD_SOURCEBRANCH", "")
    if reference.startswith("refs/pull/"):
        return f"pull/{reference.split('/')[2]}"
    if number := os.environ.get("CI_MERGE_REQUEST_IID"):
        return f"merge-requests/{number}"
    return _branch(reference) or next(filter(None, map(os.environ.get, _BRANCH_VARIABLES)), None)


def _commit(root: Path, name: str) -> str | None:
    try:
        found = run_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    except GitError:
        return None
    return found.decode().strip()


def run_git(root: Path, *arguments: str) -> bytes:
    try:
        finished = subprocess.run(
            ["git", *arguments], cwd=root, stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError as error:
        raise GitError(f"it cannot be started: {error.strerror}") from error
    if finished.returncode:
        said = finished.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(said.removeprefix("fatal: ") or f"exit {finished.returncode}")
    return finished.stdout
