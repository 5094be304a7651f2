"""An Inspect log, .eval or .json, as a run: samples are cases, epochs are repeats and scorers are checks."""

import json
import re
import sys
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from goldgate.analysis.cases import case_score
from goldgate.decoding import read_text
from goldgate.errors import InputError, did_you_mean
from goldgate.importers.conversion import UniqueNames
from goldgate.importers.external_run import ExternalRun
from goldgate.limits import MAX_DOCUMENT_BYTES, MIB
from goldgate.phrasing import listed, quote
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Response, Usage
from goldgate.records.results import Attempt, CheckOutcome, Error, Errored, Result, Scored, answer_hash
from goldgate.records.runs import Selection
from goldgate.targets.answers import to_json

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

T = TypeVar("T")

_NEWEST_VERSION = 2

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


# The parts of Inspect's own types that a run needs.
class SampleScore(Struct, frozen=True):
    value: Any = None
    explanation: str | None = None


class ModelOutput(Struct, frozen=True):
    model: str | None = None
    completion: str | None = None
    choices: list[dict[str, Any]] = field(default_factory=list)


class ModelUsage(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0
    input_tokens_cache_read: int | None = None
    input_tokens_cache_write: int | None = None
    total_cost: float | None = None


class EvalError(Struct, frozen=True):
    message: str = ""


class EvalSample(Struct, frozen=True):
    id: str | int
    epoch: int = 1
    input: str | list[dict[str, Any]] = ""
    target: Any = None
    choices: Any = None
    output: ModelOutput = field(default_factory=ModelOutput)
    scores: dict[str, SampleScore] | None = None
    error: EvalError | None = None
    invalidation: Any = None
    total_time: float | None = None
    model_usage: dict[str, ModelUsage] = field(default_factory=dict)


class EvalDataset(Struct, frozen=True):
    samples: int | None = None
    sample_ids: list[str | int] | None = None


class EvalConfig(Struct, frozen=True):
    epochs: int | None = None


class EvalRevision(Struct, frozen=True):
    commit: str
    dirty: bool | None = None


class EvalSpec(Struct, frozen=True):
    task: str
    created: datetime
    model: str = ""
    dataset: EvalDataset = EvalDataset()
    config: EvalConfig = EvalConfig()
    revision: EvalRevision | None = None


class EvalLog(Struct, frozen=True):
    eval: EvalSpec
    version: int = 1
    status: str = "started"
    samples: list[EvalSample] | None = None


def read_log(path: Path) -> tuple[EvalLog, list[EvalSample]]:
    if not zipfile.is_zipfile(path):
        if path.suffix == ".eval":
            raise InputError(f"{path}: is not a whole .eval archive. Copy the log again.")
        log = _known(_decoded(read_text(path), EvalLog, str(path)), path)
        return log, log.samples or []
    try:
        with zipfile.ZipFile(path) as archive:
            # The header is written last. Until then the log has only the start of its journal.
            name = "header.json" if "header.json" in archive.namelist() else "_journal/start.json"
            return _known(_member(archive, name, EvalLog, path), path), list(_samples(archive, path))
    except (zipfile.BadZipFile, KeyError, RuntimeError, EOFError, ZstdError, zlib.error) as error:
        raise InputError(f"{path}: is not an Inspect log, or is damaged: {error}.") from error


def _known(log: EvalLog, path: Path) -> EvalLog:
    if log.version > _NEWEST_VERSION:
        raise InputError(
            f"{path}: is a log of version {log.version}, newer than this goldgate reads. Upgrade it."
        )
    return log


def _samples(archive: zipfile.ZipFile, path: Path) -> Iterator[EvalSample]:
    # A sample that was retried is in the archive twice, and reading by name gives the later one.
    for name in dict.fromkeys(archive.namelist()):
        if name.startswith("samples/") and name.endswith(".json"):
            yield _member(archive, name, EvalSample, path)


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


def read_inspect_log(path: Path, wanted_scorers: tuple[str, ...]) -> ExternalRun:
    log, samples = read_log(path)
    evaluation, dataset = log.eval, log.eval.dataset
    scorers = _scorers(samples, wanted_scorers, path)
    names = UniqueNames(" #")
    planned = dict.fromkeys([*(dataset.sample_ids or ()), *(sample.id for sample in samples)])
    places = {sample_id: (names.take(str(sample_id)), index) for index, sample_id in enumerate(planned)}
    if len({(sample.id, sample.epoch) for sample in samples}) < len(samples) or any(
        s.epoch < 1 for s in samples
    ):
        raise InputError(
            f"{path}: its samples do not each have an id and epoch of their own. Give them unique ids."
        )
    is_filtered = dataset.sample_ids is not None and len(planned) < (dataset.samples or 0)
    return ExternalRun(
        suite=re.sub(r"[^\w.-]+", "-", evaluation.task).strip("-.") or path.stem,
        runner=f"Inspect, {evaluation.model}",
        results=[_result(sample, *places[sample.id], scorers) for sample in samples],
        case_count=len(planned) if is_filtered else max(len(planned), dataset.samples or 0),
        repeats=max([evaluation.config.epochs or 1, *(sample.epoch for sample in samples)]),
        answered_at=evaluation.created.astimezone(),
        finished=log.status == "success",
        selection=Selection(ids=tuple(name for name, _ in places.values())) if is_filtered else None,
        commit=evaluation.revision.commit if evaluation.revision else None,
        had_changes=bool(evaluation.revision and evaluation.revision.dirty),
    )


def _scorers(samples: list[EvalSample], wanted: tuple[str, ...], path: Path) -> list[str]:
    present = list(dict.fromkeys(name for sample in samples for name in sample.scores or ()))
    for name in wanted:
        if present and name not in present:
            hint = did_you_mean(name, present) or f" It has {listed(present)}."
            raise InputError(f"{path}: has no scorer named {quote(name)}.{hint}")
    return list(wanted) or present


def _result(sample: EvalSample, case_id: str, index: int, scorers: list[str]) -> Result:
    given = to_json(_input(sample))
    response = Response(to_json(_completion(sample)), model=sample.output.model or None)
    latency_ms = None if sample.total_time is None else round(sample.total_time * 1000, 3)
    shared: dict[str, Any] = {
        "id": case_id,
        "index": index,
        "repeat": sample.epoch - 1,
        "case_hash": content_hash([given, to_json(sample.target), to_json(sample.choices)]),
        "input": given,
        "attempts": (_attempt(sample, latency_ms),),
    }
    if sample.error:
        return Errored(error=Error("target", to_json(sample.error.message)), **shared)
    shared |= {"response": response, "response_hash": answer_hash(response), "latency_ms": latency_ms}
    try:
        outcomes = _outcomes(sample, scorers)
    except ValueError as error:
        return Errored(error=Error("check", str(error)), **shared)
    return Scored(score=case_score(outcomes) or 0.0, checks=tuple(outcomes), **shared)


def _outcomes(sample: EvalSample, scorers: list[str]) -> list[CheckOutcome]:
    if sample.invalidation:
        raise ValueError("the sample was marked invalid")
    outcomes = []
    for name in scorers:
        score = (sample.scores or {}).get(name)
        if score is None or score.value == {}:
            raise ValueError(f"{name} gave no score")
        parts = score.value if isinstance(score.value, dict) else {"": score.value}
        for part, value in to_json(parts).items():
            kind = f"{name}.{part}" if part else name
            share = _share(value, kind)
            explanation = f": {to_json(score.explanation)}" if score.explanation else ""
            reason = f"{kind} gave {quote(value)} against {quote(to_json(sample.target))}{explanation}"
            outcomes.append(CheckOutcome(kind, share, share == 1, reason, weight=1 / len(parts)))
    if not outcomes:
        raise ValueError("the sample has no score. Run `inspect score` on the log")
    return outcomes


def _share(value: Any, scorer: str) -> float:
    """Inspect takes a value that it cannot read for 0. Here that is an error."""
    try:
        share = float(
            _GRADES.get(value, _WORDS.get(value.lower(), value)) if isinstance(value, str) else value
        )
    except (TypeError, ValueError, OverflowError):
        share = -1.0
    if not 0 <= share <= 1:
        raise ValueError(
            f"{scorer} gave {quote(value)}, which is no score from 0 to 1. Choose others with --scorer"
        )
    return share


def _input(sample: EvalSample) -> Any:
    """Without the messages' ids, which differ in every run."""
    if isinstance(sample.input, str):
        return sample.input
    return [{"role": message.get("role"), "content": message.get("content")} for message in sample.input]


def _completion(sample: EvalSample) -> Any:
    output = sample.output
    if output.completion is not None or not output.choices:
        return output.completion or ""
    message = output.choices[0].get("message")
    return message.get("content", "") if isinstance(message, dict) else ""


def _attempt(sample: EvalSample, latency_ms: float | None) -> Attempt:
    used = sample.model_usage.values()
    if not used:
        return Attempt(latency_ms)
    cached = sum((each.input_tokens_cache_read or 0) + (each.input_tokens_cache_write or 0) for each in used)
    usage = Usage(sum(each.input_tokens for each in used) + cached, sum(each.output_tokens for each in used))
    costs = [each.total_cost for each in used if each.total_cost is not None]
    return Attempt(latency_ms, usage, sum(costs) if len(costs) == len(used) else None)
