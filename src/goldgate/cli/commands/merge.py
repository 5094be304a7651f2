from pathlib import Path

import click

from goldgate.cli import options
from goldgate.cli.reporting import deliver, report_options
from goldgate.config import load_config
from goldgate.errors import InconclusiveError
from goldgate.phrasing import listed


@click.command("merge")
@click.argument("references", metavar="[RUN|FOLDER]...", nargs=-1, type=click.Path())
@options.project
@report_options
def command(
    references: tuple[str, ...], project: str | None, output_format: str, report_files: tuple[Path, ...]
) -> int:
    """Join the shards of `run --shard I/N` into one run, and judge it.

    Give run files, ids or folders of run files; the default is the newest shards on record. A missing
    shard makes the verdict inconclusive, and nothing is recorded.
    """
    from goldgate.analysis.gate import run_verdict, unusable_verdict
    from goldgate.reports.report import Report
    from goldgate.runner.cluster.merging import merge, missing_shards, shard_of, shards_by_suite
    from goldgate.store.local_gate import assess_locally
    from goldgate.store.run_file import RunFile, is_run_file
    from goldgate.store.runs import find_run, project_runs

    config = load_config()
    runs = [] if references else [run for run in project_runs(config, project) if shard_of(run)]
    for reference in references:
        if Path(reference).is_dir():
            found = map(RunFile.open, filter(is_run_file, Path(reference).rglob("*.jsonl")))
            runs += filter(shard_of, found)
        else:
            runs.append(find_run(config, reference))
    if not runs:
        raise InconclusiveError("There are no shards to merge. Record them with `goldgate run --shard I/N`.")
    suites = shards_by_suite(runs, skip_unlike=not references)
    gaps = {suite: gap for suite, shards in suites.items() if (gap := missing_shards(shards))}
    if gaps:
        causes = {suite: f"{suite} is missing shard {listed(gap)}" for suite, gap in gaps.items()}
        return deliver(Report(unusable_verdict(causes), {}), output_format, report_files)
    merged = [merge(shards, config) for shards in suites.values()]
    verdict = run_verdict([assess_locally(run.summary(), config) for run in merged])
    return deliver(Report(verdict, {run.header.id: run for run in merged}), output_format, report_files)
