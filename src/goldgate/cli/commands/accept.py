import re
from difflib import unified_diff

import click

from goldgate.cli.output import print_text
from goldgate.config import load_config


@click.command("accept")
@click.argument("reference", metavar="[RUN]", required=False)
@click.option("--id", "ids", metavar="ID", multiple=True, required=True, help="The case. May be repeated.")
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
def command(reference: str | None, ids: tuple[str, ...], dry_run: bool) -> None:
    """Take a case's current answer as the expected one.

    Edits that value in the suite's file, and nothing else. RUN is an id or part of one, a suite's name or
    a run file; the default is the latest run that asked the case. Calls no target.
    """
    from goldgate.workflows.accept import accept

    accepted = accept(load_config(), ids, reference, dry_run)
    for before, after, notes in accepted:
        old, new = (re.split(r"\r*\n|\r", one.text) for one in (before, after))
        print_text("\n".join([*unified_diff(old, new, before.name, after.name, n=0, lineterm=""), *notes]))
    if dry_run:
        print_text("Nothing was written: this was a dry run.")
    elif any(one.before != one.after for one in accepted):
        print_text("Next: `goldgate run`, then `goldgate promote` if the suite has a baseline.")
