"""The workload, and the time and memory of a whole process that runs it."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

GOLDGATE = str(Path(sys.executable).with_name("goldgate"))
RUN_ECHO = [GOLDGATE, "run", "cases.jsonl", "--python", "echo:answer"]

_FAILING_EVERY = 5
_SAMPLE_SECONDS = 0.2


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    code: int
    output: str
    capped: bool


def workload(size):
    """Every fifth case fails one of its checks, each in turn, so skipping any check changes the count."""
    for number in range(size):
        text = f"Order {number} ships on Tuesday"
        expected = {"equals": text, "contains": f"{number} ships", "regex": r"^Order \d+"}
        if number % _FAILING_EVERY == 0:
            expected[list(expected)[number // _FAILING_EVERY % 3]] = "Friday"
        checks = [{"kind": kind, "expected": value} for kind, value in expected.items()]
        yield {"id": f"case-{number}", "input": text, "checks": checks}


def passing(size):
    return size - len(range(0, size, _FAILING_EVERY))


def write_lines(path, rows):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def write_workload(folder, size):
    write_lines(folder / "cases.jsonl", workload(size))
    (folder / "echo.py").write_text("def answer(given):\n    return given\n", encoding="utf-8")


def stored_passes(folder, size):
    """Counted in goldgate's run file, which must hold every result."""
    [run] = (folder / ".goldgate/runs").glob("*.jsonl")
    with run.open("rb") as file:
        scores = [row["score"] == 1 for row in map(json.loads, file) if row["type"] == "scored"]
    return sum(scores) if len(scores) == size else None


def measure(command, folder, cap_seconds, environment=None):
    """Memory is the larger of the kernel's peak for one process and the sampled sum over the whole tree."""
    ended, capped, peaks = threading.Event(), threading.Event(), [0]

    def watch():
        while not ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error, ProcessLookupError):
                root = psutil.Process(process.pid)
                peaks.append(sum(each.memory_info().rss for each in (root, *root.children(recursive=True))))
                if time.perf_counter() - started > cap_seconds:
                    capped.set()
                    os.killpg(process.pid, signal.SIGKILL)

    log = folder / "output.txt"
    with log.open("wb") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True, **streams)
        threading.Thread(target=watch, daemon=True).start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        seconds = time.perf_counter() - started
        ended.set()
    process.returncode = os.waitstatus_to_exitcode(status)
    peak = max(*peaks, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    with log.open("rb") as output:
        output.seek(max(0, log.stat().st_size - 4000))
        tail = output.read().decode(errors="replace")
    return Measurement(seconds, peak / 1e6, process.returncode, tail, capped.is_set())
