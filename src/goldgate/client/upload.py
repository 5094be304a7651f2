"""Sends one run file, which may still be growing. The file stays the record: nothing is queued elsewhere."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from goldgate.client.hub import HubApi
from goldgate.errors import InputError
from goldgate.limits import MIB
from goldgate.records.hub import (
    Finish,
    ResultBatch,
    RunView,
    add_to_checksum,
    result_digest,
)
from goldgate.records.results import Errored, Result, Scored
from goldgate.records.runs import RunFooter
from goldgate.store.run_file import RunFile

_decode = msgspec.json.Decoder(Scored | Errored | RunFooter).decode
_BATCH_RESULTS = 1_000
_BATCH_BYTES = 2 * MIB
_LONGEST_LINE = 20 * MIB - 64
"""What fits in a request to a hub with the default limit."""
_KEPT_CHARACTERS = 100_000


class _Position(NamedTuple):
    """Just after a line of the file."""

    offset: int = 0
    lines: int = 0
    results: int = 0
    footer: RunFooter | None = None
    """That line, if it is a footer."""


class RunUpload:
    def __init__(self, hub: HubApi, run: RunFile) -> None:
        self._hub, self._run = hub, run
        self._acknowledged: _Position | None = None
        self._footer_held: RunFooter | None = None
        self._results_held = 0
        self.header = run.header

    @property
    def is_open(self) -> bool:
        """Whether the hub has taken the run's header."""
        return self._acknowledged is not None

    @property
    def hub_holds_more(self) -> bool:
        """After `send`: whether the file has lost results or a footer that the hub has."""
        sent = self._acknowledged or _Position()
        return self._results_held > sent.results or bool(self._footer_held and not sent.footer)

    def send(self) -> int:
        """Sends what the hub lacks, and returns how many results were new to it. Safe after any failure."""
        header = self._run.header
        if self._acknowledged is None:
            held = self._hub.open_run(header)
            self._acknowledged, self._footer_held = _end_of_held(self._run, held), held.footer
            self._results_held = held.result_count
        stored = 0
        for batch, place in _batches(self._run, self._acknowledged):
            if batch:
                records = ResultBatch(records=batch, resume=True)
                if new := self._hub.add_results(header.project, header.id, records).stored:
                    stored, self._footer_held = stored + new, None
            self._acknowledged = place
        footer = self._acknowledged.footer
        if footer and footer != self._footer_held:
            finish = Finish(result_count=self._acknowledged.results, **msgspec.structs.asdict(footer))
            self._hub.finish_run(header.project, header.id, finish)
            self._footer_held = footer
        return stored


def _abridged(line: bytes) -> bytes:
    """A result that no request could hold, with its score and hashes, and the start of each long text."""

    def shortened(value: Any) -> Any:
        if isinstance(value, str) and (left_out := len(value) - _KEPT_CHARACTERS) > 0:
            return f"{value[:_KEPT_CHARACTERS]} [{left_out:,} more characters are only in the run's file]"
        if isinstance(value, dict):
            return {key: shortened(inner) for key, inner in value.items()}
        return list(map(shortened, value)) if isinstance(value, list) else value

    return msgspec.json.encode(shortened(msgspec.json.decode(line)))


def hub_lacks_part_of(run: RunFile, held: RunView) -> bool:
    """Whether the file holds anything that the hub's copy of the same run does not."""
    last, digests = _Position(), 0
    for entry, place in _entries(run, last):
        last = place
        digests += 0 if isinstance(entry, RunFooter) else result_digest(entry)
    if last.results < held.result_count:
        return False
    return add_to_checksum("0", digests) != held.checksum or (last.footer is not None and not held.finished)


def _end_of_held(run: RunFile, held: RunView) -> _Position:
    """Where the hub's results end in the file. If they are not its first ones, everything is sent again."""
    digests = 0
    for entry, place in _entries(run, _Position()) if held.result_count else ():
        digests += 0 if isinstance(entry, RunFooter) else result_digest(entry)
        if place.results == held.result_count:
            return place if add_to_checksum("0", digests) == held.checksum else _Position()
    return _Position()


def _batches(run: RunFile, start: _Position) -> Iterator[tuple[list[Result], _Position]]:
    batch: list[Result] = []
    first = last = start
    for entry, place in _entries(run, start):
        if batch and (len(batch) == _BATCH_RESULTS or place.offset - first.offset > _BATCH_BYTES):
            yield batch, last
            batch, first = [], last
        if not isinstance(entry, RunFooter):
            batch.append(entry)
        last = place
    yield batch, last


def _entries(run: RunFile, start: _Position) -> Iterator[tuple[Result | RunFooter, _Position]]:
    offset, lines, results, _ = start
    with run.path.open("rb") as file:
        file.seek(offset)
        if not offset:
            offset, lines = len(file.readline()), 1
        for line in file:
            if not line.endswith(b"\n"):
                return
            offset, lines = offset + len(line), lines + 1
            try:
                entry = _decode(line if len(line) <= _LONGEST_LINE else _abridged(line))
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{run.path}:{lines}: is damaged ({error}), so the run stays unfinished."
                ) from error
            footer = entry if isinstance(entry, RunFooter) else None
            results += footer is None
            yield entry, _Position(offset, lines, results, footer)
