import re
import sys

from workload import read_cases  # isort: split

import inspect_ai
from echo import answer
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import Score, accuracy, scorer
from inspect_ai.solver import solver


@solver
def echo():
    """Skips the model layer, as the other contenders do."""

    async def solve(state, generate):
        state.output = ModelOutput.from_content("echo", answer(state.input_text))
        return state

    return solve


@scorer(metrics=[accuracy()])
def three_checks():
    """One scorer is quicker than three."""

    async def score(state, target):
        reply, wanted = state.output.completion, state.metadata
        checks = [reply == target.text, wanted["part"] in reply, re.search(wanted["pattern"], reply)]
        return Score(value=int(all(checks)))

    return score


samples = [
    Sample(given, target=whole, id=name, metadata={"part": part, "pattern": pattern})
    for name, given, whole, part, pattern in read_cases()
]
[log] = inspect_ai.eval(
    inspect_ai.Task(dataset=samples, solver=echo(), scorer=three_checks()),
    model="mockllm/model",
    display="none",
    log_dir="logs",
    log_realtime=False,
    log_buffer=len(samples),
    score_display=False,
    max_samples=int(sys.argv[1]),
)
print(round(log.results.scores[0].metrics["accuracy"].value * log.results.completed_samples), "passed")
