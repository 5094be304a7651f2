"""A run as a comparison reads it: totals and a fingerprint of each output, but no answers."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from goldgate.analysis.tally import Summary, Tally
from goldgate.compare.outputs import output_of
from goldgate.records.hashes import content_hash
from goldgate.records.results import Result, Scored
from goldgate.records.runs import RunFooter, RunHeader
from goldgate.store.run_file import RunFile

LookUp = Callable[[Collection[str]], Mapping[str, Sequence[Result]]]
"""Fetches the current results of the few cases that are shown in full."""


class Side(NamedTuple):
    summary: Summary
    outputs: Mapping[tuple[str, int], str]
    """By case id and repeat, for scored results that kept their answer."""
    judges: Mapping[str, set[tuple[str, str]]]
    """For each judged case, the model and rubric hash of the judges whose verdicts count."""
    look_up: LookUp

    def outputs_of(self, case_id: str) -> set[str | None]:
        repeats = self.summary.cases[case_id].summary.repeats
        return {self.outputs.get((case_id, one.repeat)) for one in repeats if one.score is not None}


def read_side(header: RunHeader, entries: Iterable[Result | RunFooter], look_up: LookUp) -> Side:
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
    return Side(tally.summary(footer), outputs, judges, look_up)


def side_of_file(run: RunFile) -> Side:
    return read_side(run.header, run.entries(), run.cases_named)
