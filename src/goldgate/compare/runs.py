"""A run as a comparison reads it, and its figures beside the others'."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct

from goldgate.analysis.exact import weighted_mean
from goldgate.analysis.statistics import Spread
from goldgate.analysis.tally import Summary, Tally
from goldgate.compare.outputs import output_of
from goldgate.errors import InputError
from goldgate.phrasing import shorten
from goldgate.records.hashes import content_hash
from goldgate.records.results import Result, Scored
from goldgate.records.runs import RunFooter, RunHeader
from goldgate.store.run_file import RunFile
from goldgate.targets.spec import TargetSpec

_VARYING_FLAGS = ("--target", "--answers", "--base-url", "--system", "--prompt", "--param", "--arg")
LookUp = Callable[[Collection[str]], Mapping[str, Sequence[Result]]]
"""Fetches the current results of the few cases that are shown in full."""


class ComparedRun(NamedTuple):
    """Totals and a fingerprint of each output, but no answers."""

    summary: Summary
    outputs: Mapping[tuple[str, int], str]
    """By case id and repeat, for scored results that kept their answer."""
    judges: Mapping[str, set[tuple[str, str]]]
    """For each judged case, the model and rubric hash of the judges whose verdicts count."""
    look_up: LookUp

    def outputs_of(self, case_id: str) -> set[str | None]:
        repeats = self.summary.cases[case_id].summary.repeats
        return {self.outputs.get((case_id, one.repeat)) for one in repeats if one.score is not None}


def read_for_comparison(
    header: RunHeader, entries: Iterable[Result | RunFooter], look_up: LookUp
) -> ComparedRun:
    tally, outputs, footer = Tally(header), {}, None
    judges: dict[str, set[tuple[str, str]]] = {}
    for entry in entries:
        if isinstance(entry, RunFooter):
            footer = entry
            continue
        footer, calls = None, tally.add(entry).calls
        superseded = entry.generation < next(call.generation for call in calls if call.repeat == entry.repeat)
        if superseded or not isinstance(entry, Scored):
            continue
        if entry.response:
            outputs[entry.id, entry.repeat] = content_hash(output_of(entry))
        for check in entry.checks:
            if check.judge:
                counting = judges.setdefault(entry.id, set())
                if not check.advisory:
                    counting.add((check.judge.model, check.judge.rubric_hash))
    return ComparedRun(tally.summary(footer), outputs, judges, look_up)


def file_for_comparison(run: RunFile) -> ComparedRun:
    return read_for_comparison(run.header, run.entries(), run.cases_named)


class Entrant(Struct, frozen=True, kw_only=True):
    label: str
    id: str
    target: str
    variant: str
    """The flags that set it apart from the other runs, such as its prompt."""
    suite: str
    suite_hash: str
    revision: str | None
    rank: int | None
    """Equal scores share one. None when the runs cannot be ranked."""
    score: float | None
    coverage: float | None
    planned: int
    scored: int
    passed: int
    errors: int
    latency_ms: Spread | None
    cost_usd: float | None
    """The target's, without judges."""
    cost_usd_per_1000: float | None
    """For a thousand results, so that runs with more repeats do not look dearer."""
    cost_is_lower_bound: bool


def entrants_of(runs: Mapping[str, Summary], ranked: bool) -> tuple[Entrant, ...]:
    scores = {label: _exact_score(run) for label, run in runs.items()}
    shared = set.intersection(*(set(_flags(run.header)) for run in runs.values()))
    return tuple(
        _entrant(label, run, 1 + sum(s > scores[label] for s in scores.values()) if ranked else None, shared)
        for label, run in runs.items()
    )


def _entrant(label: str, run: Summary, rank: int | None, shared: set[tuple[str, str]]) -> Entrant:
    header, figures, spending = run.header, run.figures, run.figures.spending
    own = (f"{flag} {shorten(value, 60)}" for flag, value in _flags(header) if (flag, value) not in shared)
    cost = spending.cost_usd
    lost_calls = run.footer is None or run.footer.cost_is_lower_bound
    uncounted = spending.unpriced_calls or spending.replays or figures.scored < figures.planned
    return Entrant(
        label=label,
        id=header.id,
        target=header.target.name,
        variant=" ".join(own),
        suite=header.suite,
        suite_hash=header.suite_hash,
        revision=header.revision,
        rank=rank,
        score=figures.score,
        coverage=figures.coverage,
        planned=figures.planned,
        scored=figures.scored,
        passed=figures.passed,
        errors=figures.errors,
        latency_ms=figures.latency_ms,
        cost_usd=cost,
        cost_usd_per_1000=cost * 1000 / figures.planned if cost is not None and figures.planned else None,
        cost_is_lower_bound=cost is not None and bool(lost_calls or uncounted),
    )


def _exact_score(run: Summary) -> Fraction:
    cases = (row.summary for row in run.cases.values())
    return weighted_mean((s.score, s.weight) for s in cases if s.score is not None) or Fraction(0)


def _flags(header: RunHeader) -> list[tuple[str, str]]:
    try:
        flags = TargetSpec.from_stored(header.target_arguments).flags
    except InputError:  # A hub takes any words from a client.
        return []
    return [pair for pair in flags if pair[0] in _VARYING_FLAGS]
