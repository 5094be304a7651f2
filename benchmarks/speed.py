"""Times goldgate, other harnesses and a bare loop on the same echo cases, each with three checks.

    python benchmarks/speed.py [--sizes 6 10000 100000] [--peers pydantic-evals inspect ...] [--cap SECONDS]

Each figure is for a whole process, from start to exit, in a fresh folder. It is the best of --repeats runs,
or of as many as fill 15 seconds.
The peers are installed first, each in its own environment, and run with no network, cache or progress bar.
A contender that reports the wrong number of passes stops the benchmark.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from peers.measuring import RUN_ECHO, measure, passing, stored_passes, workload, write_lines, write_workload

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = ROOT / "benchmarks/peers"
INSTALLED = (ROOT / os.environ.get("GOLDGATE_TOOLS", ".tools")).resolve() / "peers"
CONCURRENCIES = {
    "pydantic-evals": (1, 16, 256),
    "inspect": (1, 16, 256),
    "deepeval": (1, 16, 256),
    "promptfoo": (1, 4, 32),
}
TUNING_SIZE = 500
ONCE_IS_ENOUGH_SECONDS = 60
LEAST_TOTAL_SECONDS = 15


def command_for(name, concurrency, folder, size):
    if name == "goldgate":
        return RUN_ECHO
    if name == "floor":
        return [sys.executable, SCRIPTS / "run_floor.py"]
    if name != "promptfoo":
        return [
            INSTALLED / name / "bin/python",
            SCRIPTS / f"run_{name.replace('-', '_')}.py",
            str(concurrency),
        ]
    write_lines(folder / "tests.jsonl", map(as_promptfoo_test, workload(size)))
    config = {"prompts": ["{{input}}"], "providers": ["echo"], "tests": "file://tests.jsonl"}
    (folder / "promptfooconfig.json").write_text(json.dumps(config), encoding="utf-8")
    quiet = ["--no-cache", "--no-table", "--no-progress-bar", "--no-write"]
    return [SCRIPTS / "promptfoo.sh", "eval", "--max-concurrency", str(concurrency), *quiet]


def as_promptfoo_test(case):
    assertions = [{"type": check["kind"], "value": check["expected"]} for check in case["checks"]]
    return {"vars": {"input": case["input"]}, "assert": assertions}


def run_once(name, size, cap, concurrency=None):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_workload(folder, size)
        environment = os.environ | {"NO_COLOR": "1", "PYTHONPATH": scratch}
        environment |= dict(line.split("=") for line in (SCRIPTS / "quiet.env").read_text().split())
        found = measure(command_for(name, concurrency, folder, size), folder, cap, environment)
        if not found.capped:
            counts = [int(count.replace(",", "")) for count in re.findall(r"(\d[\d,]*) passed", found.output)]
            passed = stored_passes(folder, size) if name == "goldgate" else (counts or [None])[-1]
            if passed != passing(size):
                sys.exit(f"{name} passed {passed} of {size} cases, not {passing(size)}:\n{found.output}")
        return found


def best_concurrency(name, size, cap):
    run_once(name, 1, cap, 1)  # Fills the disk cache and compiles bytecode.
    times = {each: run_once(name, size, cap, each).seconds for each in CONCURRENCIES[name]}
    return min(times, key=times.get)


def best_of(name, size, options, concurrency):
    runs = [run_once(name, size, options.cap, concurrency)]
    while len(runs) < options.repeats and not runs[-1].capped and runs[-1].seconds < ONCE_IS_ENOUGH_SECONDS:
        runs.append(run_once(name, size, options.cap, concurrency))
    # A long run averages out a shared machine's slow spells. A short one can fall wholly inside one.
    while sum(run.seconds for run in runs) < LEAST_TOTAL_SECONDS and len(runs) < 20:
        runs.append(run_once(name, size, options.cap, concurrency))
    return min(runs, key=lambda run: run.seconds)


def print_table(size, rows, concurrencies):
    finished = {
        name: row.seconds for name, row in rows.items() if name in concurrencies and row and not row.capped
    }
    fastest = min(finished, key=finished.get, default=None)
    print(f"\n{size:,} cases; fastest peer: {fastest or 'none finished'}")
    print("| Contender | Concurrency | Seconds | Cases/s | Peak MB | Speed against the fastest peer |")
    print("|---|---|---|---|---|---|")
    for name, row in rows.items():
        if row is None:
            cells = ["not run: capped at a smaller size", "", "", ""]
        elif row.capped:
            cells = [f"capped at {row.seconds:.0f}", "", f"over {row.megabytes:,.0f}", ""]
        else:
            ratio = f"{finished[fastest] / row.seconds:.2f}x" if fastest else "unavailable"
            cells = [f"{row.seconds:.3f}", f"{size / row.seconds:,.0f}", f"{row.megabytes:,.0f}", ratio]
        print(f"| {name} | {concurrencies.get(name, 'default')} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sizes", type=int, nargs="+", default=[6, 10_000, 100_000])
    parser.add_argument("--peers", nargs="*", choices=list(CONCURRENCIES), default=list(CONCURRENCIES))
    parser.add_argument("--repeats", type=int, default=3, help="a run of over a minute is not repeated")
    parser.add_argument("--cap", type=float, default=300, help="seconds after which a run is ended")
    parser.add_argument("--concurrency", type=int, help="for every peer, instead of trying for the best")
    options = parser.parse_args()

    subprocess.run([SCRIPTS / "install.sh", *options.peers], cwd=ROOT, check=True)
    tuning_size = min(TUNING_SIZE, max(options.sizes))
    concurrencies = {
        name: options.concurrency or best_concurrency(name, tuning_size, options.cap)
        for name in options.peers
    }
    print(", ".join((INSTALLED / name / "installed").read_text().strip() for name in options.peers))
    capped = set()
    for size in sorted(options.sizes):
        rows = {
            name: None if name in capped else best_of(name, size, options, concurrencies.get(name))
            for name in ("goldgate", "floor", *options.peers)
        }
        capped |= {name for name, row in rows.items() if row and row.capped}
        print_table(size, rows, concurrencies)


if __name__ == "__main__":
    main()
