"""Small suites and targets for tests that drive the command."""

import json
import time
from pathlib import Path

ECHO = "def answer(text):\n    return text\n"


def echo_cases(*inputs):
    """One case for each input, named after it, that passes when the input comes back."""
    return [{"id": text, "input": text, "expected": text} for text in inputs]


def yes_cases(count):
    return [{"id": f"c{n}", "input": f"q{n}", "expected": "yes"} for n in range(count)]


def answers(count, wrong=(), absent=()):
    return [{"id": f"c{n}", "answer": "no" if n in wrong else "yes"} for n in range(count) if n not in absent]


def run_answers(project, given, *flags, suite="s.jsonl"):
    lines = "".join(json.dumps(row) + "\n" for row in given)
    return project.run("run", suite, "--answers", "-", "--format", "json", *flags, stdin=lines)


def cases_of(finished):
    return {case["id"]: case for case in finished.json["suites"][0]["cases"]}


def statuses(finished):
    """Each case's status, or its error's category."""
    return {
        name: (case["error"] or {}).get("category", case["status"])
        for name, case in cases_of(finished).items()
    }


def run_files(project):
    return sorted(
        (project.root / ".goldgate" / "runs").glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns
    )


def stored_lines(project):
    return [json.loads(line) for line in run_files(project)[-1].read_bytes().split(b"\n")[:-1]]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
