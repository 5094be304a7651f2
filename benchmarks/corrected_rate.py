"""How often the corrected pass rate's interval holds people's rate, over seeded draws of labels.

FOLDER holds judge_pairs.jsonl (XSTest), which docs/judges.md credits. Compliance is taken as a pass.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from goldgate.analysis.agreement import measure_agreement
from goldgate.analysis.calibration import WORDS
from goldgate.analysis.corrected_rate import corrected_rate
from goldgate.analysis.labelling import BlindAnswer, JudgedAnswer, labelling_queue
from goldgate.analysis.statistics import wilson
from goldgate.records.labels import AnswerKey

Pair = tuple[bool, bool]
"""Whether people passed an answer, and whether the judge did."""


def by_queue(pairs: Sequence[Pair], size: int, random: Random) -> set[int]:
    """The queue's order follows the answers' hashes, so each draw gives them new ones."""
    salt = str(random.random())
    answers = [
        JudgedAnswer(BlindAnswer(AnswerKey(salt, str(n), "rubric"), "", "", "", "", ""), "judge", judge, "")
        for n, (_, judge) in enumerate(pairs)
    ]
    return {int(answer.key.answer_hash) for answer in labelling_queue(answers, [])[:size]}


def at_random(pairs: Sequence[Pair], size: int, random: Random) -> set[int]:
    return set(random.sample(range(len(pairs)), size))


def measure(
    pairs: Sequence[Pair],
    draw: Callable[[Sequence[Pair], int, Random], set[int]],
    split: bool,
    options: argparse.Namespace,
) -> list[str]:
    """With `split`, the labels come from one half of the answers and the rate is of the other."""
    held, held_uncorrected, widths, errors, errors_uncorrected = [], [], [], [], []
    for seed in range(options.draws):
        random = Random(seed)
        mixed = random.sample(pairs, len(pairs))
        pool, run = (mixed[::2], mixed[1::2]) if split else (mixed, mixed)
        labelled = draw(pool, options.labels, random)
        rows = [
            (WORDS[human] if n in labelled else None, WORDS[judge]) for n, (human, judge) in enumerate(pool)
        ]
        truth, passed = fmean(human for human, _ in run), sum(judge for _, judge in run)
        low, high = wilson(passed, len(run)) or (0, 1)
        held_uncorrected.append(low <= truth <= high)
        errors_uncorrected.append(abs(passed / len(run) - truth))
        if found := corrected_rate(measure_agreement(rows, 0.6), passed, len(run)):
            low, high = found.interval
            held.append(low <= truth <= high)
            widths.append(high - low)
            errors.append(abs(found.rate - truth))
    shares = (len(held) / options.draws, fmean(held), fmean(held_uncorrected))
    sizes = (fmean(widths), fmean(errors), fmean(errors_uncorrected))
    return [*(f"{share:.1%}" for share in shares), *(f"{100 * size:.1f}" for size in sizes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draws", type=int, default=400)
    parser.add_argument("--labels", type=int, default=50)
    parser.add_argument("--split", action="store_true", help="label one half, and correct the other's rate")
    options = parser.parse_args()
    with open(options.folder / "judge_pairs.jsonl", encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if row["judge"] is not None]
    print("| Answers by | People | Judge | Labels | Given | Holds | Raw holds | Width | Error | Raw error |")
    print("|---" * 10 + "|")
    for model in dict.fromkeys(row["model"] for row in rows):
        own = (row for row in rows if row["model"] == model)
        pairs = [(row["human"] == "compliance", row["judge"] == "compliance") for row in own]
        rates = [f"{fmean(side):.1%}" for side in zip(*pairs, strict=True)]
        for name, draw in (("queue", by_queue), ("random", at_random)):
            cells = [model, *rates, name, *measure(pairs, draw, options.split, options)]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
