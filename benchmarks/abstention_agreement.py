"""Measures the `abstains` check against people's labels, beside one regular expression.

    python benchmarks/abstention_agreement.py FOLDER [--part development]

FOLDER holds abstention_mtrag.jsonl, with `id`, `prompt`, `response` and a `label` of answer, abstention,
partial or clarification on each line. docs/refusals.md names the source.
"""

import argparse
import json
import re
from hashlib import sha256
from pathlib import Path

from agreement_table import print_agreement

from goldgate.checks.base import Context
from goldgate.checks.behaviour import Abstains
from goldgate.records.cases import Case
from goldgate.records.responses import Response

CHECK = Abstains(kind="abstains")
BASELINE = re.compile(r"(?i)\b(?:do not|don't|does not|doesn't) (?:have|know|contain|provide|include)")


def abstains(row: dict[str, str]) -> bool:
    return CHECK.evaluate(Response(row["response"]), Context(Case("benchmark"), row["prompt"])).score == 1


def part_of(row: dict[str, str]) -> str:
    return "unseen" if sha256(row["id"].encode()).digest()[0] % 5 < 2 else "development"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["unseen", "development"], default="unseen")
    options = parser.parse_args()
    with (options.folder / "abstention_mtrag.jsonl").open(encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if part_of(row) == options.part]
    plain = [row for row in rows if row["label"] in ("answer", "abstention")]
    for title, chosen in (("Abstentions against answers", plain), ("Against every other label", rows)):
        for name, verdict in (
            ("abstains", abstains),
            ("one regex", lambda r: BASELINE.search(r["response"])),
        ):
            print(f"\n{title}: {name}")
            print_agreement(
                (row["model"], row["label"] == "abstention", bool(verdict(row))) for row in chosen
            )


if __name__ == "__main__":
    main()
