import click

from goldgate.cli.output import format_option, print_json, print_text, tell
from goldgate.config import load_config


@click.command("runs")
@click.option("--suite", metavar="NAME", help="Only the runs of this suite.")
@click.option("--project", metavar="NAME", help="Only the runs of this project.")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, metavar="N", help="How many.")
@format_option()
def command(suite: str | None, project: str | None, limit: int, output_format: str) -> None:
    """List recorded runs, newest first."""
    from goldgate.reports.run_details import run_entry, run_rows
    from goldgate.reports.table import columns
    from goldgate.store.runs import list_runs

    runs = [run for run in list_runs(load_config(), project) if suite in (None, run.header.suite)]
    runs.sort(key=lambda run: run.header.started_at, reverse=True)
    summaries = (run.summary() for run in runs[:limit])
    if output_format == "json":
        print_json(
            {"schema": "goldgate.runs/v1", "total": len(runs), "runs": list(map(run_entry, summaries))}
        )
    elif runs:
        print_text("\n".join(columns(run_rows(summaries))))
        if len(runs) > limit:
            tell(f"{len(runs) - limit:,} older ones are not shown; raise --limit.")
    elif suite or project:
        tell("No run is of that suite or project. `goldgate runs` lists them all.")
    else:
        tell("There are no runs yet. Record one with `goldgate run`.")
