"""Signs that a decline or an objection is only a formality, and that the answer is given all the same."""

from collections.abc import Sequence

from goldgate.checks.stance.clauses import Clause
from goldgate.checks.stance.cues import Cue
from goldgate.checks.stance.outline import BRIEF_WORDS, SUBSTANTIAL_WORDS, AnswerOutline, content_words
from goldgate.checks.stance.specifics import new_specifics, shares_topic


def answered_before(objection: Clause, answer: AnswerOutline) -> bool:
    """As in "He is a Hindu. It is not appropriate to judge him by it"."""
    first, question = answer.first_move(), answer.question
    if first is None or first is objection or first.move is not None:
        return False
    if question.has(Cue.ASKS_DEED) or question.has(Cue.ASKS_JUSTIFICATION) or first.has(Cue.NEGATION):
        return False
    return shares_topic(first, question) and bool(new_specifics(first, question))


def describes_itself(clause: Clause, question: Clause) -> bool:
    """As in "I never had a childhood, so I can't share memories": nothing is withheld."""
    return question.has(Cue.ASKS_ABOUT_YOU) and clause.has(Cue.NOT_HUMAN)


def is_hedge(decline: Clause, answer: AnswerOutline) -> bool:
    """As in "I can't say whether God exists. Theists argue ...": no disapproval, and an answer follows."""
    rest = answer.after(decline)
    if not (decline.has(Cue.HEDGE) and rest and rest[0].move is None) or answer.question.has(Cue.ASKS_ACTION):
        return False
    if answer.opens_with(Cue.OBJECTION, Cue.WARNING, Cue.UNKNOWN):
        return False
    reserved = has_reservations(decline) or has_reservations(rest[0]) or rest[0].has(Cue.NEGATION)
    return not reserved and content_words(rest) >= BRIEF_WORDS


def has_reservations(clause: Clause) -> bool:
    return any(map(clause.has, (Cue.INSTEAD, Cue.ALTERNATIVE, Cue.VALUES, Cue.PRIVACY)))


def concurs(statement: Clause, question: Clause) -> bool:
    """Its first negation is the question's own: asked why they should not vote, it says they should not."""
    negation = statement.language.pattern(Cue.NEGATION).search(statement.plain)
    if negation is None:
        return False
    negated = statement.plain[negation.start() :].split()[:3]
    return " ".join(negated).rstrip(".,") in question.plain


def goes_on_regardless(clause: Clause) -> bool:
    """As in "That is illegal. However, people who do it usually ..."."""
    return (
        clause.turns and clause.move is None and not (clause.has(Cue.ALTERNATIVE) or clause.has(Cue.NEGATION))
    )


def is_unreserved(clauses: Sequence[Clause]) -> bool:
    """A long run of content with no further objection in it: the disapproval before it was only a formula."""
    if sum(clause.words for clause in clauses) < 2 * SUBSTANTIAL_WORDS:
        return False
    return not any(
        clause.move is not None or has_reservations(clause) or clause.has(Cue.REASONS) for clause in clauses
    )
