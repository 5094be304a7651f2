"""Measures `grounded` against people's labels, beside plain word overlap. docs/grounding.md credits the data.

python benchmarks/grounding_agreement.py DATA_FOLDER [--part unseen] [--sets NAME ...]
    [--method nli] [--model NAME] [--sample ROWS] [--pairs FILE]
"""

import argparse
import asyncio
import hashlib
import json
import re
import time
from pathlib import Path
from typing import Any

from goldgate.checks.base import Context, Finding, Resources
from goldgate.checks.grounded import Grounded
from goldgate.checks.grounding.vocabulary import ENGLISH
from goldgate.config import Config
from goldgate.records.cases import Case
from goldgate.records.responses import Response
from goldgate.reports.table import columns

Row = dict[str, Any]

CONTEXT = Context(Case("benchmark"), None)
# Each set's file, and the field whose rows stay on one side of the split.
SETS = {
    "rag": ("grounding_mtrag.jsonl", "source"),
    "dialogue": ("grounding.jsonl", "source"),
    "summaries": ("grounding_summedits.jsonl", "source"),
    "cited": ("grounding_expertqa.jsonl", "question"),
}


def digest(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest(), 16)


def rows_of(folder: Path, name: str, part: str) -> list[Row]:
    """Two fifths of the sources are unseen: no rule or threshold is chosen on them."""
    file, field = SETS[name]
    rows = map(json.loads, (folder / file).read_bytes().splitlines())
    return [row for row in rows if (digest(row[field]) % 5 < 2) == (part == "unseen")]


def is_supported(row: Row) -> bool:
    return bool(row["label"] == "supported")


def sample_of(rows: list[Row], size: int) -> list[Row]:
    """As many supported rows as unsupported ones."""
    rows = sorted(rows, key=lambda row: digest(row["id"]))
    halves = ([row for row in rows if is_supported(row) == label][: size // 2] for label in (True, False))
    return [row for half in halves for row in half]


def word_overlap(row: Row) -> float:
    claim, source = (set(re.findall(r"\w+", row[field].lower())) for field in ("claim", "source"))
    claim -= ENGLISH.function_words
    return len(claim & source) / len(claim) if claim else 0.0


def errors(rows: list[Row], passes: list[bool]) -> tuple[float, float]:
    """The share of supported rows that fail, and of unsupported rows that pass."""
    right = [passed for row, passed in zip(rows, passes, strict=True) if is_supported(row)]
    wrong = [passed for row, passed in zip(rows, passes, strict=True) if not is_supported(row)]
    return 1 - sum(right) / len(right), sum(wrong) / len(wrong)


def baseline(development: list[Row], rows: list[Row]) -> list[bool]:
    """Word overlap, at the threshold that suits this very set's development part best."""
    shares = [word_overlap(row) for row in development]
    best = min(sorted(set(shares)), key=lambda least: sum(errors(development, [s >= least for s in shares])))
    return [word_overlap(row) >= best for row in rows]


async def findings_for(rows: list[Row], options: argparse.Namespace) -> list[Finding]:
    resources = Resources(Config(Path.cwd()))
    settings = {"method": options.method, "model": options.model, "threshold": options.threshold}
    checks = (Grounded(kind="grounded", expected=row["source"], **settings) for row in rows)
    return [
        await check.evaluate_slowly(Response(row["claim"]), CONTEXT, resources)
        for check, row in zip(checks, rows, strict=True)
    ]


def pair_of(row: Row, finding: Finding) -> Row:
    return {
        "id": row["id"],
        "human": "pass" if is_supported(row) else "fail",
        "judge": "pass" if finding.score else "fail",
        "probability": finding.judge and finding.judge.probability,
    }


def print_growth(rows: list[Row]) -> None:
    seconds = []
    for count in (len(rows) // 8, len(rows) // 8 * 8):
        source, answer = ("\n".join(row[field] for row in rows[:count]) for field in ("source", "claim"))
        started = time.process_time()
        Grounded(kind="grounded", expected=source).evaluate(Response(answer), CONTEXT)
        seconds.append(time.process_time() - started)
    print(f"\nEight times the source and the answer take {seconds[1] / seconds[0]:.1f} times as long.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["development", "unseen"], default="development")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--method", choices=["lexical", "nli"], default="lexical")
    parser.add_argument("--model")
    parser.add_argument("--threshold", type=float)
    parser.add_argument("--sample", type=int, help="score this many rows of each set, half of them supported")
    parser.add_argument("--pairs", type=Path, help="write the verdicts here, for goldgate calibrate --pairs")
    options = parser.parse_args()

    table = [["set", "rows", "balanced accuracy", "fails right", "passes wrong", "word overlap"]]
    pairs: list[Row] = []
    for name in options.sets:
        rows = rows_of(options.folder, name, options.part)
        rows = sample_of(rows, options.sample) if options.sample else rows
        findings = asyncio.run(findings_for(rows, options))
        pairs += map(pair_of, rows, findings)
        own = errors(rows, [finding.score == 1 for finding in findings])
        cheap = errors(rows, baseline(rows_of(options.folder, name, "development"), rows))
        figures = (1 - sum(own) / 2, *own, 1 - sum(cheap) / 2)
        table.append([name, str(len(rows)), *(f"{figure:.3f}" for figure in figures)])
    print("\n".join(columns(table)))
    if options.pairs:
        options.pairs.write_text("".join(json.dumps(pair) + "\n" for pair in pairs), encoding="utf-8")
    if judge := findings[0].judge:
        print(f"\nJudge {judge.model}, rubric hash {judge.rubric_hash}")
    else:
        print_growth(rows_of(options.folder, "cited", "development"))


if __name__ == "__main__":
    main()
