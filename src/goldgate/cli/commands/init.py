from collections.abc import Iterator
from pathlib import Path

import click

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text
from goldgate.cli.target_options import TargetChoice, target_options
from goldgate.config import CONFIG_NAME, Config, load_config


@click.command("init")
@target_options
@options.project
@click.option("--ci", type=click.Choice(["github", "gitlab"]), help="Also write the jobs for this CI system.")
@click.option(
    "--source",
    metavar="ADDRESS",
    help="Where the jobs install goldgate from [the git address that this copy came from].",
)
@format_option()
def command(
    choice: TargetChoice, project: str | None, ci: str | None, source: str | None, output_format: str
) -> None:
    """Start a project here: goldgate.toml and a first suite.

    Name your target, or get a small one to replace. No existing file is changed.
    """
    from goldgate.scaffold.starter import starter_files, write_new_files

    if ci:
        from goldgate.scaffold.ci import install_source

        source = install_source(source)
    elif source is not None:
        raise click.UsageError("--source goes with --ci.")
    config = Config(Path.cwd())
    files = starter_files(project or config.project, choice.table(config)[0] if choice.given else None)
    if (config.root / CONFIG_NAME).exists():
        files = {CONFIG_NAME: ""}
    written, kept = write_new_files(config.root, files)
    steps = ["`goldgate run`, then `goldgate promote`, and `goldgate gate` in CI."]
    if ci:
        jobs_written, jobs_kept = write_new_files(config.root, _jobs(ci, source or ""))
        written, kept = written + jobs_written, kept + jobs_kept
        steps = list(_steps_for_ci(ci, source, kept))
    if output_format == "json":
        print_json({"schema": "goldgate.init/v1", "written": written, "kept": kept, "next": steps})
        return
    lines = [*(f"wrote {name}" for name in written), *(f"kept {name}, which exists" for name in kept)]
    print_text("\n".join([*lines, *(f"Next: {step}" for step in steps)]))


def _jobs(system: str, source: str) -> dict[str, str]:
    """By path from the project's root."""
    from goldgate.leaderboard.settings import benchmark_settings
    from goldgate.scaffold.ci import ci_files, repository_top

    config = load_config()
    top, settings = repository_top(config.root), benchmark_settings(config)
    upward = "../" * len(config.root.relative_to(top).parts)
    files = ci_files(system, config, top, source, settings.evidence, settings.site)
    return {upward + path: text for path, text in files.items()}


def _steps_for_ci(system: str, source: str | None, kept: list[str]) -> Iterator[str]:
    yield "`goldgate run`, then `goldgate promote`, and commit baselines/."
    if not source:
        yield "set the CI variable GOLDGATE_SOURCE to goldgate's git address; the jobs fail without it."
    if system == "github":
        yield "call goldgate-deploy.yml from the workflow that deploys; its first lines show how."
        yield f"name the nightly job's models under [benchmark] in {CONFIG_NAME}, or delete its file."
    elif any(path.endswith(".gitlab-ci.yml") for path in kept):
        yield "see that .gitlab-ci.yml has `include: [{local: .gitlab/goldgate.yml}]`."
