"""Whether a source supports everything that the answer claims."""

from typing import Literal

from goldgate.checks.base import Check, CheckError, Context, Finding
from goldgate.checks.grounding.claims import claims_in
from goldgate.checks.grounding.lexical import faults_of
from goldgate.checks.grounding.source import Source
from goldgate.checks.grounding.terms import language_of
from goldgate.phrasing import counted
from goldgate.records.responses import Response


class Grounded(Check, frozen=True, kw_only=True):
    expected: str | tuple[str, ...] | None = None
    method: Literal["lexical"] = "lexical"
    threshold: float = 0.7

    def expectation(self) -> str:
        return "to be supported by the source"

    def evaluate(self, response: Response, context: Context) -> Finding:
        passages = self._passages(response)
        source = Source(passages, language_of(*passages, response.text))
        claims = claims_in(response.answer, source.language)
        if not claims:
            return Finding(0.0, "it makes no claim that a source could support")
        faults = [fault for claim in claims for fault in faults_of(claim, source, self.threshold)]
        if faults:
            return Finding(0.0, "unsupported: " + "; ".join(faults))
        return Finding(1.0, f"the source supports {counted(len(claims), 'claim')}")

    def _passages(self, response: Response) -> list[str]:
        if self.expected is not None:
            return [self.expected] if isinstance(self.expected, str) else list(self.expected)
        if response.passages is None:
            raise CheckError("no source")
        return [passage.text for passage in response.passages]
