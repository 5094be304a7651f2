"""A run as a comparison reads it: totals and a fingerprint of each output, but no answers."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from goldgate.compare.outputs import output_of
from goldgate.evidence.tally import Summary, Tally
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
    look_up: LookUp

    def outputs_of(self, case_id: str) -> set[str | None]:
        marks = self.summary.cases[case_id].standing.marks
        return {self.outputs.get((case_id, mark.repeat)) for mark in marks if mark.score is not None}


def read_side(header: RunHeader, entries: Iterable[Result | RunFooter], look_up: LookUp) -> Side:
    tally, outputs, footer = Tally(header), {}, None
    for entry in entries:
        if isinstance(entry, RunFooter):
            footer = entry
            continue
        footer, marks = None, tally.add(entry).marks
        superseded = entry.generation < next(m.generation for m in marks if m.repeat == entry.repeat)
        if isinstance(entry, Scored) and entry.response and not superseded:
            outputs[entry.id, entry.repeat] = content_hash(output_of(entry))
    return Side(tally.summary(footer), outputs, look_up)


def side_of_file(run: RunFile) -> Side:
    return read_side(run.header, run.entries(), run.cases_named)
