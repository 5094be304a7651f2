"""Finds the change to examine: in a patch, on stdin, or in git."""

import re
import select
import sys
from pathlib import Path
from typing import IO

from goldgate.errors import InputError
from goldgate.verify.change import CodeChange
from goldgate.verify.repository import Repository, change_from_patch
from goldgate.verify.settings import VerifyPlan, stricter_of_base

_WAIT_SECONDS = 0.5


def collect_change(
    patch: IO[bytes] | None, base: str | None, staged: bool, plan: VerifyPlan
) -> tuple[CodeChange, VerifyPlan]:
    """The change that was asked for, and the plan by which to examine it."""
    if patch is not None:
        if base is not None or staged:
            raise InputError("A patch is examined as it is. Leave out --base and --staged, or the patch.")
        return change_from_patch(patch.read(), str(getattr(patch, "name", "stdin")).strip("<>")), plan
    if base is None and not staged and (piped := _piped_patch()):
        return change_from_patch(piped, "stdin"), plan
    base = "HEAD" if base is None else base
    repository = Repository(Path.cwd())
    start = repository.starting_point(base)
    if staged:
        change = repository.staged_change(start, f"what is staged since {base}")
    else:
        change = repository.whole_change(start, f"everything since {base}")
    return change, stricter_of_base(plan, repository, start)


def _piped_patch() -> bytes | None:
    """One given without `-`. Hooks and CI leave stdin open, or send other things, so this waits little."""
    try:
        if (
            sys.stdin is None
            or sys.stdin.isatty()
            or not select.select([sys.stdin], [], [], _WAIT_SECONDS)[0]
        ):
            return None
    except (OSError, ValueError):  # Windows cannot select on a pipe
        return None
    data = sys.stdin.buffer.read()
    return data if re.search(rb"(?m)^(?:\x1b\[[\d;]*m)?(?:diff |@@ -\d)", data) else None
