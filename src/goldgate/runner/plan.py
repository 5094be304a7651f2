"""What one run will do: which cases of which suite, under which settings."""

import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from goldgate.analysis.exact import weighted_sums
from goldgate.config import BUILTIN, Config, RunSettings
from goldgate.errors import InconclusiveError, InputError, did_you_mean
from goldgate.phrasing import listed
from goldgate.records.cases import Case
from goldgate.records.runs import (
    FULL_REPEATS,
    RUN_SCHEMA,
    Baseline,
    Purpose,
    RunHeader,
    Selection,
    Shard,
    TargetInfo,
)
from goldgate.store.run_writer import redacted
from goldgate.store.runs import new_run_id
from goldgate.suites.suite import Suite
from goldgate.version import __version__


class Plan(Struct, frozen=True):
    suite: Suite
    header: RunHeader
    config: Config

    @property
    def settings(self) -> RunSettings:
        return self.config.file.run

    def cases(self) -> Iterator[tuple[int, Case]]:
        return _selected_cases(self.suite, self.header.selection)


def make_plan(
    suite: Suite,
    target: TargetInfo,
    config: Config,
    *,
    revision: str | None,
    project: str | None = None,
    target_arguments: tuple[str, ...] = (),
    selection: Selection | None = None,
    purpose: Purpose = "release",
) -> Plan:
    count, weight, critical = _totals(suite, selection)
    now = datetime.now(UTC)
    header = RunHeader(
        schema=RUN_SCHEMA,
        id=new_run_id(now),
        project=project or config.project,
        suite=suite.name,
        suite_hash=suite.hash,
        suite_source=_portable(suite.source, config.root),
        suite_meta=suite.meta,
        suite_layout=suite.layout,
        draft_count=len(suite.drafts),
        suite_encoding=suite.encoding,
        target=target,
        target_arguments=target_arguments,
        trace=config.file.run.trace,
        revision=revision,
        started_at=now,
        case_count=count,
        total_weight=weight,
        critical_count=critical,
        repeats=fixed_count(config.setting(suite.name, "repeats")),
        threshold=config.setting(suite.name, "threshold"),
        case_threshold=config.setting(suite.name, "case_threshold"),
        selection=selection,
        purpose=purpose,
        check_versions=suite.check_versions,
        check_code=_check_code(suite, config),
        goldgate_version=__version__,
    )
    return Plan(suite, redacted(header), config)


def fixed_count(repeats: int | str) -> int:
    """With no baseline to say when a verdict is settled, "auto" is as many as a baseline needs."""
    return repeats if isinstance(repeats, int) else FULL_REPEATS


def with_auto_repeats(plan: Plan, baseline: Baseline | None) -> Plan:
    """Where "auto" was asked for, and the baseline has the repeats that it needs."""
    header = plan.header
    if plan.config.setting(header.suite, "repeats") != "auto" or baseline is None:
        return plan
    if all(len(case.repeats) < FULL_REPEATS for case in baseline.cases.values()):
        return plan
    # A shard cannot see the total, so it cannot tell when to stop.
    repeats = FULL_REPEATS if header.selection and header.selection.shard else 1
    return replace(plan, header=replace(header, repeats=repeats, auto_repeats=True))


def _check_code(suite: Suite, config: Config) -> dict[str, str]:
    if not suite.has_slow_checks:
        return {}
    from goldgate.checks.source_hash import check_code

    return check_code(suite, config.root)


def parse_shard(text: str | None) -> Shard | None:
    if text is None:
        return None
    number, _, count = text.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count)):
        raise InputError(f'--shard "{text}" must be I/N with I from 1 to N, as in 2/4.')
    return Shard(int(number), int(count))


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
        suite for suite in suites if any(_selected_cases(suite, Selection(selection.ids, selection.tags)))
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


def _selected_cases(suite: Suite, selection: Selection | None) -> Iterator[tuple[int, Case]]:
    """With each case's place in the whole suite. A case needs one of the ids and one of the tags."""
    if selection is None:
        return enumerate(suite)
    ids, tags, shard = set(selection.ids), set(selection.tags), selection.shard
    return (
        (index, case)
        for index, case in enumerate(suite)
        if (not ids or case.id in ids)
        and (not tags or not tags.isdisjoint(case.tags))
        and (shard is None or index % shard.count == shard.number - 1)
    )


def _totals(suite: Suite, selection: Selection | None) -> tuple[int, float, int]:
    if selection is None:
        return suite.size, suite.total_weight, suite.critical_count
    chosen = [(float(case.critical), case.weight) for _, case in _selected_cases(suite, selection)]
    return len(chosen), float(weighted_sums(chosen)[1]), sum(1 for critical, _ in chosen if critical)


def _portable(source: str | None, root: Path) -> str | None:
    if source is None or source.startswith(BUILTIN):
        return source
    path = Path(os.path.abspath(source))
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
