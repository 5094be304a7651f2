"""A shadow replay: which cases it samples, what became of each, and its verdict."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from goldgate.analysis.exact import exact
from goldgate.analysis.verdict import Caveat, Decision, Verdict
from goldgate.compare.outputs import IgnoredFields, differ, output_of, without
from goldgate.compare.side_by_side import Column, side_by_side
from goldgate.phrasing import counted, listed, percent
from goldgate.records.hashes import content_hash
from goldgate.records.replays import Replay, ReplayCounts
from goldgate.records.results import Result, Scored
from goldgate.reports.document import CaseGroup, CaseSides

REPLAY_ONLY = Caveat("replay_only", "A shadow replay uses golden cases; no user traffic was mirrored.")

Outcome = Literal["changed", "error", "missing", "unchanged"]
TITLES: dict[Outcome, str] = {
    "changed": "Changed",
    "error": "No output from the candidate",
    "missing": "No baseline output",
    "unchanged": "Unchanged",
}


class Outcomes(NamedTuple):
    ids: dict[Outcome, list[str]]
    excused: int
    """Unchanged cases that differ in ignored fields."""
    unreached: int
    """Sampled cases for which the candidate's run has no result at all."""

    @property
    def counts(self) -> ReplayCounts:
        return ReplayCounts(
            unchanged=len(self.ids["unchanged"]),
            changed=len(self.ids["changed"]),
            errors=len(self.ids["error"]) + self.unreached,
            missing=len(self.ids["missing"]),
        )


def draw_sample(ids: Iterable[str], size: int, seed: int) -> tuple[str, ...]:
    """By a hash of seed and id, so that reordering the suite changes nothing and adding to it little."""
    return tuple(sorted(heapq.nsmallest(size, ids, key=lambda case_id: content_hash([seed, case_id]))))


def current_results(
    results: Iterable[Result], only: Collection[str] | None = None
) -> dict[str, list[Result]]:
    """The result that counts for each repeat of each case, in the suite's order."""
    found: defaultdict[str, dict[int, Result]] = defaultdict(dict)
    for result in results:
        if only is None or result.id in only:
            repeats = found[result.id]
            if result.generation >= repeats.get(result.repeat, result).generation:
                repeats[result.repeat] = result
    cases = ([repeats[n] for n in sorted(repeats)] for repeats in found.values())
    return {repeats[0].id: repeats for repeats in sorted(cases, key=lambda repeats: repeats[0].index)}


def sort_outcomes(baseline: Column, candidate: Column, ignored: IgnoredFields) -> Outcomes:
    """Against a baseline with repeats, an output is unchanged when any repeat gave it."""
    ids: dict[Outcome, list[str]] = {outcome: [] for outcome in TITLES}
    excused = 0
    for case_id, (result, *_) in candidate.results.items():
        new = output_of(result) if isinstance(result, Scored) else None
        usable = (old for old in baseline.results.get(case_id, ()) if _answers_same_input(old, result))
        olds = [output for output in map(output_of, usable) if output]
        if new is None:
            outcome: Outcome = "error"
        elif not olds:
            outcome = "missing"
        else:
            kept = without(new, ignored)
            outcome = "changed" if all(differ(without(old, ignored), kept) for old in olds) else "unchanged"
            excused += outcome == "unchanged" and bool(ignored.paths) and all(differ(o, new) for o in olds)
        ids[outcome].append(case_id)
    return Outcomes(ids, excused, max(0, candidate.header.case_count - len(candidate.results)))


def replay_groups(
    outcomes: Outcomes, baseline: Column, candidate: Column, ignored: IgnoredFields, wanted: slice
) -> Iterator[CaseGroup]:
    def shown(outcome: Outcome, case_id: str) -> CaseSides:
        case = side_by_side(case_id, [baseline, candidate], ignored)
        old, new = case.cells
        if outcome != "missing" or old.status in ("error", "missing"):
            return case
        why = (
            "the stored run kept no answer" if old.answer is None else "the stored answer is to another input"
        )
        old = replace(old, status="missing", score=None, reason=why)
        return replace(case, cells=(old, replace(new, text_diff=(), edits=(), edits_left_out=0)))

    for outcome, ids in outcomes.ids.items():
        if ids:
            cases = (
                () if outcome == "unchanged" else tuple(shown(outcome, case_id) for case_id in ids[wanted])
            )
            yield CaseGroup(outcome, TITLES[outcome], len(ids), cases)


def _answers_same_input(old: Result, new: Result) -> bool:
    if not isinstance(old, Scored):
        return False
    # Another runner's results may carry no hash of their prompt.
    return old.prompt_hash == new.prompt_hash if old.prompt_hash else old.input == new.input


def changed_share(replay: Replay) -> float | None:
    """Of the cases that could be compared."""
    counts = replay.counts
    return counts.changed / counts.compared if counts.compared else None


def replay_verdict(replay: Replay) -> Verdict:
    """A case that could not be compared helps neither to pass nor to fail."""
    counts, limit = replay.counts, f"the limit of {percent(replay.max_changed)}"
    allowed = exact(replay.max_changed) * counts.sampled
    uncompared = counts.sampled - counts.compared
    found = f"{counts.changed:,} of {counted(counts.sampled, 'replayed case')} of {replay.suite} changed"
    if counts.sampled and not uncompared:
        found += f" ({percent(counts.changed / counts.sampled)})"
    gaps = [f"{counts.errors:,} got no output from the candidate"] * bool(counts.errors)
    gaps += [f"{counts.missing:,} had no baseline output"] * bool(counts.missing)
    short = counts.compared < exact(replay.min_coverage) * counts.sampled
    decision: Decision
    if counts.changed > allowed:
        decision, cause = "fail", "; ".join([f"{found}, over {limit}", *gaps])
    elif not counts.compared:
        decision, cause = "inconclusive", "; ".join([f"no case of {replay.suite} could be compared", *gaps])
    elif short or counts.changed + uncompared > allowed:
        decision, cause = "inconclusive", f"{found}, but {' and '.join(gaps)}"
    else:
        decision, cause = "pass", "; ".join([f"{found}, within {limit}", *gaps])
    return Verdict(decision, cause + ".", (), tuple(_caveats(replay)))


def _caveats(replay: Replay) -> Iterator[Caveat]:
    if replay.counts.sampled < replay.suite_size:
        sample = f"{replay.counts.sampled:,} of the {replay.suite_size:,} cases of {replay.suite}"
        yield Caveat("replay_sample", f"The replay covers only {sample}.")
    if replay.ignore:
        yield Caveat("replay_ignores", f"The replay of {replay.suite} ignores {listed(replay.ignore)}.")
    yield REPLAY_ONLY
