"""Whether a source supports everything that the answer claims."""

from typing import Literal

from goldgate.checks.base import Check, CheckError, Context, Finding, Resources
from goldgate.checks.grounding import premises
from goldgate.checks.grounding.claims import claims_in
from goldgate.checks.grounding.lexical import faults_of
from goldgate.checks.grounding.source import SourceIndex
from goldgate.checks.grounding.terms import language_of
from goldgate.judge.local_models import EntailmentModel
from goldgate.phrasing import counted, quote
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Response
from goldgate.records.results import JudgeRecord

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_DEFAULT_THRESHOLDS = {"lexical": 0.85, "nli": 0.5}
_RUBRIC = "Everything that the answer claims is supported by the source."
_NO_CLAIM = "it makes no claim that a source could support"
_FAULTS_SHOWN = 20


class Grounded(Check, frozen=True, kw_only=True):
    """Scores 1 or 0: true claims do not dilute an invented one, and an answer with no claim fails."""

    expected: str | tuple[str, ...] | None = None
    """The source. Without it, the passages that the response retrieved."""
    method: Literal["lexical", "nli"] = "lexical"
    model: str | None = None
    threshold: float | None = None
    """For each claim: the share of its words found in the source, or its probability of entailment."""

    def __post_init__(self) -> None:
        if self.expected is not None and not any(map(str.strip, _as_list(self.expected))):
            raise ValueError(
                '"expected" is empty: give the source, or leave it out to use retrieved passages'
            )
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise ValueError('"threshold" must be above 0 and at most 1, such as 0.75')
        if self.model is not None and self.method != "nli":
            raise ValueError('"model" needs "method": "nli"')
        if self.model is not None and not self.model.strip():
            raise ValueError('"model" must name a Hugging Face model or a folder')

    def expectation(self) -> str:
        return "to be supported by the source"

    def is_slow(self) -> bool:
        return self.method == "nli"

    def is_judge(self) -> bool:
        return self.method == "nli"

    def evaluate(self, response: Response, context: Context) -> Finding:
        source, claims = self._read(response)
        if not claims:
            return Finding(0.0, _NO_CLAIM)
        faults = [fault for claim in claims for fault in faults_of(claim, source, self._threshold())]
        if faults:
            return Finding(0.0, _unsupported(faults))
        return Finding(1.0, f"the source supports {counted(len(claims), 'claim')}")

    async def prepare(self, resources: Resources) -> None:
        if self.method == "nli":
            self._kappa(resources)
            await self._judge(resources)

    async def evaluate_slowly(self, response: Response, context: Context, resources: Resources) -> Finding:
        import asyncio

        if self.method == "lexical":
            return self.evaluate(response, context)
        probability, observed = await asyncio.to_thread(self._entail, response, await self._judge(resources))
        kappa = self._kappa(resources)
        record = JudgeRecord(self._model(), self._rubric(), self._rubric_hash(), probability, kappa=kappa)
        passed = probability >= self._threshold()
        return Finding(float(passed), observed, passed, advisory=kappa is None, judge=record)

    def _entail(self, response: Response, judge: EntailmentModel) -> tuple[float, str]:
        """The weakest claim's probability, and what to say of it."""
        source, claims = self._read(response)
        if not claims:
            return 0.0, _NO_CLAIM
        supports = premises.support_for(claims, source, judge, self._threshold())
        weakest = min(support.probability for support in supports)
        faults = [
            f"claim {quote(claim)} (entailment {probability:g})"
            for claim, probability in supports
            if probability < self._threshold()
        ]
        if faults:
            return weakest, _unsupported(faults)
        return weakest, f"the source supports {counted(len(claims), 'claim')} (least entailment {weakest:g})"

    def _read(self, response: Response) -> tuple[SourceIndex, list[str]]:
        if self.expected is not None:
            passages = _as_list(self.expected)
        else:
            passages = [passage.text for passage in response.passages or ()]
        if not any(map(str.strip, passages)):
            raise CheckError(
                'there is no source: give "expected", or have the target return "passages" with text'
            )
        source = SourceIndex(passages, language_of(*passages, response.text))
        return source, claims_in(response.answer, source.language)

    def _threshold(self) -> float:
        return self.threshold or _DEFAULT_THRESHOLDS[self.method]

    def _model(self) -> str:
        return self.model or DEFAULT_MODEL

    def _rubric(self) -> str:
        """People who label an answer see this and the retrieved passages, but not the case's settings."""
        if self.expected is None:
            return _RUBRIC
        return "\n".join([_RUBRIC, "", "Source:", *_as_list(self.expected)])

    def _rubric_hash(self) -> str:
        """The same for every source, so that one calibration serves a whole suite."""
        return content_hash(["grounded", self.version, float(self._threshold())])

    def _kappa(self, resources: Resources) -> float | None:
        from goldgate.judge.calibrations import kappa_in_force

        return kappa_in_force(resources.config, self._model(), self._rubric_hash())

    async def _judge(self, resources: Resources) -> EntailmentModel:
        import asyncio

        return await resources.shared(
            (EntailmentModel, self._model()),
            lambda: asyncio.to_thread(EntailmentModel, self._model(), resources.config.root),
        )


def _as_list(texts: str | tuple[str, ...]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _unsupported(faults: list[str]) -> str:
    distinct = list(dict.fromkeys(faults))
    more = f"; and {len(distinct) - _FAULTS_SHOWN:,} more" if len(distinct) > _FAULTS_SHOWN else ""
    return f"unsupported: {'; '.join(distinct[:_FAULTS_SHOWN])}{more}"
