"""How soon goldgate, Inspect and promptfoo finish against a provider with limits, each with its defaults.

    python benchmarks/pace.py [--peers inspect promptfoo] [--cap SECONDS]

Each contender has a provider of its own on loopback, which counts what it answered and refused. They mostly
wait, so they run side by side, each starting once the one before has made a call. The whole process is timed.
Prints the table of docs/speed.md, and exits 1 if goldgate misses a goal.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from peers.measuring import GOLDGATE, measure, write_lines

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = ROOT / "benchmarks/peers"
INSTALLED = (ROOT / os.environ.get("GOLDGATE_TOOLS", ".tools")).resolve() / "peers"
COMMANDS = {
    "goldgate": [GOLDGATE, "run", "cases.jsonl", "--model", "openai:m"],
    "inspect": [INSTALLED / "inspect/bin/python", SCRIPTS / "ask_with_inspect.py"],
    "promptfoo": [SCRIPTS / "promptfoo.sh", "eval", "-c", "config.json", "--no-table", "--no-progress-bar"],
}
TITLES = {"inspect": "Inspect"}
MOST_REFUSED = 39


class Workload(NamedTuple):
    title: str
    cases: int
    latency_s: float
    floor_s: float | None
    goal_s: float
    per_s: float | None = None
    """A token bucket that holds one second's calls."""
    hints: bool = False
    always: tuple[tuple[int, int], ...] = ()
    """Cases, each with the status that it always gets."""


WORKLOADS = [
    Workload("100 cases of 200 ms, 5 a second allowed, no hints", 100, 0.2, 19.2, 24, per_s=5),
    Workload("The same, with `Retry-After` and OpenAI's headers", 100, 0.2, 19.2, 24, per_s=5, hints=True),
    Workload("200 cases of 1 s, no quota", 200, 1.0, None, 8),
    Workload(
        "20 cases, of which six always get 429 or 500",
        20,
        0.2,
        None,
        30,
        always=tuple(zip(range(1, 19, 3), (429, 500) * 3, strict=True)),
    ),
]


class Provider(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, workload):
        super().__init__(("127.0.0.1", 0), Handler)
        self.workload = workload
        self.answered, self.refused = set(), 0
        self.was_called = threading.Event()
        self._lock = threading.Lock()
        self._left, self._at = workload.per_s, time.monotonic()

    def decide(self, case):
        """The status and the headers."""
        self.was_called.set()
        per_s, status, headers = self.workload.per_s, dict(self.workload.always).get(case, 200), {}
        with self._lock:
            if per_s:
                now = time.monotonic()
                self._left, self._at = min(per_s, self._left + (now - self._at) * per_s), now
                status = 200 if self._left >= 1 else 429
                self._left -= status == 200
            if self.workload.hints:
                headers = {
                    "x-ratelimit-limit-requests": per_s,
                    "x-ratelimit-remaining-requests": int(self._left),
                    "x-ratelimit-reset-requests": f"{(per_s - self._left) / per_s * 1000:.0f}ms",
                }
                headers |= {"Retry-After": math.ceil((1 - self._left) / per_s)} if status == 429 else {}
            self.refused += status != 200
        return status, headers

    def handle_error(self, request, client_address):
        """A contender that is stopped at the cap drops its connections."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
        case = int(text.split()[-1])
        status, headers = self.server.decide(case)
        body = {"error": {"message": "Not now.", "code": "rate_limit_exceeded" if status == 429 else None}}
        if status == 200:
            time.sleep(self.server.workload.latency_s)
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            usage = {"prompt_tokens": 2, "completion_tokens": 2, "total_tokens": 4}
            body = {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "usage": usage}
            body["choices"] = [choice]
            self.server.answered.add(case)
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in (
            headers | {"Content-Type": "application/json", "Content-Length": len(data)}
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def contend(name, provider, cap_s):
    texts = [f"Case {number}" for number in range(provider.workload.cases)]
    address = f"127.0.0.1:{provider.server_port}"
    environment = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    environment |= dict(line.split("=") for line in (SCRIPTS / "quiet.env").read_text().split())
    environment |= {"OPENAI_BASE_URL": f"http://{address}/v1", "OPENAI_API_KEY": "benchmark-key"}
    # Whatever else a contender tries to reach gets no further than the provider.
    environment |= {"BENCHMARK_PROVIDER": address}
    if name != "promptfoo":
        environment |= {"HTTPS_PROXY": f"http://{address}", "NO_PROXY": "127.0.0.1"}
    threading.Thread(target=provider.serve_forever, daemon=True).start()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_lines(folder / "cases.jsonl", ({"id": t, "input": t, "expected": t} for t in texts))
            tests = [{"vars": {"q": text}, "assert": [{"type": "equals", "value": text}]} for text in texts]
            config = {"prompts": ["{{q}}"], "providers": ["openai:chat:m"], "tests": tests}
            (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
            return measure(COMMANDS[name], folder, cap_s, environment)
    finally:
        provider.was_called.set()
        provider.shutdown()
        provider.server_close()


def row_of(workload, names, cap_s):
    """The table's row, and whether goldgate met its goals."""
    providers, running = {name: Provider(workload) for name in names}, {}
    with ThreadPoolExecutor(len(names)) as pool:
        for name in reversed(names):
            running[name] = pool.submit(contend, name, providers[name], cap_s)
            providers[name].was_called.wait()
    cells = [workload.title, f"{workload.floor_s:g} s" if workload.floor_s else ""]
    for name in names:
        found, provider = running[name].result(), providers[name]
        if not provider.answered:
            sys.exit(f"{name} got no answer:\n{found.output}")
        took = f"stopped at {cap_s:g} s" if found.capped else f"{found.seconds:.1f} s"
        cells.append(f"{took}, {len(provider.answered) / workload.cases:.0%}, {provider.refused}")
    ours, provider = running["goldgate"].result(), providers["goldgate"]
    is_whole = len(provider.answered) == workload.cases - len(workload.always)
    is_polite = provider.refused <= MOST_REFUSED or bool(workload.always)
    is_right = ours.code == (2 if workload.always else 0)
    return f"| {' | '.join(cells)} |", is_whole and is_polite and is_right and ours.seconds <= workload.goal_s


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peers", nargs="*", choices=list(COMMANDS)[1:], default=list(COMMANDS)[1:])
    parser.add_argument("--cap", type=float, default=60, metavar="SECONDS", help="for one contender [60]")
    options = parser.parse_args()
    subprocess.run([SCRIPTS / "install.sh", *options.peers], cwd=ROOT, check=True)
    names, missed = ["goldgate", *options.peers], []
    print(", ".join((INSTALLED / name / "installed").read_text().strip() for name in options.peers))
    print("Each cell: the time, the cases answered, and the calls refused.\n")
    print(f"| Work | Floor | {' | '.join(TITLES.get(name, name) for name in names)} |")
    print("|---" * (len(names) + 2) + "|")
    for workload in WORKLOADS:
        row, is_met = row_of(workload, names, options.cap)
        print(row, flush=True)
        missed += [] if is_met else [workload.title]
    sys.exit(f"goldgate missed its goal on: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
