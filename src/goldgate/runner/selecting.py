"""Which cases a filtered run covers."""

from collections.abc import Sequence

from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError, did_you_mean
from goldgate.phrasing import listed
from goldgate.records.runs import Selection, Shard
from goldgate.runner.plan import selected_cases
from goldgate.store.local_gate import assess_locally
from goldgate.store.runs import find_run
from goldgate.suites.suite import Suite


def parse_shard(text: str | None) -> Shard | None:
    if text is None:
        return None
    number, _, count = text.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count)):
        raise InputError(f'--shard "{text}" must be I/N with I from 1 to N, as in 2/4.')
    return Shard(int(number), int(count))


def ids_from_run(config: Config, reference: str, flipped: bool) -> tuple[str, ...]:
    run = assess_locally(find_run(config, reference).summary(), config)
    ids = (run.comparison.broken if run.comparison else ()) if flipped else run.failing + run.errored
    if not ids:
        raise InconclusiveError(f"No case {'flipped' if flipped else 'failed'} in run {run.header.id}.")
    return ids


def select(
    suites: Sequence[Suite], ids: Sequence[str], tags: Sequence[str], shard: Shard | None
) -> tuple[Sequence[Suite], Selection | None]:
    """The suites that have a selected case. A name that matches nothing is a typo, never an empty pass."""
    if not ids and not tags:
        return suites, Selection(shard=shard) if shard else None
    known_ids = {case.id for suite in suites for case in suite} if ids else set()
    known_tags = {tag for suite in suites for case in suite for tag in case.tags} if tags else set()
    selection = Selection(_names(ids, known_ids), _names(tags, known_tags), shard)
    unknown = [("id", name, known_ids) for name in selection.ids if name not in known_ids]
    unknown += [("tag", name, known_tags) for name in selection.tags if name not in known_tags]
    why = ""
    if unknown:
        what, name, known = unknown[0]
        why = f'No case has the {what} "{name}".{did_you_mean(name, known) if len(known) < 10_000 else ""}'
    matching = [
        suite for suite in suites if any(selected_cases(suite, Selection(selection.ids, selection.tags)))
    ]
    if not matching:
        raise InconclusiveError(
            f"The filter selects no case of {listed([s.name for s in suites])}. {why}".strip()
        )
    if why:
        raise InputError(why)
    return matching, selection


def _names(typed: Sequence[str], known: set[str]) -> tuple[str, ...]:
    """A comma separates names, unless it is part of one."""
    names = {
        name for text in typed for name in ([text] if text in known else map(str.strip, text.split(",")))
    }
    return tuple(sorted(names))
