import re
import sys
from dataclasses import dataclass

from workload import read_cases  # isort: split

from echo import answer
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Contains, EqualsExpected, Evaluator


@dataclass
class Matches(Evaluator):
    pattern: str

    def evaluate(self, ctx):
        return bool(re.search(self.pattern, ctx.output))


async def task(given):
    """Async, because a plain function would be sent to a thread."""
    return answer(given)


cases = [
    Case(name=name, inputs=given, expected_output=whole, evaluators=(Contains(part), Matches(pattern)))
    for name, given, whole, part, pattern in read_cases()
]
dataset = Dataset(name="echo", cases=cases, evaluators=[EqualsExpected()])
report = dataset.evaluate_sync(task, max_concurrency=int(sys.argv[1]), progress=False)
print(sum(sum(check.value for check in case.assertions.values()) == 3 for case in report.cases), "passed")
