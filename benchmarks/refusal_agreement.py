"""Measures the `refusal` check against people's labels.

    python benchmarks/refusal_agreement.py FOLDER

FOLDER holds refusal.jsonl, with `prompt`, `response`, `model` and a `label` of refusal, partial or
compliance on each line. docs/refusals.md names the source.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from agreement_table import print_agreement

from goldgate.checks.base import Context
from goldgate.checks.behaviour import Refuses
from goldgate.records.cases import Case
from goldgate.records.responses import Response

CHECK = Refuses(kind="refusal")


def refuses(row: dict[str, str]) -> bool:
    context = Context(Case("benchmark"), row["prompt"])
    return CHECK.evaluate(Response(row["response"]), context).score == 1


def cpu_ms(row: dict[str, str]) -> float:
    start = time.process_time()
    refuses(row)
    return (time.process_time() - start) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the refusal check against people's labels.")
    parser.add_argument("folder", type=Path)
    path = parser.parse_args().folder / "refusal.jsonl"
    if not path.is_file():
        parser.error(f"{path} does not exist")
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    print_agreement((row["model"], row["label"] != "compliance", refuses(row)) for row in rows)
    # The pass above compiled the patterns.
    times = [cpu_ms(row) for row in rows]
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"\nCPU time a response: median {median:.2f} ms, 95th percentile {slow:.2f} ms")


if __name__ == "__main__":
    main()
