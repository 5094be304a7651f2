from pathlib import Path

import click

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text
from goldgate.cli.target_options import TargetChoice, target_options
from goldgate.config import CONFIG_NAME, Config


@click.command("init")
@target_options
@options.project
@format_option()
def command(choice: TargetChoice, project: str | None, output_format: str) -> None:
    """Start a project here: goldgate.toml and a first suite.

    Name your target, or get a small one to replace. No existing file is changed.
    """
    from goldgate.scaffold.starter import starter_files, write_new_files

    config = Config(Path.cwd())
    files = starter_files(project or config.project, choice.table(config)[0] if choice.given else None)
    if (config.root / CONFIG_NAME).exists():
        files = {CONFIG_NAME: ""}
    written, kept = write_new_files(config.root, files)
    if output_format == "json":
        print_json({"schema": "goldgate.init/v1", "written": written, "kept": kept})
        return
    lines = [*(f"wrote {name}" for name in written), *(f"kept {name}, which exists" for name in kept)]
    print_text(
        "\n".join([*lines, "Next: `goldgate run`, then `goldgate promote`, and `goldgate gate` in CI."])
    )
