"""Fills a real hub over HTTP, then times the gate and the evidence.

    python benchmarks/hub_speed.py [--results 1000000] [--run-size 1000] [--postgres]

The client shares the machine, so the server's own CPU time is given beside each wall-clock figure.
"""

import argparse
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from goldgate.analysis.statistics import spread
from tests.support.hub import hub_server
from tests.support.postgres import postgres_server

SUITES = 10
BATCH = 1_000
REQUESTS = 100
LARGEST_BASELINE = 100_000


def result(number, run):
    return {
        "id": f"case-{number}",
        "score": 0.5 if number % 10 == 0 else 1.0,
        "latency_ms": 200 + (number * 37 + run) % 900,
        "cost_usd": 0.0002,
        "category": f"topic-{number % 8}",
        "input": f"Where is order {number}?",
        "answer": f"Order {number} left our warehouse on Monday and should arrive within three days.",
    }


def record(api, run, size):
    settings = {"id": f"run-{run}", "suite": f"suite-{run % SUITES}", "revision": f"rev-{run // SUITES}"}
    api.ok("POST", "runs", settings | {"case_count": size, "threshold": 0.9})
    for first in range(0, size, BATCH):
        batch = [result(number, run) for number in range(first, min(first + BATCH, size))]
        api.ok("POST", f"runs/run-{run}/results", msgspec.json.encode({"results": batch}))
    assert api.ok("POST", f"runs/run-{run}/finish")["scored"] == size
    if run < SUITES and size <= LARGEST_BASELINE:
        api.ok("POST", "promotions", {"run_id": f"run-{run}"})


class Meter:
    """The server's CPU time, and its peak memory alone and with its children."""

    def __init__(self, pid):
        self.process, self.alone, self.whole = psutil.Process(pid), 0, 0
        threading.Thread(target=self._watch, daemon=True).start()

    def cpu_seconds(self):
        return sum(self.process.cpu_times()[:4])

    def _watch(self):
        while self.process.is_running():
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in (self.process, *self.process.children(True))]
                self.alone, self.whole = max(self.alone, sizes[0]), max(self.whole, sum(sizes))
            time.sleep(0.1)


def time_requests(name, meter, ask):
    times, cpu = [], meter.cpu_seconds()
    for _ in range(REQUESTS):
        started = time.perf_counter()
        if (status := ask().status_code) != 200:
            print(f"{name:14} not measured: HTTP {status}")
            return
        times.append((time.perf_counter() - started) * 1000)
    timing, cpu_ms = spread(times), (meter.cpu_seconds() - cpu) * 1000 / REQUESTS
    print(f"{name:14} p50 {timing.p50:.1f} ms, p95 {timing.p95:.1f} ms ({cpu_ms:.1f} ms of server CPU each)")


def measure(hub, runs, size, clients):
    api, meter = hub.api("shop"), Meter(hub.process.pid)
    started, cpu = time.perf_counter(), meter.cpu_seconds()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(lambda run: record(api, run, size), range(runs)))
    wall, cpu, total = time.perf_counter() - started, meter.cpu_seconds() - cpu, runs * size
    print(f"{'stored':14} {total:,} results in {runs:,} runs, finishing and totalling included")
    print(f"{'ingest':14} {total / wall:,.0f} results/s ({total / cpu:,.0f} per second of server CPU)")
    revision = f"rev-{(runs - 1) // SUITES}"
    time_requests("gate check", meter, lambda: api.get("gate", revision=revision))
    time_requests("evidence JSON", meter, lambda: api.get("/api/v1/evidence"))
    time_requests("evidence page", meter, lambda: api.get("/"))
    print(f"{'peak memory':14} {meter.alone / 1e6:.0f} MB ({meter.whole / 1e6:.0f} MB with child processes)")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--results", type=int, default=1_000_000)
    parser.add_argument("--run-size", type=int, default=1_000)
    parser.add_argument("--clients", type=int, default=4)
    parser.add_argument("--postgres", action="store_true", help="Start a PostgreSQL instead of using SQLite.")
    options = parser.parse_args()
    with ExitStack() as stack:
        if options.postgres:
            database = stack.enter_context(postgres_server(fsync=True)).new_database()
        else:
            database = stack.enter_context(tempfile.TemporaryDirectory()) + "/hub.db"
        hub = stack.enter_context(hub_server(database))
        measure(hub, max(1, options.results // options.run_size), options.run_size, options.clients)


if __name__ == "__main__":
    main()
