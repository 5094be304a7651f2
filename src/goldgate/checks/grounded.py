"""Whether a source supports everything that the answer claims."""

import asyncio
from functools import partial
from typing import Any, ClassVar, Literal

from msgspec.structs import replace

from goldgate.checks.base import LONG_TEXT, Check, CheckError, Context, Finding, Resources
from goldgate.checks.grounding.claims import claims_in
from goldgate.checks.grounding.faults import faults_of
from goldgate.checks.grounding.source import SourceIndex
from goldgate.checks.grounding.terms import language_of
from goldgate.checks.grounding.vocabulary import PRONOUNS
from goldgate.checks.grounding.wording import Wording, least_overlap, overlap
from goldgate.checks.time_limit import on_local_model
from goldgate.judge.calibrations import kappa_in_force
from goldgate.judge.local_models import EntailmentModel
from goldgate.phrasing import counted, quote
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Response, as_text
from goldgate.records.results import JudgeRecord

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_LEAST_ENTAILMENT = 0.8
_RUBRIC = "Everything that the answer claims is supported by the source."
_NO_CLAIM = "it makes no claim that a source could support"
_FAULTS_SHOWN = 20
_WEAK_CLAIMS_SHOWN = 3
_CLOSEST_SENTENCES = 3
_RANKED_SENTENCES = 12
_PREMISE_WORDS = 200
_COPIED = 0.9
_OPENING_TERMS = 5


class Grounded(Check, frozen=True, kw_only=True):
    """Scores 1 or 0. One hard fault fails the answer, and so does an answer with no claim."""

    version: ClassVar[int] = 2

    expected: str | dict[str, Any] | tuple[str | dict[str, Any], ...] | None = None
    """The source: texts or JSON objects. Without it, the passages that the response retrieved."""
    method: Literal["lexical", "nli"] = "lexical"
    model: str | None = None
    threshold: float | None = None
    """The least overlap of the answer's wording with the source, or each claim's least entailment."""

    def __post_init__(self) -> None:
        if self.expected is not None and not any(map(str.strip, _as_list(self.expected or ()))):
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

    def may_take_long(self, response: Response) -> bool:
        return len(response.text) + sum(map(len, self._passages(response))) > LONG_TEXT

    def evaluate(self, response: Response, context: Context) -> Finding:
        source, claims, faults = self._read(response)
        if not claims:
            return Finding(0.0, _NO_CLAIM)
        wordings = [Wording(claim, source) for claim in claims]
        found, least = overlap(wordings), self.threshold or least_overlap(wordings, source)
        weak = sorted((one for one in wordings if one.new_words or one.new_pairs), key=lambda one: one.share)
        remarks = [f"claim {quote(one.claim)} {one.remark}" for one in weak[:_WEAK_CLAIMS_SHOWN]]
        if found < least:
            faults += [f"its wording overlaps the source by {found:g}, under {least:g}", *remarks]
        if faults:
            return Finding(0.0, _unsupported(faults))
        summary = f"no conflict in {counted(len(claims), 'claim')}, and the wording overlaps by {found:g}"
        return Finding(1.0, "; ".join([summary, *remarks[:1]]))

    async def prepare(self, resources: Resources) -> None:
        if self.method == "nli":
            await self._set_up(resources)

    async def evaluate_slowly(self, response: Response, context: Context, resources: Resources) -> Finding:
        if self.method == "lexical":
            return self.evaluate(response, context)
        judge, record = await self._set_up(resources)
        probability, observed = await on_local_model(partial(self._entail, response, judge), resources)
        passed, record = probability >= self._threshold(), replace(record, probability=probability)
        return Finding(float(passed), observed, passed, advisory=record.kappa is None, judge=record)

    def _entail(self, response: Response, judge: EntailmentModel) -> tuple[float, str]:
        """The weakest claim's probability, which a hard fault makes 0, and what to say of it."""
        source, claims, faults = self._read(response)
        if faults or not claims:
            return 0.0, _unsupported(faults) if faults else _NO_CLAIM
        supports = dict.fromkeys((part for claim in claims for part in judge.claim_parts(claim)), 1.0)
        for part in supports:
            if not source.states(source.read(part)):
                # Rounded, so that the figure shown is the one compared.
                supports[part] = round(judge.probability(premise_for(part, source), part), 4)
        weakest, least = min(supports.values()), self._threshold()
        if weak := [f"claim {quote(part)} (entailment {p:g})" for part, p in supports.items() if p < least]:
            return weakest, _unsupported(weak)
        return weakest, f"the source supports {counted(len(claims), 'claim')} (least entailment {weakest:g})"

    def _read(self, response: Response) -> tuple[SourceIndex, list[str], list[str]]:
        """The source, the answer's claims, each once however often it is repeated, and their hard faults."""
        passages = self._passages(response)
        if not any(map(str.strip, passages)):
            raise CheckError(
                'there is no source: give "expected", or have the target return "passages" with text'
            )
        source = SourceIndex(passages, language_of(*passages, response.text))
        claims = list(dict.fromkeys(claims_in(response.answer, source.language)))
        return source, claims, [fault for claim in claims for fault in faults_of(claim, source)]

    def _passages(self, response: Response) -> list[str]:
        if self.expected is not None:
            return _as_list(self.expected)
        return [passage.text for passage in response.passages or ()]

    def _threshold(self) -> float:
        return self.threshold or _LEAST_ENTAILMENT

    async def _set_up(self, resources: Resources) -> tuple[EntailmentModel, JudgeRecord]:
        """The judge, and what is known of a verdict before it is asked for."""
        model, config = self.model or DEFAULT_MODEL, resources.config
        # People who label an answer see the rubric and the retrieved passages, but not the case's settings.
        shown = [] if self.expected is None else ["", "Source:", *_as_list(self.expected)]
        # The same for every source, so that one calibration serves a whole suite.
        rubric_hash = content_hash(["grounded", self.version, float(self._threshold())])
        kappa = kappa_in_force(config, model, rubric_hash)
        load = partial(asyncio.to_thread, EntailmentModel, model, config.root)
        judge = await resources.shared((EntailmentModel, model), load)
        return judge, JudgeRecord(model, "\n".join([_RUBRIC, *shown]), rubric_hash, kappa=kappa)


def premise_for(claim: str, source: SourceIndex) -> str:
    """The closest sentences, in the source's order. A claim in other words needs more around them."""
    keys = {term.key for term in source.read(claim) if term.is_content}
    ranked = source.ranked(keys, _RANKED_SENTENCES)
    chosen = set[int]()
    for place in list(dict.fromkeys(source.cover(keys) + ranked))[:_CLOSEST_SENTENCES]:
        # Given "She resigned" alone, a model agrees that anyone did.
        opening = source.sentences[place].terms[:_OPENING_TERMS]
        chosen.update(source.around(place, int(any(term.text.lower() in PRONOUNS for term in opening)), 0))
    found = {key for place in chosen for key in source.sentences[place].keys & keys}
    if not found or len(found) < _COPIED * len(keys):
        words = sum(len(source.sentences[place].terms) for place in chosen)
        for place in [*ranked, *range(min(len(source.sentences), _PREMISE_WORDS))]:
            length = len(source.sentences[place].terms)
            if place not in chosen and words + length <= _PREMISE_WORDS:
                chosen.add(place)
                words += length
    return " ".join(source.sentences[place].text for place in sorted(chosen))


def _as_list(sources: object) -> list[str]:
    return [as_text(source) for source in (sources if isinstance(sources, tuple | list) else [sources])]


def _unsupported(faults: list[str]) -> str:
    distinct = list(dict.fromkeys(faults))
    more = f"; and {len(distinct) - _FAULTS_SHOWN:,} more" if len(distinct) > _FAULTS_SHOWN else ""
    return f"unsupported: {'; '.join(distinct[:_FAULTS_SHOWN])}{more}"
