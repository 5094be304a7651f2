"""The parts of an Inspect log that a run needs, from either of its formats."""

import json
import sys
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.limits import MAX_DOCUMENT_BYTES, MIB

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

T = TypeVar("T")

_NEWEST_VERSION = 2


class Score(Struct, frozen=True):
    value: Any = None
    explanation: str | None = None


class Output(Struct, frozen=True):
    model: str | None = None
    completion: str | None = None
    choices: list[dict[str, Any]] = field(default_factory=list)


class Tokens(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0
    input_tokens_cache_read: int | None = None
    input_tokens_cache_write: int | None = None
    total_cost: float | None = None


class Failure(Struct, frozen=True):
    message: str = ""


class Sample(Struct, frozen=True):
    id: str | int
    epoch: int = 1
    input: str | list[dict[str, Any]] = ""
    target: Any = None
    choices: Any = None
    output: Output = field(default_factory=Output)
    scores: dict[str, Score] | None = None
    error: Failure | None = None
    invalidation: Any = None
    total_time: float | None = None
    model_usage: dict[str, Tokens] = field(default_factory=dict)


class Dataset(Struct, frozen=True):
    samples: int | None = None
    sample_ids: list[str | int] | None = None


class Options(Struct, frozen=True):
    epochs: int | None = None


class Revision(Struct, frozen=True):
    commit: str
    dirty: bool | None = None


class Evaluation(Struct, frozen=True):
    task: str
    created: datetime
    model: str = ""
    dataset: Dataset = Dataset()
    config: Options = Options()
    revision: Revision | None = None


class Log(Struct, frozen=True):
    eval: Evaluation
    version: int = 1
    status: str = "started"
    samples: list[Sample] | None = None


def read_log(path: Path) -> tuple[Log, list[Sample]]:
    if not zipfile.is_zipfile(path):
        if path.suffix == ".eval":
            raise InputError(f"{path}: is not a whole .eval archive. Copy the log again.")
        log = _known(_decoded(read_text(path), Log, str(path)), path)
        return log, log.samples or []
    try:
        with zipfile.ZipFile(path) as archive:
            # The header is written last. Until then the log has only the start of its journal.
            name = "header.json" if "header.json" in archive.namelist() else "_journal/start.json"
            return _known(_member(archive, name, Log, path), path), list(_samples(archive, path))
    except (zipfile.BadZipFile, KeyError, RuntimeError, EOFError, ZstdError, zlib.error) as error:
        raise InputError(f"{path}: is not an Inspect log, or is damaged: {error}.") from error


def _known(log: Log, path: Path) -> Log:
    if log.version > _NEWEST_VERSION:
        raise InputError(
            f"{path}: is a log of version {log.version}, newer than this goldgate reads. Upgrade it."
        )
    return log


def _samples(archive: zipfile.ZipFile, path: Path) -> Iterator[Sample]:
    # A sample that was retried is in the archive twice, and reading by name gives the later one.
    for name in dict.fromkeys(archive.namelist()):
        if name.startswith("samples/") and name.endswith(".json"):
            yield _member(archive, name, Sample, path)


def _member(archive: zipfile.ZipFile, name: str, shape: type[T], path: Path) -> T:
    if archive.getinfo(name).file_size > MAX_DOCUMENT_BYTES:
        raise InputError(f"{path}: {name} unpacks to more than the limit of {MAX_DOCUMENT_BYTES // MIB} MiB.")
    with archive.open(name) as file:
        return _decoded(file.read(MAX_DOCUMENT_BYTES), shape, f"{path}: {name}")


def _decoded(text: str | bytes, shape: type[T], place: str) -> T:
    try:
        # Inspect writes NaN for a sample that was not scored, which only this reader accepts.
        return msgspec.convert(json.loads(text), shape)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{place}: is not an Inspect log, or is damaged: {error}.") from error
