"""Sends the evidence folder to a hub, which scores every answer again, and fetches its boards."""

from goldgate.client.hub import HubClient, project_path
from goldgate.client.push import PushReport
from goldgate.config import Config
from goldgate.leaderboard.boards import LEADERBOARDS_SCHEMA, Leaderboards
from goldgate.leaderboard.evidence_files import (
    BoardFiles,
    arena_path,
    board_folders,
    read_arena,
    read_board,
    read_submission,
)
from goldgate.leaderboard.settings import PLACE
from goldgate.versioned import check_format


def push_boards(client: HubClient, config: Config, project: str, report: PushReport) -> list[str]:
    """Adds to `report`, and returns a note for each board that was left out."""
    notes = []
    with report.noting_problems(PLACE):
        for folder in board_folders(config):
            with report.noting_problems(folder):
                files = read_board(folder)
                if why := files.outline.unverifiable:
                    notes.append(f"Left out the board of {files.copy.name}, which no hub can verify: {why}.")
                else:
                    _push_board(client, project, files, report)
        with report.noting_problems(arena_path(config)):
            if arena := read_arena(config):
                client.call("PUT", project_path(project, "arena"), type(None), arena)
    return notes


def fetch_leaderboards(client: HubClient, project: str | None) -> Leaderboards:
    """Without the age of Arena's copy as of now, which would soon be false in a static page."""
    found = client.call("GET", "/leaderboards", Leaderboards, query={"project": project, "ages": 0})
    check_format("The hub's leaderboard", found.schema, LEADERBOARDS_SCHEMA)
    return found


def _push_board(client: HubClient, project: str, files: BoardFiles, report: PushReport) -> None:
    client.call("POST", project_path(project, "leaderboards"), dict, files.copy)
    for path in files.submission_paths():
        with report.noting_problems(path):
            client.call("POST", project_path(project, "submissions"), dict, read_submission(path))
            report.submissions += 1
