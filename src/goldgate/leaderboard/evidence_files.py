"""The evidence folder: for each version of a suite, its copy and one submission a model, and Arena's copy.

No board's file holds a time, a run's id or an error's wording, so equal evidence gives equal bytes.
"""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from goldgate.atomic import write_atomically
from goldgate.config import Config
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.leaderboard.arena import ARENA_SCHEMA, ArenaCopy, arena_view
from goldgate.leaderboard.boards import Board, Leaderboards, Listing, ProjectBoards, board_of, in_order
from goldgate.leaderboard.entries import ScoredSubmission, unmeasured_entry
from goldgate.leaderboard.rescoring import MismatchError, score_submission, suite_hash_of
from goldgate.leaderboard.settings import evidence_folder
from goldgate.leaderboard.submission import SUBMISSION_SCHEMA, Submission
from goldgate.leaderboard.suite_copy import SUITE_COPY_SCHEMA, SuiteCopy, SuiteOutline, load_copy, outline_of
from goldgate.records.hashes import content_hash
from goldgate.suites.suite import Suite
from goldgate.versioned import decode_versioned

_LATENCY_FACTOR, _LATENCY_FLOOR_MS = 1.5, 250.0
_COST_FACTOR = 1.1
_OUTAGE_ERRORS = {"transport", "timeout", "rate_limit", "authentication", "billing", "target", "not_run"}
"""No answer came. One that was cut off, blocked or unreadable says something about the model."""
T = TypeVar("T")


class BoardFiles(Struct, frozen=True):
    folder: Path
    copy: SuiteCopy
    outline: SuiteOutline

    def submission_paths(self) -> list[Path]:
        return sorted(self.folder.glob("models/*.json"))

    def scorings(self) -> list[ScoredSubmission]:
        """One that no longer matches, after an edit or a change to a check, is listed without figures."""
        suite = None if self.outline.unverifiable else load_copy(self.copy)
        return [self._scoring(path, suite) for path in self.submission_paths()]

    def board(self) -> Board:
        entries = [scoring.entry for scoring in self.scorings()]
        return board_of(self.outline, [Listing(id=content_hash(entry), entry=entry) for entry in entries])

    def _scoring(self, path: Path, suite: Suite | None) -> ScoredSubmission:
        submission = read_submission(path)
        try:
            if suite_hash_of(submission) != self.outline.hash:
                raise InputError("It is of another version of the suite. Move it, or delete it.")
            return score_submission(submission, self.outline, suite)
        except MismatchError:
            # The mismatch itself names cases and scores, and a board may be public.
            doubt = "its stated scores are not what its answers give. Run the benchmark again."
            return ScoredSubmission(replace(unmeasured_entry(submission, self.outline.hash), doubt=doubt))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error


def board_folder(config: Config, suite: Suite) -> Path:
    """A version keeps the folder that it has, even when the suite's file is renamed."""
    root = evidence_folder(config)
    return min(root.glob(f"*-{suite.hash}"), default=root / f"{_file_name(suite.name)}-{suite.hash}")


def submission_path(folder: Path, label: str) -> Path:
    return folder / "models" / f"{_file_name(label)}.json"


def read_submission(path: Path) -> Submission:
    return read_stored(path, Submission, SUBMISSION_SCHEMA)


def stored_submission(path: Path) -> Submission | None:
    return read_submission(path) if path.is_file() else None


def save_submission(path: Path, new: Submission) -> bool:
    """Whether the file changed. A model that was not run or was away keeps its earlier results."""
    old = stored_submission(path)
    if old and new.report is None and old.model == new.model:
        new = replace(old, not_run=new.not_run)
    elif old and (outage := _outage(old, new)):
        new = replace(old, not_run=outage)
    elif old and _is_jitter(old, new):
        new = replace(new, p50_ms=old.p50_ms, p95_ms=old.p95_ms, cost_usd=old.cost_usd)
    return write_stored(path, new)


def arena_path(config: Config) -> Path:
    return evidence_folder(config) / "arena.json"


def read_arena(config: Config) -> ArenaCopy | None:
    path = arena_path(config)
    return read_stored(path, ArenaCopy, ARENA_SCHEMA) if path.is_file() else None


def evidence_paths(config: Config) -> list[Path]:
    root = evidence_folder(config)
    return [*root.glob("*/suite.json"), *root.glob("*/models/*.json"), arena_path(config)]


def board_folders(config: Config) -> list[Path]:
    return [path.parent for path in sorted(evidence_folder(config).glob("*/suite.json"))]


def read_boards(config: Config) -> list[BoardFiles]:
    return [read_board(folder) for folder in board_folders(config)]


def read_board(folder: Path) -> BoardFiles:
    path = folder / "suite.json"
    copy = read_stored(path, SuiteCopy, SUITE_COPY_SCHEMA)
    try:
        outline = msgspec.json.decode(msgspec.json.encode(outline_of(copy)), type=SuiteOutline)
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"{path}: is damaged. Restore it, or delete its folder.") from error
    return BoardFiles(folder, copy, outline)


def local_leaderboards(config: Config, project: str | None = None) -> Leaderboards:
    boards, arena = in_order([files.board() for files in read_boards(config)]), read_arena(config)
    view = arena_view(arena, None) if arena else None
    own = ProjectBoards(name=project or config.project, boards=boards, arena=view)
    return Leaderboards(projects=(own,) if boards or arena else ())


def _outage(old: Submission, new: Submission) -> str | None:
    """Why `new` is no measure of a model that `old` measured in full, if only failed calls are the reason."""
    if not (old.report and new.report) or (old.model, content_hash(old.settings)) != (
        new.model,
        content_hash(new.settings),
    ):
        return None
    results = (result for case in new.report.results()[0].cases for result in case.each_repeat)
    errors = {result.error.category for result in results if result.error}
    if old.report.results()[0].coverage == 1 and errors and errors <= _OUTAGE_ERRORS:
        return f"calls to it failed ({', '.join(sorted(errors))})."
    return None


def _is_jitter(old: Submission, new: Submission) -> bool:
    """The same answers, at much the same median latency and cost."""
    unmeasured = {"p50_ms": None, "p95_ms": None, "cost_usd": None, "not_run": None}
    return (
        content_hash(replace(old, **unmeasured)) == content_hash(replace(new, **unmeasured))
        and _is_near(old.p50_ms, new.p50_ms, _LATENCY_FACTOR, _LATENCY_FLOOR_MS)
        and _is_near(old.cost_usd, new.cost_usd, _COST_FACTOR, 0.0)
    )


def _is_near(old: float | None, new: float | None, factor: float, floor: float) -> bool:
    if old is None or new is None:
        return old is new
    return abs(old - new) <= floor or max(old, new) <= min(old, new) * factor


def _file_name(name: str) -> str:
    """Safe on every file system. A name that had to change gets a hash, so that no two share a file."""
    safe = re.sub(r"[^a-z0-9._-]+", "-", name.lower()).strip(".-")[:80]
    return safe if safe == name else f"{safe}-{content_hash(name)[:8]}".lstrip("-")


def read_stored(path: Path, shape: type[T], schema: str) -> T:
    try:
        return decode_versioned(read_text(path), shape, schema, str(path))
    except ValueError as error:
        raise InputError(f"{path}: is damaged ({error}). Restore it, or delete it.") from error


def write_stored(path: Path, record: Any) -> bool:
    """Writes indented JSON, only where it differs. Returns whether the file changed."""
    content = msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"
    try:
        # git may have checked the file out with other line endings.
        if path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == content:
            return False
        write_atomically(path, [content])
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from error
    return True
