"""Which rules answer which question."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from goldgate.errors import InconclusiveError
from goldgate.limits import PATTERN_SECONDS
from goldgate.phrasing import listed
from goldgate.verify.change import NotExamined
from goldgate.verify.parsing.file_kinds import is_component
from goldgate.verify.parsing.sources import FileEdit, SourceFile
from goldgate.verify.questions import Question
from goldgate.verify.rules.dependencies import find_dependencies
from goldgate.verify.rules.hits import Hit, Signal, introduced
from goldgate.verify.rules.injection import find_injections
from goldgate.verify.rules.interfaces import find_shared_constants, find_signature_changes
from goldgate.verify.rules.leftovers import find_dead_code, find_debugging, find_placeholders
from goldgate.verify.rules.secrets import find_secrets
from goldgate.verify.rules.swallowed_errors import find_swallowed_errors
from goldgate.verify.rules.weakened_tests import find_weakened_tests

Rule = Callable[[Sequence[FileEdit]], Iterable[Signal]]

_RULES: dict[str, Rule] = {
    "secret": partial(introduced, scan=find_secrets),
    "test_weakened": find_weakened_tests,
    "debug_left": partial(introduced, scan=find_debugging),
    "errors_swallowed": find_swallowed_errors,
    "placeholder": partial(introduced, scan=find_placeholders),
    "signature_change": find_signature_changes,
    "new_dependency": partial(introduced, scan=find_dependencies),
    "dead_code": partial(introduced, scan=find_dead_code),
    "injection": partial(introduced, scan=find_injections),
    "shared_constant": find_shared_constants,
}


def rule_for(question: Question) -> Rule | None:
    if question.pattern is not None:
        return partial(introduced, scan=partial(_find_pattern, question))
    return _RULES.get(question.id)


def _find_pattern(question: Question, source: SourceFile) -> Iterator[Hit]:
    import regex

    try:
        for found in regex.finditer(
            question.pattern or "", source.text, regex.MULTILINE, timeout=PATTERN_SECONDS
        ):
            yield Hit(found.start(), 1.0, question.ask, found[0])
    except TimeoutError as error:
        raise InconclusiveError(
            f"The pattern of {question.id} took too long on {source.path}. Simplify it."
        ) from error


def beyond_the_rules(edits: Sequence[FileEdit]) -> Iterator[NotExamined]:
    for before, after in edits:
        if after.is_generated:
            yield NotExamined(file=after.path, reason="generated or vendored: examined only for issued keys")
        elif after.language == "unknown" and (after.text or (before.is_test and before.text)):
            yield NotExamined(
                file=after.path, reason="no rules for this language's code; examined for secrets"
            )
        elif after.language == "braces":
            yield NotExamined(
                file=after.path, reason="only some rules know this language; examined for secrets"
            )
        elif is_component(after.path) and after.text:
            yield NotExamined(file=after.path, reason="no rules for its markup; examined for secrets")


def parsed_in_part(edits: Sequence[FileEdit]) -> Iterator[str]:
    parsed = [after for _, after in edits if after.is_code and after.language != "braces" and after.text]
    if partial_files := [source.path for source in parsed if not source.is_whole]:
        yield (
            f"Parsed only as far as the patch goes: {listed(partial_files)}. "
            "Imports and assignments outside it are not seen; run in the repository to have them."
        )
    if broken := [source.path for source in parsed if source.is_whole and source.syntax.root.raw.has_error]:
        yield f"Parsed around syntax errors, which may hide a finding: {listed(dict.fromkeys(broken))}."
