"""Brings a project's folder into a hub in the same process, by the same steps as `goldgate push`."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from urllib.parse import unquote

from starlette.routing import compile_path

from goldgate.client.failure_files import failure_paths
from goldgate.client.hub import HubApi
from goldgate.client.push import Push, in_sending_order, is_checkout, push_folder, run_paths
from goldgate.client.upload import RunUpload
from goldgate.config import CONFIG_NAME, Config, load_config
from goldgate.errors import InputError, did_you_mean
from goldgate.hub.access.visitor import OPERATOR, Visitor
from goldgate.hub.app import API_ROUTES
from goldgate.hub.changes import ChangeBatch
from goldgate.hub.db.database import open_database
from goldgate.hub.errors import UnknownAddressError
from goldgate.hub.evidence.build import evidence_for
from goldgate.hub.leaderboard.boards import mirror_folder
from goldgate.hub.runs.mirror import forget_runs, mirror_runs
from goldgate.hub.state import Hub
from goldgate.hub.web.parameters import API
from goldgate.judge.calibrations import calibrations_folder
from goldgate.leaderboard.evidence_files import evidence_paths
from goldgate.phrasing import listed, quote
from goldgate.records.evidence import Evidence
from goldgate.records.hashes import content_hash
from goldgate.store.replays import replay_paths
from goldgate.store.run_file import RunFile
from goldgate.store.runs import began_at
from goldgate.store.transitions import transitions_path

T = TypeVar("T")
Stamps = dict[Path, tuple[int, int]]

_FOLDER = Visitor(name="local folder", role="admin")
_ROUTES = [(compile_path(route.path)[0], route) for route in API_ROUTES]


class LocalClient(HubApi):
    """Hands each call to its route's handler in this process, with no HTTP and no token."""

    def __init__(self, hub: Hub) -> None:
        self._at_hand = {"hub": hub, "database": hub.database, "visitor": _FOLDER}

    def call(
        self,
        method: str,
        path: str,
        answer: type[T],
        body: Any = None,
        query: Mapping[str, Any] | None = None,
    ) -> T:
        for pattern, route in _ROUTES:
            if route.method == method and (found := pattern.match(API + path)):
                given = {name: unquote(part) for name, part in found.groupdict().items()} | {"body": body}
                if "query" in route.takes:
                    given["query"] = route.takes["query"](**query or {})
                reply: T = route.handler(**{name: (self._at_hand | given)[name] for name in route.takes})
                return reply
        raise UnknownAddressError


class FolderWatch:
    """Keeps a hub up with a folder, reading only the files that have changed."""

    def __init__(self, hub: Hub, root: Path) -> None:
        self._hub, self._root = hub, root
        self._changes = ChangeBatch(hub)
        self._client = LocalClient(self._changes.hub)
        self._runs: Stamps = {}
        self._replays: Stamps = {}
        self._declarations: Stamps = {}
        self._boards: Stamps | None = None
        self._uploads: dict[Path, RunUpload] = {}
        self._name = content_hash(os.fsencode(root).hex())
        self._has_looked = False
        self._projects: set[str] = set()
        self._problems: dict[Path | str, list[str]] = {}
        """What was wrong with each file, or each group of files, when it was last read."""

    def catch_up(self) -> list[str]:
        """Returns the problems that are new. `Hub.left_out` has all that still stand."""
        folder = Config(self._root)
        # Before the runs, so that both runs of any replay found here are whole when they are read.
        replayed = _stamps(replay_paths(folder))
        runs = _stamps(run_paths(folder))
        declarations = _stamps(
            [
                self._root / CONFIG_NAME,
                *self._root.glob("baselines/*"),
                *calibrations_folder(folder).glob("*"),
                *failure_paths(folder),
                transitions_path(folder),
            ]
        )
        if not self._has_looked or (runs, declarations) != (self._runs, self._declarations):
            self._send(runs, declarations)
        self._runs, self._declarations, self._has_looked = runs, declarations, True
        for path in _changed(replayed, self._replays):
            with self._pushing(path, folder) as push:
                push.send_replays([path])
        self._replays = replayed
        self._mirror_boards()
        return self._publish_problems()

    def _publish_problems(self) -> list[str]:
        self._problems = {
            source: problems
            for source, problems in self._problems.items()
            if problems and (isinstance(source, str) or source in self._runs or source in self._replays)
        }
        left_out, known = self._hub.left_out, set(self._hub.left_out.problems)
        left_out.problems = list(dict.fromkeys(chain.from_iterable(self._problems.values())))
        return [problem for problem in left_out.problems if problem not in known]

    @contextmanager
    def _pushing(self, source: Path | str, config: Config) -> Iterator[Push]:
        push = Push(self._client, config)
        yield push
        self._problems[source] = push.report.problems

    def _mirror_boards(self) -> None:
        try:
            config = load_config(self._root)
        except InputError:
            return  # `_send` has noted it.
        stamps = _stamps([self._root / CONFIG_NAME])
        try:
            stamps |= _stamps(evidence_paths(config))
            if stamps != self._boards:
                mirror_folder(self._hub.database, config.project, config)
                self._problems["boards"] = []
        except InputError as error:
            self._problems["boards"] = [str(error)]
        # Not after any other error, such as the database's, which is worth another try.
        self._boards = stamps

    def _send(self, runs: Stamps, declarations: Stamps) -> None:
        config, self._problems["configuration"] = None, []
        try:
            config = load_config(self._root)
        except InputError as error:
            self._problems["configuration"] = [str(error)]
        folder, changed = config or Config(self._root), list[RunFile]()
        for path in _changed(runs, self._runs):
            with self._pushing(path, folder) as push:
                opened = push.open_runs([path])
            changed += opened
            # A run only ever grows, so any other change has it read again from its start.
            if not opened or runs[path][0] <= self._runs.get(path, (0, 0))[0]:
                self._uploads.pop(path, None)
        self._uploads = {path: upload for path, upload in self._uploads.items() if path in runs}
        names = self._projects | {run.header.project for run in changed}
        if declarations != self._declarations:
            self._problems["declarations"] = []
        if config and is_checkout(config):
            declaring = {config.project} if config.file.project or not names else names
            for name in declaring if declarations != self._declarations else declaring - self._projects:
                push = Push(self._client, config)
                push.send_declarations(name, prune=True)
                self._problems.setdefault("declarations", []).extend(push.report.problems)
            names |= declaring
        for run in in_sending_order(changed):
            self._send_run(run, folder)
        self._mirror_runs(folder, runs)
        if declarations != self._declarations:
            with self._pushing("transitions", folder) as push:
                push.send_transitions()
        self._changes.review()
        self._projects = names

    def _send_run(self, run: RunFile, folder: Config) -> None:
        """Where the hub's copy is no longer what the file holds, the file wins."""
        while True:
            upload = self._uploads.setdefault(run.path, RunUpload(self._client, run))
            with self._pushing(run.path, folder) as push:
                push.send_run(upload, run.path)
            is_sound = not (push.report.problems or upload.hub_holds_more)
            if is_sound or not forget_runs(
                self._changes.hub, self._name, [(run.header.project, run.header.id)]
            ):
                return
            del self._uploads[run.path]

    def _mirror_runs(self, folder: Config, runs: Stamps) -> None:
        held = {path: upload.header for path, upload in self._uploads.items() if upload.is_open}
        present = {(header.project, header.id) for header in held.values()}
        mirror_runs(self._changes.hub, self._name, present)
        refused = (path for path in runs if path not in held and self._problems.get(path))
        self._hub.folder.refused = {path.name: began_at(path) for path in refused}
        self._hub.folder.configs = {project: folder for project, _ in present}


def local_evidence(config: Config, project: str | None = None, *, answers: bool = False) -> Evidence:
    """The evidence of a folder alone. A damaged file is an error: it may be the run that matters."""
    with TemporaryDirectory() as scratch, closing(open_database(f"{scratch}/evidence.db")) as database:
        hub = Hub(database)
        changes = ChangeBatch(hub)
        pushed = push_folder(LocalClient(changes.hub), config, project)
        if pushed.problems:
            raise InputError("\n".join(pushed.problems))
        if project and not (pushed.runs or pushed.replays or pushed.new_transitions):
            _refuse_unknown(project, config, Push(LocalClient(hub), config).open_runs(run_paths(config)))
        hub.folder.configs = dict.fromkeys(pushed.projects, config)
        mirror_folder(database, project or config.project, config)
        changes.review()
        return evidence_for(hub, OPERATOR, answers=answers, from_files=True)


def _refuse_unknown(project: str, config: Config, runs: list[RunFile]) -> None:
    """A folder that names no project, in its configuration or in a run, may be given any name."""
    known = {run.header.project for run in runs}
    known |= {config.file.project} if config.file.project else set()
    if known and project not in known:
        hint = did_you_mean(project, known) or f" It holds {listed(sorted(known))}."
        raise InputError(f"--project: this folder has no project named {quote(project)}.{hint}")


def _changed(now: Stamps, before: Stamps) -> list[Path]:
    return [path for path, stamp in now.items() if before.get(path) != stamp]


def _stamps(paths: list[Path]) -> Stamps:
    stamps = {}
    for path in paths:
        try:
            status = path.stat()
        except OSError:
            continue
        stamps[path] = status.st_size, status.st_mtime_ns
    return stamps
