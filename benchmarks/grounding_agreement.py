"""Measures `grounded` against people's labels in grounding.jsonl, and times it on growing sources.

python benchmarks/grounding_agreement.py DATA_FOLDER [--method nli] [--model NAME] [--pairs FILE]
"""

import argparse
import asyncio
import json
import time
from pathlib import Path

from agreement_table import print_agreement

from goldgate.checks.base import Context, Finding, Resources
from goldgate.checks.grounded import Grounded
from goldgate.config import Config
from goldgate.records.cases import Case
from goldgate.records.responses import Response

CONTEXT = Context(Case("benchmark"), None)


async def findings_for(rows: list[dict[str, str]], options: argparse.Namespace) -> list[Finding]:
    resources = Resources(Config(Path.cwd()))
    settings = {"method": options.method, "model": options.model, "threshold": options.threshold}
    checks = (Grounded(kind="grounded", expected=row["source"], **settings) for row in rows)
    return [
        await check.evaluate_slowly(Response(row["claim"]), CONTEXT, resources)
        for check, row in zip(checks, rows, strict=True)
    ]


def write_pairs(path: Path, rows: list[dict[str, str]], findings: list[Finding]) -> None:
    pairs = (
        {
            "id": row["id"],
            "human": "pass" if row["label"] == "supported" else "fail",
            "judge": "pass" if finding.score else "fail",
            "probability": finding.judge and finding.judge.probability,
        }
        for row, finding in zip(rows, findings, strict=True)
    )
    path.write_text("".join(json.dumps(pair) + "\n" for pair in pairs), encoding="utf-8")


def print_growth(rows: list[dict[str, str]]) -> None:
    text = "\n".join(row["source"] for row in rows)
    answer = Response("\n".join(row["claim"] for row in rows[:5]))
    seconds = []
    for copies in (1, 10):
        started = time.process_time()
        Grounded(kind="grounded", expected=(text,) * copies).evaluate(answer, CONTEXT)
        seconds.append(time.process_time() - started)
    print(f"\nA source of {len(text.split()):,} words takes {seconds[0]:.2f} s of processor time;")
    print(f"one ten times as long takes {seconds[1] / seconds[0]:.1f} times that.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", choices=["lexical", "nli"], default="lexical")
    parser.add_argument("--model")
    parser.add_argument("--threshold", type=float)
    parser.add_argument("--pairs", type=Path, help="write the verdicts here, for goldgate calibrate --pairs")
    options = parser.parse_args()

    lines = (options.folder / "grounding.jsonl").read_bytes().splitlines()
    rows = [json.loads(line) for line in lines]
    findings = asyncio.run(findings_for(rows, options))
    print_agreement(
        (row["model"], row["label"] == "supported", finding.score == 1)
        for row, finding in zip(rows, findings, strict=True)
    )
    if options.pairs:
        write_pairs(options.pairs, rows, findings)
    if judge := findings[0].judge:
        print(f"\nJudge {judge.model}, rubric hash {judge.rubric_hash}")
    else:
        print_growth(rows)


if __name__ == "__main__":
    main()
