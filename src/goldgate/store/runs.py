"""Finds the runs in .goldgate/runs/."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError
from goldgate.phrasing import listed
from goldgate.records.runs import RunHeader
from goldgate.store.run_file import RunFile, parse_header


def new_run_id(started_at: datetime) -> str:
    """It begins with the time to 1/65,536 s, which places a run even if its file cannot be read."""
    fraction = started_at.microsecond * 65_536 // 1_000_000
    return f"{started_at:%Y%m%d-%H%M%S}-{fraction:04x}{os.urandom(2).hex()}"


def began_at(path: Path) -> datetime:
    """By the file's name, or else by when it was last written."""
    try:
        second = datetime.strptime(path.name[:15], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
        return second + timedelta(seconds=int(path.name[16:20], 16) / 65_536)
    except ValueError:
        return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def run_path(config: Config, run_id: str) -> Path:
    return config.state_dir / "runs" / f"{run_id}.jsonl"


def list_runs(config: Config, project: str | None = None) -> list[RunFile]:
    """Newest evidence first. An unreadable file is an error, since it may be the run that matters."""
    runs = [RunFile(path, header) for path, header in _headers(config) if project in (None, header.project)]
    return sorted(runs, key=lambda run: run.header.recency, reverse=True)


def project_runs(config: Config, project: str | None) -> list[RunFile]:
    """The runs of the named or configured project; with neither, of the only project that has any."""
    runs = list_runs(config, project or config.file.project)
    names = sorted({run.header.project for run in runs})
    if len(names) > 1 and config.project not in names:
        raise InputError(
            f"This folder has runs of several projects ({listed(names)}). Name one with --project."
        )
    return runs if len(names) <= 1 else [run for run in runs if run.header.project == config.project]


def find_run(config: Config, reference: str | None = None) -> RunFile:
    """By path, by id or a unique part of one, or by suite name; with no reference, the latest run."""
    if reference and reference != "latest":
        for path in (Path(reference), run_path(config, reference)):
            if os.path.isfile(path):
                return RunFile.open(path)
    runs = sorted(list_runs(config), key=lambda run: run.header.started_at, reverse=True)
    if reference in (None, "latest"):
        if not runs:
            raise InconclusiveError("There are no runs yet. Record one with `goldgate run`.")
        return runs[0]
    if of_suite := next((run for run in runs if run.header.suite == reference), None):
        return of_suite
    matches = [run for run in runs if reference and reference in run.header.id]
    if len(matches) > 1:
        raise InputError(
            f'"{reference}" matches several runs: {listed([run.header.id for run in matches], 5)}.'
        )
    if not matches:
        raise InputError(f'No run has the id, suite or path "{reference}". `goldgate runs` lists them.')
    return matches[0]


def unreadable_runs(config: Config) -> dict[str, datetime]:
    """The files that lack a whole first line, as a full disk or a crash leaves them, and when each began."""
    return {path.name: began_at(path) for path, line in _first_lines(config) if not line.endswith(b"\n")}


def _headers(config: Config) -> Iterator[tuple[Path, RunHeader]]:
    return ((path, parse_header(line, path)) for path, line in _first_lines(config) if line.endswith(b"\n"))


def _first_lines(config: Config) -> Iterator[tuple[Path, bytes]]:
    folder = config.state_dir / "runs"
    for name in os.listdir(folder) if folder.is_dir() else ():
        if name.endswith(".jsonl") and os.path.isfile(folder / name):
            with open(folder / name, "rb") as file:
                yield folder / name, file.readline()
