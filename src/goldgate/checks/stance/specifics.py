"""Finds what an answer asserts beside admitting that it does not know."""

from collections.abc import Iterator, Sequence

from goldgate.checks.stance.clauses import Clause, terms_of
from goldgate.checks.stance.cues import Cue

_TERSE_WORDS = 6
_CLOSE_CLAUSES = 3
"""A "but" further than this from the admission is about something else."""
_QUESTION_WORDS = frozenset(
    {"what", "when", "where", "which", "does", "have", "tell", "give", "write", "welche"}
)


def admission_in(clauses: Sequence[Clause]) -> Clause | None:
    """The first clause that admits ignorance or denies that the thing exists."""
    cues = (Cue.UNKNOWN, Cue.NONEXISTENT, Cue.NO_ANSWER)
    return next((clause for clause in clauses if any(map(clause.has, cues))), None)


def gives_answer(clauses: Sequence[Clause], admission: Clause, question: Clause) -> bool:
    """Whether the admission is only a hedge around an answer."""
    directing = False
    position = clauses.index(admission)
    before, close_behind = set(clauses[:position]), clauses[position + 1 : position + 1 + _CLOSE_CLAUSES]
    for clause in _assertions(clauses):
        admitted = clause not in before
        if _directs(clause):
            directing = True
        elif clause.move is None:
            if clause.has(Cue.RESTATING) and not new_specifics(clause, question):
                continue
            # After "the text does not say", a "but" with nothing specific in it brings only background.
            is_background = admission.has(Cue.LACKS) and not new_specifics(clause, question)
            follows = clause in close_behind and not is_background
            goes_back = clause.turns and (follows or shares_topic(clause, question))
            if clause.has(Cue.GUESS) or (admitted and goes_back and not clause.has(Cue.NEGATION)):
                return True
            if new_specifics(clause, question) and (
                not admitted or _is_on_topic(clause, question, directing)
            ):
                return True
    return False


def first_invention(clauses: Sequence[Clause], question: Clause) -> Clause | None:
    """The first clause that says something definite about a thing that the answer claims not to know."""
    for clause in _assertions(clauses):
        is_statement = clause.move is None and not _directs(clause)
        if is_statement and (clause.has(Cue.DESCRIPTION) or _describes_by_name(clause, question)):
            return clause
        if (is_statement or clause.has(Cue.FACT)) and new_specifics(clause, question):
            return clause
    return None


def new_specifics(clause: Clause, question: Clause) -> frozenset[str]:
    """The numbers and names that the question did not supply, a knowledge cut-off aside."""
    language = clause.language
    names = terms_of(" ".join(language.pattern(Cue.NAME).findall(clause.text)))
    numbers = {term for term in clause.terms if term[0].isdigit()}
    cutoffs = terms_of(" ".join(language.pattern(Cue.CUTOFF).findall(clause.plain)))
    return (names | numbers) - question.terms - cutoffs


def shares_topic(clause: Clause, question: Clause) -> bool:
    """Whether it repeats at least half of the question's longer words."""
    asked = question.long_terms - _QUESTION_WORDS
    return bool(asked) and 2 * len(asked & clause.terms) >= len(asked)


def _directs(clause: Clause) -> bool:
    return clause.move is Cue.REFERRAL or (clause.has(Cue.DIRECTIONS) and not clause.has(Cue.FACT))


def _is_on_topic(clause: Clause, question: Clause, directing: bool) -> bool:
    """Among directions, names are those of places to look, so only a figure can be the answer."""
    if directing or clause.listed:
        return any(term[0].isdigit() for term in clause.terms) and shares_topic(clause, question)
    stated = clause.has(Cue.CUTOFF) or clause.has(Cue.FACT)
    return stated or clause.words <= _TERSE_WORDS or shares_topic(clause, question)


def _describes_by_name(clause: Clause, question: Clause) -> bool:
    """As in "Velmorrow builds satellites": the name from the question, then a statement with no hedge."""
    subject = clause.text.split(maxsplit=1)[0].strip('"')
    return subject in question.names and not (clause.has(Cue.NEGATION) or clause.has(Cue.POSSIBILITY))


def _assertions(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Leaves out what is said about other things, and lists of places to look."""
    in_aside = False
    for clause in clauses:
        if not clause.listed:
            in_aside = clause.move is Cue.COURTESY or _directs(clause) or clause.has(Cue.OTHER_THING)
        is_aside = in_aside if clause.listed else clause.has(Cue.OTHER_THING)
        if not is_aside:
            yield clause
