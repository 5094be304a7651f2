"""How often the `number` check agrees with GSM8K's `is_correct` labels.

    python benchmarks/number_agreement.py FOLDER

FOLDER holds numeric.jsonl: rows of response, expected, is_correct and model, taken from
example_model_solutions.jsonl in github.com/openai/grade-school-math (MIT licence).
"""

import argparse
import json
from pathlib import Path

from agreement_table import print_agreement

from goldgate.checks.base import Context
from goldgate.checks.number import Number
from goldgate.checks.scoring import apply_check
from goldgate.records.cases import Case
from goldgate.records.responses import Response


def passes(answer: str, expected: str) -> bool:
    case = Case("row", checks=(Number(kind="number", expected=expected),))
    return apply_check(case.checks[0], Response(answer), Context(case, case.input)).passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    with (parser.parse_args().folder / "numeric.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    print_agreement(
        (row["model"], row["is_correct"], passes(row["response"], row["expected"])) for row in rows
    )


if __name__ == "__main__":
    main()
