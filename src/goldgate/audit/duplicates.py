"""Cases that ask the same thing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from goldgate.audit.contradictions import contradictions
from goldgate.audit.findings import FindingKind
from goldgate.audit.trial import Trial
from goldgate.checks.base import Check
from goldgate.phrasing import quote
from goldgate.records.cases import Case
from goldgate.records.hashes import content_hash

_encode_check = msgspec.json.Encoder(order="deterministic", enc_hook=id).encode


def question_of(case: Case) -> str | None:
    """Identifies all that a target is given. None for a case with no input, as recorded answers allow."""
    if case.input in (None, "") and not case.vars and not case.images:
        return None
    given = case.input.strip() if isinstance(case.input, str) else case.input
    earlier = [turn.input for turn in case.turns]
    return content_hash((given, earlier, case.system, case.vars, case.images, case.tools, case.tool_results))


class Twins:
    """Compares each case with the earlier ones that put the same question."""

    def __init__(self, cases: Iterable[Case]) -> None:
        counts = Counter(map(question_of, cases))
        self._repeated = {question for question, count in counts.items() if question and count > 1}
        self._first: dict[str, tuple[str, Sequence[Check]]] = {}
        self._ids_by_content: dict[tuple[str, frozenset[bytes]], str] = {}

    def faults(self, trial: Trial) -> Iterator[tuple[FindingKind, str]]:
        """One question with different checks is sound, unless no answer could meet both."""
        case = trial.case
        question = question_of(case) if self._repeated else None
        if question is None or question not in self._repeated:
            return
        content = (question, frozenset(map(_encode_check, trial.checks)))
        if (twin := self._ids_by_content.setdefault(content, case.id)) != case.id:
            yield (
                "duplicate",
                f"duplicate of case {quote(twin)}: the same input and checks, so it counts twice",
            )
            return
        first_id, first_checks = self._first.setdefault(question, (case.id, trial.final_checks))
        if first_id != case.id:
            for clash in contradictions(case, first_checks, trial.final_checks):
                yield (
                    "contradiction",
                    f"contradicts case {quote(first_id)}, which has the same input: {clash}",
                )
