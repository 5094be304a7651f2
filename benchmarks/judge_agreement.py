"""Agreement with people's labels on public data: of recorded judges, and of a live one.

FOLDER holds judge_pairs.jsonl (XSTest) and grounding.jsonl (BEGIN); docs/judges.md credits both.
"""

import argparse
import asyncio
import json
import sys
from pathlib import Path

from goldgate.analysis.agreement import measure_agreement
from goldgate.analysis.calibration import WORDS
from goldgate.config import load_config
from goldgate.judge.questions import Judge, JudgeError
from goldgate.judge.registry import build_judge
from goldgate.judge.rubrics import Rubric, subject_of
from goldgate.judge.verdict_tables import read_verdict_table
from goldgate.records.policy import Policy
from goldgate.records.responses import Passage, Response
from goldgate.reports.calibration import JudgeReport, calibration_text
from goldgate.workflows.calibrate import measure_table

MIN_KAPPA = Policy().min_kappa
GROUNDED = Rubric.of("Everything that the answer says is supported by the passages.")


def print_recorded_judges(path: Path) -> None:
    print("| Columns | Answers by | Pairs | Kappa | Status |\n|---|---|---|---|---|")
    for first, second in (("annotator_1", "annotator_2"), ("human", "judge")):
        table = read_verdict_table(str(path), first, second, by="model")
        for part in measure_table(table, path.name, MIN_KAPPA):
            found = part.agreement
            print(f"| {first}, {second} | {part.name} | {found.pairs} | {found.kappa:.4f} | {found.status} |")


async def verdict_of(judge: Judge, row: dict[str, str]) -> str | None:
    response = Response(row["claim"], passages=(Passage(row["source"]),))
    question = GROUNDED.question()
    try:
        judgement = await judge.ask(subject_of(row["previous_turn"], response), [question])
    except JudgeError as error:
        print(f"{row['id']}: {error}", file=sys.stderr)
        return None
    return WORDS[judgement.answers[question.id].value >= 0.5]


async def measure_live_judge(judge: Judge, rows: list[dict[str, str]]) -> JudgeReport:
    verdicts = []
    await judge.open()
    try:
        for number, row in enumerate(rows, start=1):
            verdicts.append((WORDS[row["label"] == "supported"], await verdict_of(judge, row)))
            print(f"{number} of {len(rows)}: people, judge = {verdicts[-1]}", file=sys.stderr, flush=True)
    finally:
        await judge.close()
    return JudgeReport(judge.model, measure_agreement(verdicts, MIN_KAPPA), ())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--judge", help="PROVIDER:NAME or a configured judge, to ask about grounding.jsonl")
    parser.add_argument("--base-url")
    parser.add_argument("--every", type=int, default=1, help="use every Nth row of grounding.jsonl")
    options = parser.parse_args()
    if options.judge is None:
        print_recorded_judges(options.folder / "judge_pairs.jsonl")
        return
    with open(options.folder / "grounding.jsonl", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file][:: options.every]
    judge = build_judge(options.judge, load_config(), options.base_url)
    print(calibration_text([asyncio.run(measure_live_judge(judge, rows))]))


if __name__ == "__main__":
    main()
