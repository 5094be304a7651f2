"""Brings a hub's drafts into their suite files. The hub keeps each one until git shows it merged."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from goldgate.analysis.provenance import main_branches
from goldgate.client.hub import HubClient, HubRefusedError, HubUnreachableError
from goldgate.config import BUILTIN, CONFIG_NAME, Config, suite_name
from goldgate.errors import InputError
from goldgate.leaderboard.suite_copy import VERIFIABLE_KINDS
from goldgate.phrasing import counted, quote
from goldgate.reading.rows import open_contents
from goldgate.reading.tables import JSON_COLUMN
from goldgate.records.cases import Case
from goldgate.records.drafts import DraftProgress, DraftView
from goldgate.store.revision import GitError, run_git
from goldgate.suites.appending import append_cases
from goldgate.suites.loader import load_suite, suite_from_text

# What a case needs in order to be asked as its original was, and a run does not hold.
_SETTING = ("system", "vars", "tools", "tool_results", "max_steps", "category")


class PullOptions(Struct, frozen=True):
    project: str
    files: Sequence[str] = ()
    """Only the drafts of these suites. The hub names suites, and never a file to write."""
    into: Path | None = None
    """Takes the drafts in place of their suites' own files."""
    dry_run: bool = False


class PulledFile(Struct):
    added: list[dict[str, Any]] = []
    not_added: list[dict[str, Any]] = []
    """The rows that were due, under --dry-run or where the file could not take them."""
    present: list[str] = []
    merged: list[str] = []
    """Of those present, the ones that the main branch has."""


class PullReport(Struct):
    files: dict[str, PulledFile] = {}
    warnings: list[str] = []
    problems: list[str] = []


def pull_drafts(client: HubClient, config: Config, options: PullOptions) -> PullReport:
    listed = [config.source(suite.path) for suite in config.file.suites]
    own_sources = {suite_name(source): source for source in options.files or listed}
    drafts = client.drafts(options.project)
    pull = _Pull(config, drafts)
    # A draft may have gone to any of these files, by --into or in review.
    for source in dict.fromkeys([*listed, *options.files, *([str(options.into)] if options.into else [])]):
        pull.read(source)
    due: defaultdict[str, list[DraftView]] = defaultdict(list)
    for draft in filter(pull.is_due, drafts):
        due[draft.suite].append(draft)
    for name, group in sorted(due.items()):
        own = own_sources.get(name)
        left = f"Left {counted(len(group), 'draft')} of the suite {quote(name)} in the hub"
        if options.files and own is None:
            pull.report.warnings.append(f"{left}: its file was not named.")
        elif path := options.into or (Path(own) if own and not own.startswith(BUILTIN) else None):
            pull.add(group, path, own, dry_run=options.dry_run)
        else:
            fix = "Give its file, as in `goldgate pull FILE`, or another with --into"
            pull.report.problems.append(f"{left}: {CONFIG_NAME} lists no file for it. {fix}.")
    if pull.progress and not options.dry_run:
        try:
            client.note_drafts(options.project, pull.progress)
        except (HubRefusedError, HubUnreachableError) as error:
            pull.report.warnings.append(f"The hub was not told of this pull; the next one tells it. {error}")
    return pull.report


class _Pull:
    def __init__(self, config: Config, drafts: list[DraftView]) -> None:
        self.report, self.progress = PullReport(), list[DraftProgress]()
        self._config = config
        self._wanted = {name for draft in drafts for name in (draft.id, draft.made_from)}
        self._held: dict[str, dict[str, Case]] = {}
        self._on_main = cache(partial(_as_on_main_branch, config))

    def read(self, source: str) -> None:
        """Raises LoadError: a file that cannot be read may hold any draft."""
        if self._wanted and (source.startswith(BUILTIN) or Path(source).exists()):
            suite = load_suite(source, self._config)
            self._held[source] = {
                case.id: case for case in chain(suite, suite.drafts) if case.id in self._wanted
            }

    def is_due(self, draft: DraftView) -> bool:
        """Notes what has become of one that is not."""
        try:
            case = _checked(draft)
        except InputError as error:
            self.report.problems.append(f"The draft {quote(draft.id)} was left in the hub. {error}")
            return False
        source = next((source for source, cases in self._held.items() if draft.id in cases), None)
        if source is None:
            return True
        pulled = self.report.files.setdefault(source, PulledFile())
        pulled.present.append(draft.id)
        is_edited = draft.state == "waiting" and draft.version > 1
        if is_edited and _written(self._held[source][draft.id]) != _written(case):
            self.report.warnings.append(
                f"{quote(draft.id)} was edited in the hub, and {source} keeps the version that it had. "
                "Delete the case there and pull again to take the edit, or discard the draft in the hub."
            )
            return False
        # An id ends in a hash, so no other text is taken for it.
        if is_merged := draft.id.encode() in self._on_main(Path(source)):
            pulled.merged.append(draft.id)
        self.progress.append(_step(draft, merged=is_merged))
        return False

    def add(self, drafts: list[DraftView], path: Path, own: str | None, *, dry_run: bool) -> None:
        """`own` is the suite's own file, which has the cases that drafts were made from."""
        pulled = self.report.files.setdefault(str(path), PulledFile())
        originals = self._held.get(own or "", {})
        rows = _fitted(path, [draft.case | self._setting(draft, originals) for draft in drafts])
        if dry_run:
            pulled.not_added += rows
            return
        try:
            append_cases(path, rows, self._config)
        except (InputError, OSError) as error:
            pulled.not_added += rows
            fault = f"{path}: cannot be written: {error.strerror}." if isinstance(error, OSError) else error
            ways = "--into FILE takes another file, and --dry-run prints them"
            self.report.problems.append(f"{fault}\n  Its drafts stay in the hub: {ways}.")
        else:
            pulled.added += rows
            self.progress += [_step(draft, merged=False) for draft in drafts]

    def _setting(self, draft: DraftView, originals: dict[str, Case]) -> dict[str, Any]:
        if draft.made_from is None:
            return {}
        if (original := originals.get(draft.made_from)) is None:
            self.report.warnings.append(
                f"{quote(draft.id)} was made from {quote(draft.made_from)}, which the suite lacks now. "
                "Add any system prompt, vars, images or tools that it had."
            )
            return {}
        setting = {key: msgspec.to_builtins(value) for key in _SETTING if (value := getattr(original, key))}
        images = [image.data_url for image in original.images]
        return setting | ({"images": images} if images else {})


def _fitted(path: Path, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A table with columns for one check's settings takes a lone check there."""
    if not (rows and path.suffix.lower() in (".csv", ".tsv") and path.exists()):
        return rows
    with open_contents(path, "cases") as contents:
        columns = {column.removesuffix(JSON_COLUMN) for column in contents.columns}

    def fitted(row: dict[str, Any]) -> dict[str, Any]:
        checks = row.get("checks", ())
        if "checks" in columns or len(checks) != 1 or not checks[0].keys() <= columns:
            return row
        return {key: row[key] for key in row if key != "checks"} | dict(checks[0])

    return list(map(fitted, rows))


def _checked(draft: DraftView) -> Case:
    """A hub is not trusted to add a check that runs code or reads a file."""
    text = msgspec.json.encode(draft.case).decode()
    suite = suite_from_text("draft", text, allowed_kinds=VERIFIABLE_KINDS)
    (case,) = [*suite, *suite.drafts]
    return case


def _written(case: Case) -> tuple[Any, ...]:
    return case.input, case.turns, case.checks, case.tags, case.description


def _step(draft: DraftView, *, merged: bool) -> DraftProgress:
    return DraftProgress(id=draft.id, version=draft.version, state="merged" if merged else "pulled")


def _as_on_main_branch(config: Config, path: Path) -> bytes:
    """The remote's, since a local commit may yet be dropped. Empty where git cannot tell."""
    remote_default = () if config.file.main_branch else ("HEAD",)
    for branch in (*remote_default, *main_branches(config.policy)):
        with suppress(GitError):
            return run_git(path.parent, "cat-file", "blob", f"origin/{branch}:./{path.name}")
    return b""
