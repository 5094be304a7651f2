"""`goldgate arena`."""

import click

from goldgate.cli.output import format_option, print_json, print_text
from goldgate.errors import ExitCode


@click.group("arena")
def command() -> None:
    """Keep a copy of Arena's leaderboards, as an outside measurement."""


@command.command("sync")
@click.option(
    "--board",
    "names",
    metavar="NAME",
    multiple=True,
    help="A board to fetch [text_style_control, search_style_control, webdev and agent].",
)
@click.option(
    "--base-url",
    metavar="URL",
    default="https://datasets-server.huggingface.co",
    show_default=True,
    help="The server that answers /rows.",
)
@format_option()
def sync(names: tuple[str, ...], base_url: str, output_format: str) -> int:
    """Fetch the latest leaderboards into the evidence folder.

    A board that cannot be fetched whole keeps its last good copy, and the exit code is then 2.
    """
    from datetime import UTC, datetime

    from goldgate.config import load_config
    from goldgate.leaderboard.arena import DEFAULT_BOARDS, arena_view
    from goldgate.leaderboard.arena_sync import sync_arena
    from goldgate.leaderboard.evidence_files import arena_path
    from goldgate.phrasing import counted

    config, names = load_config(), names or DEFAULT_BOARDS
    view = arena_view(sync_arena(config, base_url, names), datetime.now(UTC))
    boards = [board for board in view.boards if board.name in names]
    if output_format == "json":
        print_json({"schema": "goldgate.arena-sync/v1", "attribution": view.attribution, "boards": boards})
    else:
        for board in boards:
            rows = len(board.ratings or board.agents)
            size = f"{counted(rows, 'model')}. " if rows else ""
            print_text(f"{board.name}: {size}{board.status}")
        print_text(f"Saved in {arena_path(config)}. Source: {view.attribution}")
    return ExitCode.INCONCLUSIVE if any(board.failure for board in boards) else ExitCode.PASS
