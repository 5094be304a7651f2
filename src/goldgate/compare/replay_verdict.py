"""Judges a shadow replay from its counts. The command and the hub both show this one verdict."""

from collections.abc import Iterator

from goldgate.analysis.exact import exact
from goldgate.analysis.verdict import Caveat, Decision, Verdict
from goldgate.phrasing import counted, listed, percent
from goldgate.records.replays import Replay

REPLAY_ONLY = Caveat("replay_only", "A shadow replay uses golden cases; no user traffic was mirrored.")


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
