"""What one run will do: the suite, the target, and settings merged from flags and goldgate.toml."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from goldgate.analysis.exact import weighted_sums
from goldgate.config import Config, PolicySettings, RunSettings, read_table
from goldgate.records.cases import Case
from goldgate.records.runs import RUN_SCHEMA, Purpose, RunHeader, Selection, TargetInfo
from goldgate.redaction import redact, redact_json
from goldgate.store.runs import new_run_id
from goldgate.suites.suite import Suite
from goldgate.version import __version__


class Plan(Struct, frozen=True):
    suite: Suite
    header: RunHeader
    settings: RunSettings

    def cases(self) -> Iterator[tuple[int, Case]]:
        return selected_cases(self.suite, self.header.selection)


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
    threshold: float | None = None,
    case_threshold: float | None = None,
    **overrides: Any,
) -> Plan:
    """`overrides` are fields of RunSettings. None leaves a value to the suite's table, then the project's."""
    own = config.suite(suite.name)
    layers = [msgspec.structs.asdict(table) for table in (config.file.run, config.file.policy, own) if table]
    layers.append(overrides | {"threshold": threshold, "case_threshold": case_threshold})
    merged = {key: value for layer in layers for key, value in layer.items() if value is not None}
    settings = read_table(
        {k: merged.get(k) for k in RunSettings.__struct_fields__}, RunSettings, "run settings"
    )
    marks = read_table(
        {k: merged.get(k) for k in ("threshold", "case_threshold")}, PolicySettings, "run settings"
    )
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
        suite_encoding=suite.encoding,
        target=msgspec.convert(redact_json(msgspec.to_builtins(target)), TargetInfo),
        target_arguments=tuple(map(redact, target_arguments)),
        revision=revision,
        started_at=now,
        case_count=count,
        total_weight=weight,
        critical_count=critical,
        repeats=settings.repeats,
        threshold=marks.threshold,
        case_threshold=marks.case_threshold,
        selection=selection,
        purpose=purpose,
        check_versions=suite.check_versions,
        goldgate_version=__version__,
    )
    return Plan(suite, header, settings)


def selected_cases(suite: Suite, selection: Selection | None) -> Iterator[tuple[int, Case]]:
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
    chosen = [(float(case.critical), case.weight) for _, case in selected_cases(suite, selection)]
    return len(chosen), float(weighted_sums(chosen)[1]), sum(1 for critical, _ in chosen if critical)


def _portable(source: str | None, root: Path) -> str | None:
    if source is None or source.startswith("builtin:"):
        return source
    path = Path(os.path.abspath(source))
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
