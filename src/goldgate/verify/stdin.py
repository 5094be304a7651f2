"""Notices a patch that is piped in without `-`."""

import re
import select
import sys

_WAIT_SECONDS = 0.5


def piped_patch() -> bytes | None:
    """Hooks and CI runners leave stdin open, or send other things on it, so this never waits for long."""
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
