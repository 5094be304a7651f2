"""`judge`: a model reads the input and the answer against a rubric."""

from os.path import isfile
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from goldgate.analysis.calibration import calibrated_name
from goldgate.analysis.labelling import shown_conversation
from goldgate.checks.base import Check, CheckError, Context, Finding, Resources
from goldgate.config import CONFIG_NAME, Config
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.judge.calibrations import kappa_in_force
from goldgate.judge.questions import EVEN_ODDS, Judge, JudgeError
from goldgate.judge.registry import build_judge, default_judge_name, family_of_judge
from goldgate.judge.rubrics import STOCK_PREFIX, Rubric, stock_rubric, subject_of
from goldgate.phrasing import quote
from goldgate.records.responses import Response
from goldgate.records.results import JudgeRecord


class Judged(Check, frozen=True, kw_only=True):
    expected: str | None = None
    """The rubric's text. With a stock rubric, the reference answer or the source."""
    rubric: str | None = None
    """A file that holds the rubric, from the project's root, or builtin:NAME."""
    judge: str | None = None
    """A name from [judges.NAME], or PROVIDER:NAME."""
    threshold: Annotated[float, Meta(gt=0, le=1)] = EVEN_ODDS
    """The least probability, of meeting the rubric, that passes."""
    family: str | None = None
    """Rubrics with the same family are calibrated together. Default: that of [judges.NAME]."""

    def __post_init__(self) -> None:
        if self.family is not None and not self.family.strip():
            raise ValueError('family is blank. Give it a name, such as "support"')
        has_text = bool((self.expected or "").strip())
        if stock := self._stock_name():
            stock_rubric(stock)
            if stock.startswith("builtin:correctness") and not has_text:
                raise ValueError(f'{stock} needs the reference answer in "expected"')
            if stock.startswith("builtin:relevance") and has_text:
                raise ValueError(f'{stock} reads no reference. Remove "expected"')
        elif (self.expected is None) == (self.rubric is None) or not (
            has_text or (self.rubric or "").strip()
        ):
            raise ValueError('give either the rubric\'s text in "expected" or its file in "rubric"')

    def expectation(self) -> str:
        return f"to meet the rubric {quote(self.rubric or self.expected)}"

    def is_slow(self) -> bool:
        return True

    def is_judge(self) -> bool:
        return True

    async def prepare(self, resources: Resources) -> None:
        await self._set_up(resources)

    async def evaluate_slowly(self, response: Response, context: Context, resources: Resources) -> Finding:
        judge, rubric, record = await self._set_up(resources)
        case, question = context.case, rubric.question(self.negate)
        reference = (self.expected or "").strip() if self.rubric else ""
        if reference:
            record = replace(record, rubric=f"{rubric.text}\n\nReference: {reference}")
        given = case.vars if context.input is None else context.input
        subject = subject_of(given, response, shown_conversation(case.system, context.transcript), reference)
        try:
            judgement = await judge.ask(subject, [question])
        except JudgeError as error:
            raise CheckError(str(error), replace(record, attempts=error.attempts)) from error
        answer = judgement.answers[question.id]
        model, probability = calibrated_name(record.model, answer.served_as), float(answer.value)
        record = replace(
            record,
            model=model,
            probability=probability,
            self_reported=answer.self_reported,
            kappa=await _kappa_for_the_run(resources, model, rubric),
            attempts=judgement.attempts,
        )
        passed = probability >= self.threshold
        odds = f"{'self-reported ' if answer.self_reported else ''}probability {probability:.2f}"
        observed = f"{judge.model} {'passed' if passed else 'failed'} it ({odds})"
        if answer.reason:
            observed += f": {quote(answer.reason, 1000)}"
        return Finding(float(passed), observed, passed, advisory=record.kappa is None, judge=record)

    async def _set_up(self, resources: Resources) -> tuple[Judge, Rubric, JudgeRecord]:
        """The judge, the rubric, and what is known of a verdict before it is asked for."""
        config = resources.config

        async def open_judge() -> Judge:
            from goldgate.judge.verdict_cache import CachedJudge

            name = self._judge_name(config)
            server = {"base_url": config.file.judges.get(name, {}).get("base_url")}
            judge = CachedJudge(build_judge(name, config), server, config)
            resources.cleanup.push_async_callback(judge.close)
            await judge.open()
            return judge

        async def gather() -> tuple[Judge, Rubric, JudgeRecord]:
            rubric = self.read_rubric(config)
            judge = await resources.shared(("judge", self.judge), open_judge)
            # Another threshold gives other verdicts, so it needs a calibration of its own.
            model = judge.model if self.threshold == EVEN_ODDS else f"{judge.model} at {self.threshold}"
            family = self.family or family_of_judge(self._judge_name(config), config)
            kappa = await _kappa_for_the_run(resources, model, rubric)
            record = JudgeRecord(
                model, rubric.text, rubric.hash, kappa=kappa, family=family and family.strip()
            )
            return judge, rubric, record

        return await resources.shared(
            ("judge", self.judge, self.rubric or ("text", self.expected), self.threshold, self.family), gather
        )

    def _judge_name(self, config: Config) -> str:
        name = default_judge_name(config) if self.judge is None else self.judge
        if name is None:
            raise InputError(
                'A "judge" check needs a model. Give it "judge": "PROVIDER:NAME", or add [judges.default] '
                f'with model = "PROVIDER:NAME" to {CONFIG_NAME}.'
            )
        return name

    def _stock_name(self) -> str | None:
        return self.rubric if self.rubric and self.rubric.startswith(STOCK_PREFIX) else None

    def read_rubric(self, config: Config) -> Rubric:
        if self.rubric is None:
            return Rubric.of(self.expected or "")
        if stock := self._stock_name():
            return stock_rubric(stock)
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
