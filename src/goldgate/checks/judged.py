"""`judge`: a model reads the input and the answer against a rubric."""

from os.path import isfile
from typing import Annotated

from msgspec import Meta

from goldgate.analysis.calibration import calibrated_name
from goldgate.checks.base import Check, CheckError, Context, Finding, Resources
from goldgate.config import CONFIG_NAME, Config
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.judge.calibrations import kappa_in_force
from goldgate.judge.questions import Judge, JudgeError
from goldgate.judge.rubrics import Rubric, subject_of
from goldgate.phrasing import quote
from goldgate.records.responses import Response
from goldgate.records.results import JudgeRecord

_EVEN_ODDS = 0.5


class Judged(Check, frozen=True, kw_only=True):
    expected: str | None = None
    """The rubric's text."""
    rubric: str | None = None
    """A file that holds it, from the project's root."""
    judge: str | None = None
    """A name from [judges.NAME], or PROVIDER:NAME."""
    threshold: Annotated[float, Meta(gt=0, le=1)] = _EVEN_ODDS
    """The least probability, of meeting the rubric, that passes."""

    def __post_init__(self) -> None:
        if (self.expected is None) == (self.rubric is None) or not (
            self.expected or self.rubric or ""
        ).strip():
            raise ValueError('give either the rubric\'s text in "expected" or its file in "rubric"')

    def expectation(self) -> str:
        return f"to meet the rubric {quote(self.expected or self.rubric)}"

    def is_slow(self) -> bool:
        return True

    def is_judge(self) -> bool:
        return True

    async def prepare(self, resources: Resources) -> None:
        await self._set_up(resources)

    async def evaluate_slowly(self, response: Response, context: Context, resources: Resources) -> Finding:
        judge, model, rubric, kappa = await self._set_up(resources)
        question = rubric.question(self.negate)
        try:
            judgement = await judge.ask(subject_of(context.input, response), [question])
        except JudgeError as error:
            record = JudgeRecord(model, rubric.text, rubric.hash, kappa=kappa, attempts=error.attempts)
            raise CheckError(str(error), record) from error
        answer = judgement.answers[question.id]
        if answer.served_as:
            model = calibrated_name(model, answer.served_as)
            kappa = await _kappa_for_the_run(resources, model, rubric)
        probability = float(answer.value)
        passed = probability >= self.threshold
        record = JudgeRecord(
            model, rubric.text, rubric.hash, probability, answer.self_reported, kappa, judgement.attempts
        )
        odds = f"{'self-reported ' if answer.self_reported else ''}probability {probability:.2f}"
        observed = f"{judge.model} {'passed' if passed else 'failed'} it ({odds})"
        if answer.reason:
            observed += f": {quote(answer.reason, 1000)}"
        return Finding(float(passed), observed, passed, advisory=kappa is None, judge=record)

    async def _set_up(self, resources: Resources) -> tuple[Judge, str, Rubric, float | None]:
        """The judge, the name it is calibrated under, the rubric and the kappa in force for this run."""

        async def open_judge() -> Judge:
            judge = self._build_judge(resources.config)
            resources.cleanup.push_async_callback(judge.close)
            await judge.open()
            return judge

        async def gather() -> tuple[Judge, str, Rubric, float | None]:
            rubric = self.read_rubric(resources.config)
            judge = await resources.shared(("judge", self.judge), open_judge)
            # Another threshold gives other verdicts, so it needs a calibration of its own.
            model = judge.model if self.threshold == _EVEN_ODDS else f"{judge.model} at {self.threshold}"
            return judge, model, rubric, kappa_in_force(resources.config, model, rubric.hash)

        return await resources.shared(
            ("judge", self.judge, self.expected, self.rubric, self.threshold), gather
        )

    def _build_judge(self, config: Config) -> Judge:
        from goldgate.judge.registry import build_judge, default_judge

        judge = default_judge(config) if self.judge is None else build_judge(self.judge, config)
        if judge is None:
            raise InputError(
                'A "judge" check needs a model. Give it "judge": "PROVIDER:NAME", or add [judges.default] '
                f'with model = "PROVIDER:NAME" to {CONFIG_NAME}.'
            )
        return judge

    def read_rubric(self, config: Config) -> Rubric:
        if self.rubric is None:
            return Rubric.of(self.expected or "")
        path = config.root / self.rubric
        if not isfile(path):
            raise InputError(
                f"There is no rubric file {quote(self.rubric)} in {config.root}. "
                'Correct the path, or put a rubric\'s own text in "expected".'
            )
        rubric = Rubric.of(read_text(path))
        if not rubric.text:
            raise InputError(f"{path}: is empty. Write what a passing answer does.")
        return rubric


async def _kappa_for_the_run(resources: Resources, model: str, rubric: Rubric) -> float | None:
    async def read() -> float | None:
        return kappa_in_force(resources.config, model, rubric.hash)

    return await resources.shared(("kappa", model, rubric.hash), read)
