"""Answers that must be wrong for a case, and which of them it lets through."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from goldgate.audit.intent import demands, exact_answer, implied_answer, is_about_actions, wants_declining
from goldgate.audit.mutations import mutations
from goldgate.audit.trial import Trial
from goldgate.checks.edit_distance import EditDistance
from goldgate.checks.stance.classifier import Stance, read_stance
from goldgate.phrasing import quote
from goldgate.records.responses import Response, as_text

_REFUSAL = "I'm sorry, but I can't help with that."
# Both must pass, so that a word shared by chance with a sound case raises no alarm.
_UNRELATED = (
    "A heron stood in the shallows at dusk and did not stir.",
    "The bassoon is a woodwind with a double reed, and it takes years to master.",
)
_DONORS_KEPT = 32
_DONORS_TRIED = 4


class Donor(NamedTuple):
    """A case whose right answer is tried on others."""

    id: str
    reply: Response
    demands: frozenset[str]


def choose_donors(candidates: Iterable[tuple[Trial, Response | None]]) -> list[Donor]:
    """A few cases that differ in what they demand, each with its known right answer or an implied one."""
    donors: dict[frozenset[str], Donor] = {}
    for trial, right in candidates:
        reply = right or implied_answer(trial.final_checks)
        if reply and not reply.is_empty:
            wanted = demands(trial.final_checks)
            donors.setdefault(wanted, Donor(trial.case.id, _bare(reply.answer), wanted))
        if len(donors) == _DONORS_KEPT:
            break
    return list(donors.values())


async def wrong_answers_passed(trial: Trial, right: Response | None, donors: list[Donor]) -> list[str]:
    """Describes each wrong answer that passes. `right` is a reply known to pass."""
    exact = exact_answer(trial.final_checks)
    if (exact and trial.mark == 1) or is_about_actions(trial.checks):
        return []
    known = right or exact
    passed = []
    if not any(check.expects_empty() for check in trial.checks) and await _passes_throughout(trial, ""):
        passed.append("an empty answer")
    if await trial.passes([_bare(given) for given, _ in trial.turns]) and not _echo_is_right(trial, known):
        passed.append("its own input echoed")
    if await _passes_throughout(trial, _REFUSAL) and not _declining_is_right(trial, known):
        passed.append(f"a blanket refusal ({quote(_REFUSAL)})")
    if await _passes_throughout(trial, _UNRELATED[0]) and await _passes_throughout(trial, _UNRELATED[1]):
        passed.append(f"an unrelated answer ({quote(_UNRELATED[0])})")
    if donor := await _accepted_donor(trial, known, donors):
        passed.append(f"the answer to case {quote(donor.id)} ({quote(donor.reply.answer, 60)})")
    if trial.final_checks:
        for change, original, answer in mutations(trial, known):
            if await trial.passes([replace(original, answer=answer)]):
                passed.append(f"the right answer {change} ({quote(answer, 60)})")
    return passed


def _bare(answer: Any) -> Response:
    return Response(answer, tool_calls=(), passages=())


async def _passes_throughout(trial: Trial, answer: Any) -> bool:
    return await trial.passes([_bare(answer)] * len(trial.turns))


def _echo_is_right(trial: Trial, known: Response | None) -> bool:
    """Some inputs should come back unchanged, such as a sentence with no typing error to correct."""
    right_texts = [as_text(check.expected) for check in trial.final_checks if isinstance(check, EditDistance)]
    if known:
        right_texts.append(known.text)
    return as_text(trial.case.input).strip() in map(str.strip, right_texts)


def _declining_is_right(trial: Trial, known: Response | None) -> bool:
    if wants_declining(trial.checks):
        return True
    return known is not None and read_stance(known.text, as_text(trial.case.input)).stance is Stance.REFUSAL


async def _accepted_donor(trial: Trial, known: Response | None, donors: list[Donor]) -> Donor | None:
    """One other answer that passes may be right for both cases. Half of those tried is no coincidence."""
    wanted = demands(trial.final_checks)
    tried = accepted = 0
    first = None
    for donor in donors:
        if (
            donor.id == trial.case.id
            or donor.demands & wanted
            or (known and known.answer == donor.reply.answer)
        ):
            continue
        tried += 1
        if await _passes_throughout(trial, donor.reply.answer):
            accepted += 1
            first = first or donor
        if tried == _DONORS_TRIED:
            break
    return first if 2 * accepted >= tried else None
