"""Failures grouped by cause: the kind of check that failed, the category of error, and the case's tags."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from goldgate.analysis.cases import CaseSummary
from goldgate.analysis.tally import Tally
from goldgate.records.results import Result
from goldgate.records.runs import RunHeader

Grouping = Literal["check", "error", "tag"]


class FailureCause(NamedTuple):
    by: Grouping
    name: str


class FailureGroup(Struct, frozen=True):
    by: Grouping
    name: str
    cases: int
    example: str
    """A case's id."""


class CaseFilter(Struct, frozen=True):
    """A case must match one of the names in each field that has any. `tags` select passing cases too."""

    checks: Sequence[str] = ()
    errors: Sequence[str] = ()
    tags: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.checks or self.errors or self.tags)

    def matches(self, case: CaseSummary) -> bool:
        causes = causes_of(case)
        return (
            (not self.checks or any(("check", kind) in causes for kind in self.checks))
            and (not self.errors or any(("error", category) in causes for category in self.errors))
            and (not self.tags or any(tag in case.tags for tag in self.tags))
        )


def causes_of(case: CaseSummary) -> list[FailureCause]:
    """Empty unless the case failed, or one of its repeats had an error or failed a check that counts."""
    causes = [FailureCause("check", kind) for repeat in case.repeats for kind in repeat.failed_kinds]
    causes += [FailureCause("error", repeat.error) for repeat in case.repeats if repeat.error]
    if causes or case.status == "failed":
        causes += [FailureCause("tag", tag) for tag in case.tags]
    return list(dict.fromkeys(causes))


def case_summary(header: RunHeader, results: Sequence[Result]) -> CaseSummary:
    """For a caller that holds one case's results and no tally of the run."""
    tally = Tally(header)
    return [tally.add(result) for result in results][-1]


def failure_groups(
    counts: Mapping[CaseSummary, int], cases: Iterable[tuple[str, CaseSummary]]
) -> tuple[FailureGroup, ...]:
    """Checks and errors, largest first, then tags. A case counts once in each group that it belongs to.

    `cases` is read only until every group has an example, so not at all where nothing failed.
    """
    unseen = {case: causes for case in counts if (causes := causes_of(case))}
    sizes: Counter[FailureCause] = Counter()
    for case, causes in unseen.items():
        sizes.update(dict.fromkeys(causes, counts[case]))
    examples: dict[FailureCause, str] = {}
    for case_id, case in cases if sizes else ():
        for cause in unseen.pop(case, ()):
            examples.setdefault(cause, case_id)
        if len(examples) == len(sizes):
            break
    order = sorted(sizes, key=lambda cause: (cause.by == "tag", -sizes[cause], cause))
    return tuple(FailureGroup(*cause, sizes[cause], examples[cause]) for cause in order)
