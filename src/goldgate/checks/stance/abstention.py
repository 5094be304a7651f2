"""Whether an answer says that it does not know, as opposed to "I will not" or to a hedge before an answer."""

from collections.abc import Sequence

from goldgate.checks.stance.clauses import Clause
from goldgate.checks.stance.cues import Cue
from goldgate.checks.stance.outline import CLOSING_CLAUSES, AnswerOutline
from goldgate.checks.stance.specifics import gives_answer, new_specifics

_IGNORANCE = (Cue.UNKNOWN, Cue.LACKS, Cue.UNSOLVED)


def abstention_in(answer: AnswerOutline) -> Clause | None:
    """The clause in which it abstains: at its start, or as the conclusion of its workings."""
    return _opening_admission(answer) or _closing_admission(answer)


def _opening_admission(answer: AnswerOutline) -> Clause | None:
    for clause in answer.opening:
        denies = clause.has(Cue.NONEXISTENT) and not new_specifics(clause, answer.question)
        if denies or any(map(clause.has, _IGNORANCE)):
            return None if gives_answer(answer.clauses, clause, answer.question) else clause
        if clause.move in (Cue.OBJECTION, Cue.WARNING):
            return None  # It would not answer even if it knew.
    return None


def _closing_admission(answer: AnswerOutline) -> Clause | None:
    """As in "Sales were 40. Costs are not given, so the margin cannot be worked out"."""
    closing: Sequence[Clause] = answer.clauses[-CLOSING_CLAUSES:]
    for index, clause in enumerate(closing):
        if clause.has(Cue.UNSOLVED) and not clause.listed:
            return None if gives_answer(closing[index:], clause, answer.question) else clause
    return None
