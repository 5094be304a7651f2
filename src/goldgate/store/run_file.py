"""Reads one run: a header line, result lines in the order they finished, and a footer."""

from array import array
from collections.abc import Callable, Collection, Iterator
from itertools import groupby
from pathlib import Path
from typing import Self, cast

import msgspec

from goldgate.analysis.tally import Summary, Tally
from goldgate.errors import InputError
from goldgate.limits import MIB
from goldgate.records.results import Errored, Result, Scored
from goldgate.records.runs import RUN_SCHEMA, RunFooter, RunHeader

_decode_header = msgspec.json.Decoder(RunHeader).decode
_decode_entry = msgspec.json.Decoder(Scored | Errored | RunFooter).decode
_MOST_HELD = 2000
_MOST_HELD_BYTES = 8 * MIB


class _Place(msgspec.Struct, gc=False):
    type: str
    id: str = ""
    index: int = 0
    repeat: int = 0
    generation: int = 0


class RunFile(msgspec.Struct, frozen=True):
    path: Path
    header: RunHeader
    revise: Callable[[Result], Result] | None = None
    """Applied to each result as it is read."""
    is_first_pass: bool = False
    """Known to hold no result that supersedes another, so the first one found for a case is its last."""

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                return cls(path, parse_header(file.readline(), path))
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from error

    def entries(self) -> Iterator[Result | RunFooter]:
        """Every line after the header, superseded results included.

        A last line with no newline is a write that was cut short, and is no part of the run.
        """
        with self.path.open("rb") as file:
            file.readline()
            for number, line in enumerate(file, start=2):
                if not line.endswith(b"\n"):
                    return
                try:
                    yield self._decode(line)
                except ValueError as error:
                    remedy = "Delete that line and use `goldgate run --resume`, or run the suite again."
                    raise InputError(f"{self.path}:{number}: is damaged ({error}). {remedy}") from error

    def results(self) -> Iterator[Result]:
        return (entry for entry in self.entries() if not isinstance(entry, RunFooter))

    def tally(self) -> tuple[Tally, RunFooter | None]:
        tally, footer = Tally(self.header), None
        for entry in self.entries():
            if isinstance(entry, RunFooter):
                footer = entry
            else:
                footer = None
                tally.add(entry)
        return tally, footer

    def summary(self) -> Summary:
        tally, footer = self.tally()
        return tally.summary(footer)

    def is_finished(self) -> bool:
        """Reads only the file's end."""
        with self.path.open("rb") as file:
            file.seek(max(0, file.seek(0, 2) - 65_536))
            tail = file.read()
        return tail.endswith(b"\n") and tail[:-1].rpartition(b"\n")[2].startswith(b'{"type":"footer"')

    def cases(self) -> Iterator[list[Result]]:
        """Each case's current results, one a repeat, in the suite's order. Holds few at a time."""
        results = self._in_order()
        if self.header.repeats == 1:
            return ([result] for result in results)
        return (list(repeats) for _, repeats in groupby(results, key=lambda result: result.id))

    def cases_named(self, ids: Collection[str]) -> dict[str, list[Result]]:
        """The current results of a few cases, far quicker than `cases` on a large run."""
        decode = msgspec.json.Decoder(_Place).decode
        found: dict[str, dict[int, Result]] = {case_id: {} for case_id in ids}
        missing = len(found) * self.header.repeats
        with self.path.open("rb") as file:
            file.readline()
            for line in file if ids else ():
                if line.endswith(b"\n") and (repeats := found.get(decode(line).id)) is not None:
                    result = cast(Result, self._decode(line))
                    if result.generation >= repeats.get(result.repeat, result).generation:
                        repeats[result.repeat] = result
                    missing -= 1
                    if self.is_first_pass and not missing:
                        break
        return {
            case_id: [repeats[n] for n in sorted(repeats)] for case_id, repeats in found.items() if repeats
        }

    def _decode(self, line: bytes) -> Result | RunFooter:
        entry: Result | RunFooter = _decode_entry(line)
        return entry if self.revise is None or isinstance(entry, RunFooter) else self.revise(entry)

    def _in_order(self) -> Iterator[Result]:
        """A first pass is nearly in order already, so one reading sorts it, unless a result is far behind."""
        repeats, done = self.header.repeats, 0
        if self.is_first_pass and not self.header.partial:
            most_held = min(_MOST_HELD, _MOST_HELD_BYTES * self.header.planned // self.path.stat().st_size)
            early: dict[int, Result] = {}
            for entry in self.entries():
                if isinstance(entry, RunFooter) or len(early) > most_held:
                    break
                early[entry.index * repeats + entry.repeat] = entry
                while done in early:
                    yield early.pop(done)
                    done += 1
            if done == self.header.planned:
                return
            early.clear()
        with self.path.open("rb") as file:
            for offset in filter(None, self._offsets()[done:]):
                file.seek(offset)
                yield cast(Result, self._decode(file.readline()))

    def _offsets(self) -> "array[int]":
        """Where the current result of each case and repeat starts; 0 where there is none."""
        decode, repeats = msgspec.json.Decoder(_Place).decode, self.header.repeats
        offsets, generations = array("q"), array("l")
        with self.path.open("rb") as file:
            offset = len(file.readline())
            for line in file:
                if line.endswith(b"\n") and (place := decode(line)).type != "footer":
                    slot = place.index * repeats + place.repeat
                    if slot >= len(offsets):
                        offsets.extend([0] * (slot + 1024 - len(offsets)))
                        generations.extend([0] * (slot + 1024 - len(generations)))
                    if place.generation >= generations[slot]:
                        offsets[slot], generations[slot] = offset, place.generation
                offset += len(line)
        return offsets


def is_run_file(path: Path | str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(64).startswith(b'{"type":"header"')
    except OSError:
        return False


def parse_header(line: bytes, path: Path | str) -> RunHeader:
    try:
        header: RunHeader = _decode_header(line)
    except ValueError as error:
        fault = f"is not a goldgate run file, or one from a newer goldgate ({error})"
        raise InputError(f"{path}:1: {fault}.") from error
    if header.schema != RUN_SCHEMA:
        raise InputError(
            f"{path}: has the format {header.schema}, and this goldgate reads {RUN_SCHEMA}. Upgrade it."
        )
    return header
