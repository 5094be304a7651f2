"""Measures goldgate alone at scale: one very large run, very many runs, and the size of a default install.

python benchmarks/scale.py [--cases 1000000] [--runs 5000] [--parts large many install]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from peers.measuring import GOLDGATE, RUN_ECHO, measure, passing, stored_passes, write_workload

from goldgate.store.runs import new_run_id

ROOT = Path(__file__).resolve().parents[1]
CAP_SECONDS = 1800
RUN = [*RUN_ECHO, "--threshold", "0.5", "--revision", "newest"]
GATE = [GOLDGATE, "gate", "--revision", "newest"]


def timed(label, command, folder, repeats=1):
    runs = [measure(command, folder, CAP_SECONDS) for _ in range(repeats)]
    best = min(runs, key=lambda run: run.seconds)
    if failed := next((run for run in runs if run.code != 0), None):
        sys.exit(f"{label} exited with {failed.code}:\n{failed.output}")
    print(f"{label}: {best.seconds:.2f} s, {best.megabytes:,.0f} MB", flush=True)
    return best


def large(folder, options):
    seconds, folders = {}, {size: folder / str(size) for size in (options.cases // 10, options.cases)}
    for size, own in folders.items():
        own.mkdir()
        write_workload(own, size)
        seconds[size] = timed(f"run, {size:,} cases", RUN, own).seconds
    tenth, whole = seconds.values()
    print(f"ten times the cases took {whole / tenth:.1f} times as long")
    for label, command in (("gate", GATE), ("show", [GOLDGATE, "show"])):
        timed(f"{label} on that run", command, folders[options.cases])
    # Last, because a child's recorded peak is never under this process's own.
    for size, own in folders.items():
        if stored_passes(own, size) != passing(size):
            sys.exit(f"the run of {size:,} cases did not store every result")


def many(folder, options):
    write_workload(folder, 100)
    timed("run, 100 cases", RUN, folder)
    [newest] = (folder / ".goldgate/runs").glob("*.jsonl")
    first, _, results = newest.read_text(encoding="utf-8").partition("\n")
    header = json.loads(first)
    for age in range(1, options.runs):
        started = datetime.fromisoformat(header["started_at"]) - timedelta(minutes=age)
        older = header | {"id": new_run_id(started), "started_at": started.isoformat(), "revision": f"r{age}"}
        text = f"{json.dumps(older, separators=(',', ':'))}\n{results}"
        newest.with_stem(older["id"]).write_text(text, encoding="utf-8")
    timed(f"gate with {options.runs:,} run files, first call", GATE, folder)
    timed(f"gate with {options.runs:,} run files, best of 5", GATE, folder, repeats=5)


def install(folder, options):
    """As a user would: a new environment, with its own pip, and the newest versions that fit."""
    venv = folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    empty = megabytes_on_disk(venv)
    subprocess.run([venv / "bin/python", "-m", "pip", "install", "--quiet", ROOT], check=True)
    print(
        f"default install: {megabytes_on_disk(venv):.0f} MB on disk, of which {empty:.0f} MB was there before"
    )
    sizes = {path.name: megabytes_on_disk(path) for path in venv.glob("lib/*/site-packages/*")}
    largest = sorted(sizes, key=sizes.get, reverse=True)[:8]
    print("largest:", ", ".join(f"{name} {sizes[name]:.0f}" for name in largest))


def megabytes_on_disk(path):
    """What `du` counts, in millions of bytes."""
    listing = subprocess.run(["du", "-sk", path], check=True, capture_output=True, text=True).stdout
    return int(listing.split()[0]) * 1024 / 1e6


def main():
    parts = {"large": large, "many": many, "install": install}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cases", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5000)
    parser.add_argument("--parts", nargs="+", choices=list(parts), default=["many", "large", "install"])
    options = parser.parse_args()
    for name in options.parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch), options)


if __name__ == "__main__":
    main()
