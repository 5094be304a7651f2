"""Ends a process and everything that it started.

Run as a script, this is the watchdog of `processes.Watchdog`. So it imports nothing of goldgate's.
"""

import os
import signal
import sys
from contextlib import suppress


def end_tree(leader: int) -> None:
    """`leader` must lead its own process group."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
        return
    end_descendants(leader)
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)


def end_descendants(parent: int) -> None:
    """Leaves `parent` running, except on Windows, which ends a tree only as a whole."""
    if sys.platform == "win32":
        end_tree(parent)
        return
    for pid in _descendants(parent):
        with suppress(OSError):
            os.kill(pid, signal.SIGKILL)


def _descendants(pid: int) -> list[int]:
    """Finds the ones that left the group too, where Linux lists them."""
    found, waiting = [], [pid]
    while waiting:
        parent = waiting.pop()
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{parent}/task"):
                with suppress(OSError), open(f"/proc/{parent}/task/{thread}/children", "rb") as file:
                    children = [int(child) for child in file.read().split()]
                    found += children
                    waiting += children
    return found


def _watch() -> None:
    """Reads +PID and -PID lines. Its input ends when goldgate does, however that happens."""
    leaders: set[int] = set()
    for number in map(int, sys.stdin.buffer):
        if number > 0:
            leaders.add(number)
        else:
            leaders.discard(-number)
    for leader in leaders:
        end_tree(leader)


if __name__ == "__main__":
    _watch()
