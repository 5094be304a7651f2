from pathlib import Path

import click

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text
from goldgate.cli.target_options import target_options
from goldgate.config import Config, load_config
from goldgate.targets.spec import TargetSpec


@click.command("init")
@target_options
@options.project
@click.option("--ci", type=click.Choice(["github", "gitlab"]), help="Also write the jobs for this CI system.")
@click.option(
    "--source",
    metavar="ADDRESS",
    help="Where the jobs install goldgate from [that of the jobs already here, or this copy's git address].",
)
@format_option()
def command(
    target: TargetSpec, project: str | None, ci: str | None, source: str | None, output_format: str
) -> None:
    """Start a project here: goldgate.toml and a first suite.

    Name your target, or get a small one to replace. No existing file is changed.
    """
    from goldgate.leaderboard.settings import benchmark_settings
    from goldgate.scaffold.ci import ci_files, install_source, next_steps
    from goldgate.scaffold.starter import write_new_files, write_starter
    from goldgate.store.baselines import baseline_names

    if source is not None and not ci:
        raise click.UsageError("--source goes with --ci.")
    config = Config(Path.cwd())
    source = install_source(source, ci, config.root) if ci else ""
    table = target.resolved(config).table if target.given else None
    written, kept = write_starter(config.root, project or config.project, table)
    steps = ["`goldgate run`, then `goldgate promote`, and `goldgate gate` in CI."]
    if ci:
        config = load_config()
        folders = benchmark_settings(config)
        jobs = ci_files(ci, config, source, folders.evidence, folders.site)
        jobs_written, jobs_kept = write_new_files(config.root, jobs)
        written, kept = written + jobs_written, kept + jobs_kept
        steps = list(next_steps(ci, config, source, jobs, kept))
        if baseline_names(config):
            steps = [step for step in steps if "`goldgate promote`" not in step]
    if output_format == "json":
        print_json({"schema": "goldgate.init/v1", "written": written, "kept": kept, "next": steps})
        return
    lines = [*(f"wrote {name}" for name in written), *(f"kept {name}, which exists" for name in kept)]
    print_text("\n".join([*lines, *(f"Next: {step}" for step in steps)]))
