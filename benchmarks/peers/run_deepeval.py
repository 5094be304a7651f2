import re
import sys

from workload import read_cases  # isort: split

from deepeval import evaluate
from deepeval.evaluate import AsyncConfig, CacheConfig, DisplayConfig
from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase
from echo import answer


class Rule(BaseMetric):
    """Lighter than the bundled exact and pattern metrics, which draw a progress indicator."""

    threshold = 1.0

    def __init__(self, name, holds):
        self.name, self.holds = name, holds

    @property
    def __name__(self):
        return self.name

    def measure(self, test_case, *arguments, **keywords):
        self.success = bool(self.holds(test_case))
        self.score = float(self.success)
        return self.score

    async def a_measure(self, test_case, *arguments, **keywords):
        return self.measure(test_case)

    def is_successful(self):
        return self.success


cases = [
    LLMTestCase(
        name=name, input=given, actual_output=answer(given), expected_output=whole, context=[part, pattern]
    )
    for name, given, whole, part, pattern in read_cases()
]
metrics = [
    Rule("equals", lambda case: case.actual_output == case.expected_output),
    Rule("contains", lambda case: case.context[0] in case.actual_output),
    Rule("regex", lambda case: re.search(case.context[1], case.actual_output)),
]
concurrency = int(sys.argv[1])
outcome = evaluate(
    cases,
    metrics,
    async_config=AsyncConfig(run_async=concurrency > 1, max_concurrent=concurrency),
    display_config=DisplayConfig(show_indicator=False, print_results=False),
    cache_config=CacheConfig(write_cache=False, use_cache=False),
)
print(sum(result.success for result in outcome.test_results), "passed")
