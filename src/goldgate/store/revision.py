"""Names the state of the code that a run measured."""

import subprocess
from hashlib import blake2b
from pathlib import Path

from goldgate.errors import InputError

# Promoting a run changes baselines/, and must not turn that run into one of another revision.
_TRACKED = ("--", ":/", ":(exclude)baselines", ":(exclude).goldgate")
# Plumbing ignores users' diff settings, which could hide a change.
_CHANGES = ("diff-index", "--patch", "--binary", "--full-index", "--no-ext-diff", "--no-textconv", "HEAD")


def current_revision(root: Path) -> str | None:
    """git's HEAD, plus a hash of uncommitted changes to tracked files. None outside git."""
    head = _commit(root, "HEAD")
    changes = head and _git(root, *_CHANGES, "--ignore-submodules=untracked", *_TRACKED)
    if head is None or changes is None:
        return None
    return f"{head}+{blake2b(changes, digest_size=6).hexdigest()}" if changes else head


def resolve_revision(root: Path, given: str | None) -> str | None:
    """The revision to record or to gate: `given` as typed, except that HEAD means git's."""
    if given is None:
        return current_revision(root)
    if not given.strip():
        # Usually an unset variable in CI, under which every commit would share one revision's runs.
        raise InputError("The revision is empty. Name one, or leave it out to use git's.")
    return (_commit(root, given) if given.startswith("HEAD") else None) or given


def spellings(root: Path, revision: str) -> list[str]:
    """The revision as typed, then the commit that git takes it for, as with a tag or a short hash."""
    commit = _commit(root, revision)
    return [revision] if commit in (None, revision) else [revision, str(commit)]


def _commit(root: Path, name: str) -> str | None:
    found = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return found.decode().strip() if found else None


def _git(root: Path, *arguments: str) -> bytes | None:
    try:
        finished = subprocess.run(
            ["git", *arguments], cwd=root, stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError:
        return None
    return finished.stdout if finished.returncode == 0 else None
