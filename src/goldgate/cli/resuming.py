"""`goldgate run --resume`."""

from pathlib import Path

from msgspec.structs import replace

from goldgate.cli.output import tell
from goldgate.cli.running import Order, Step, prepare
from goldgate.cli.target_options import TargetChoice
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.records.runs import RunHeader, Selection
from goldgate.runner.resuming import refuse_changed_answers, resume
from goldgate.store.run_file import is_run_file
from goldgate.store.runs import find_run


def prepare_resumed(order: Order, config: Config, reference: str) -> list[Step]:
    """Repeating the first command finds its runs. Naming only a run, or nothing, takes the rest from it."""
    if _is_suite(reference):
        order, reference = replace(order, sources=(reference, *order.sources)), "latest"
    described = order.sources or config.file.suites
    only = None if described and reference == "latest" else find_run(config, reference)
    steps = prepare(_as_recorded(order, only.header, config) if only else order, config)
    pairs = resume([step.plan for step in steps], config, only)
    for step, (plan, run) in zip(steps, pairs, strict=True):
        refuse_changed_answers(plan, run, step.target)
        tell(
            f"{plan.header.suite}: "
            + (f"resuming run {run.header.id}" if run else "no run to resume; starting one")
        )
    return [replace(step, plan=plan, resumed=run) for step, (plan, run) in zip(steps, pairs, strict=True)]


def _is_suite(reference: str) -> bool:
    """The flag's value is optional, so in `--resume support.jsonl` it has swallowed the suite."""
    return reference.startswith("builtin:") or (Path(reference).exists() and not is_run_file(reference))


def _as_recorded(order: Order, header: RunHeader, config: Config) -> Order:
    if not (order.sources or header.suite_source):
        raise InputError(
            f"Run {header.id} was not made from a suite file, so it cannot be resumed from here."
        )
    recorded = {name: getattr(header, name) for name in ("project", "repeats", "threshold", "case_threshold")}
    selection = header.selection or Selection()
    return replace(
        order,
        sources=order.sources or (config.source(str(header.suite_source)),),
        choice=order.choice if order.choice.given else TargetChoice(header.target_arguments),
        ids=order.ids or selection.ids,
        tags=order.tags or selection.tags,
        shard=order.shard
        or (f"{selection.shard.number}/{selection.shard.count}" if selection.shard else None),
        settings=recorded | {name: value for name, value in order.settings.items() if value is not None},
    )
