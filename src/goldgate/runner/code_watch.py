"""Notes which code and which target a run is of as it starts, and whether that still holds as it ends."""

from msgspec.structs import replace

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.records.runs import RunFooter, RunHeader, TargetInfo
from goldgate.store.revision import (
    changed_among,
    checkout_id,
    named_code,
    read_code,
    spellings,
    untracked_inputs,
)
from goldgate.targets.spec import TargetSpec


class CodeWatch:
    def __init__(self, config: Config, revision: str | None) -> None:
        """`revision` is the one that the user named."""
        self._root, found = config.root, read_code(config.root)
        self.code = named_code(self._root, revision, found)
        commit = found.revision and found.revision.partition("+")[0]
        # A revision with another name may be running anywhere, whatever happens to this checkout.
        is_here = commit and (revision is None or commit in spellings(self._root, revision))
        self._watched = found.revision if is_here else None
        self._untracked = untracked_inputs(self._root) if is_here else {}

    def opening(self, header: RunHeader) -> RunHeader:
        checkout = checkout_id(self._root) if self._untracked else None
        code = self.code
        return replace(
            header,
            branch=code.branch,
            revision_fault=code.fault,
            untracked=self._untracked,
            checkout=checkout,
        )

    def closing(self, header: RunHeader, footer: RunFooter, earlier: RunFooter | None) -> RunFooter:
        """For a resumed run, `header` is older than this watch, and `earlier` is the footer that it had."""
        if self._watched is None:
            return footer
        written = {*changed_among(self._root, self._untracked), *(earlier.written if earlier else ())}
        # Changed while the run was paused and not again since, so not a file that the product writes.
        edited = [path for path, was in header.untracked.items() if self._untracked.get(path, was) != was]
        has_moved = read_code(self._root).revision != self._watched or not written.issuperset(edited)
        return replace(footer, code_changed=has_moved, written=tuple(sorted(written)))


def configured_as(spec: TargetSpec, info: TargetInfo, config: Config, suite: str) -> str | None:
    """Which of goldgate.toml's targets `spec` is, however it was named."""
    if spec.name and not spec.table:
        return spec.name
    own, table = config.target_name(suite), spec.resolved(config).table
    same = [name for name, configured in config.file.targets.items() if configured == table]
    if own is None or own in same:
        return own or next(iter(same), None)
    try:
        # Recorded answers all have one description, and reading them is not free.
        is_own = "answers" not in config.file.targets[own] and TargetSpec(name=own).build(config).info == info
    except InputError:
        is_own = False
    return own if is_own else next(iter(same), None)
