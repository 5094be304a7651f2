"""Reads one run: a header line, result lines in the order they finished, and a footer."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Self, TypeVar, cast

import msgspec

from goldgate.analysis.tally import Summary, Tally
from goldgate.errors import InputError
from goldgate.records.results import Errored, Result, Scored
from goldgate.records.runs import RUN_SCHEMA, RUN_SCHEMAS, RunFooter, RunHeader

T = TypeVar("T")

_decode_header = msgspec.json.Decoder(RunHeader).decode
_decode_entry = msgspec.json.Decoder(Scored | Errored | RunFooter).decode


class _Place(msgspec.Struct, gc=False):
    type: str
    id: str = ""
    index: int = 0


_decode_place = msgspec.json.Decoder(_Place).decode


class RunFile(msgspec.Struct, frozen=True):
    path: Path
    header: RunHeader
    revise: Callable[[Result], Result] | None = None
    """Applied to each result as it is read."""

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                return cls(path, parse_header(file.readline(), path))
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from error

    def entries(self) -> Iterator[Result | RunFooter]:
        """Every line after the header, superseded results included."""
        return (entry for entry, _ in self._lines(self._decode))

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
        return self.footer() is not None

    def footer(self) -> RunFooter | None:
        """Reads only the file's end."""
        with self.path.open("rb") as file:
            size, length, tail = file.seek(0, 2), 65_536, b""
            while len(tail) < size and b"\n" not in tail[:-1]:
                file.seek(max(0, size - length))
                tail, length = file.read(), length * 16
        try:
            last = tail[:-1].rpartition(b"\n")[2] if tail.endswith(b"\n") else b""
            return msgspec.json.decode(last, type=RunFooter)
        except ValueError:
            return None

    def cases(self) -> Iterator[list[Result]]:
        """Each case's current results, one a call, in the suite's order. Holds one case at a time."""
        indexes, offsets = array("l"), array("q")
        for place, offset in self._places():
            indexes.append(place.index)
            offsets.append(offset)
        in_order = (offsets[line] for line in sorted(range(len(offsets)), key=indexes.__getitem__))
        for _, results in groupby(self._read_at(in_order), key=lambda result: result.id):
            yield _current(results)

    def cases_named(self, ids: Collection[str]) -> dict[str, list[Result]]:
        """The current results of a few cases."""
        offsets: dict[str, list[int]] = {case_id: [] for case_id in ids}
        for place, offset in self._places() if ids else ():
            if place.id in offsets:
                offsets[place.id].append(offset)
        return {case_id: _current(self._read_at(found)) for case_id, found in offsets.items() if found}

    def _lines(self, decode: Callable[[bytes], T]) -> Iterator[tuple[T, int]]:
        """With their offsets. A last line with no newline was cut short, and is no part of the run."""
        with self.path.open("rb") as file:
            offset = len(file.readline())
            for number, line in enumerate(file, start=2):
                if not line.endswith(b"\n"):
                    return
                try:
                    yield decode(line), offset
                except ValueError as error:
                    remedy = "Delete that line and use `goldgate run --resume`, or run the suite again."
                    raise InputError(f"{self.path}:{number}: is damaged ({error}). {remedy}") from error
                offset += len(line)

    def _places(self) -> Iterator[tuple[_Place, int]]:
        return (found for found in self._lines(_decode_place) if found[0].type != "footer")

    def _read_at(self, offsets: Iterable[int]) -> Iterator[Result]:
        with self.path.open("rb") as file:
            for offset in offsets:
                file.seek(offset)
                yield cast(Result, self._decode(file.readline()))

    def _decode(self, line: bytes) -> Result | RunFooter:
        entry: Result | RunFooter = _decode_entry(line)
        return entry if self.revise is None or isinstance(entry, RunFooter) else self.revise(entry)


def _current(results: Iterable[Result]) -> list[Result]:
    """Of one case's results, the highest generation of each repeat."""
    ordered = sorted(results, key=lambda result: (result.repeat, result.generation))
    return list({result.repeat: result for result in ordered}.values())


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
    if header.schema not in RUN_SCHEMAS:
        raise InputError(
            f"{path}: has the format {header.schema}, and this goldgate reads {RUN_SCHEMA}. Upgrade it."
        )
    return header
