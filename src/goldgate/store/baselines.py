"""baselines/<suite>.json: kept in git, one case a line so that a pull request shows what moved.

Beside it, <suite>.answers.jsonl may keep the promoted run itself. A baseline that a promotion replaces
is kept in .goldgate/replaced-baselines/, without its cases, for a hub that never saw it.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace

from goldgate.atomic import write_atomically
from goldgate.config import Config
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.records.hashes import content_hash
from goldgate.records.runs import BASELINE_SCHEMAS, Baseline, RunFooter
from goldgate.store.run_file import RunFile
from goldgate.store.run_writer import encode_line
from goldgate.store.runs import run_path
from goldgate.versioned import decode_versioned

_REPLACED = "replaced-baselines"


def baseline_path(config: Config, suite: str) -> Path:
    return config.root / "baselines" / f"{suite}.json"


def baseline_names(config: Config) -> list[str]:
    return sorted(path.stem for path in (config.root / "baselines").glob("*.json"))


def read_baseline(config: Config, suite: str) -> Baseline | None:
    """A damaged baseline is an error: treating it as absent would let a regression through."""
    path = baseline_path(config, suite)
    remedy = f"Restore it from git, or replace it with `goldgate promote --force {suite}`."
    return _read(path, remedy) if path.exists() else None


def replaced_baselines(config: Config) -> list[Baseline]:
    """Oldest first."""
    found = (_read(path, "Delete it.") for path in sorted((config.state_dir / _REPLACED).glob("*.json")))
    return sorted(found, key=lambda baseline: baseline.promoted_at)


def _read(path: Path, remedy: str) -> Baseline:
    text = read_text(path)
    try:
        baseline = decode_versioned(text, Baseline, BASELINE_SCHEMAS, str(path))
    except ValueError as error:
        raise InputError(f"{path}: is not a valid baseline ({error}). {remedy}") from error
    for case_id, case in baseline.cases.items():
        if case.weight <= 0 or not all(0 <= score <= 1 for score in (case.score, *case.repeats)):
            raise InputError(f'{path}: case "{case_id}" has a score or weight out of range. {remedy}')
    return baseline


def write_baseline(config: Config, baseline: Baseline) -> Path:
    path = baseline_path(config, baseline.suite)
    with suppress(InputError):  # A damaged baseline can be replaced too.
        if (old := read_baseline(config, baseline.suite)) and old.run_id != baseline.run_id:
            kept = replace(old, cases={})
            write_atomically(config.state_dir / _REPLACED / f"{content_hash(kept)}.json", _lines(kept))
    write_atomically(path, _lines(baseline))
    return path


def answers_path(config: Config, suite: str) -> Path:
    return config.root / "baselines" / f"{suite}.answers.jsonl"


def write_answers(config: Config, run: RunFile, footer: RunFooter) -> Path:
    """As a run file, in the suite's order and without the results that a resume replaced."""
    path = answers_path(config, run.header.suite)
    entries = chain([run.header], chain.from_iterable(run.cases()), [footer])
    write_atomically(path, (encode_line(entry) + b"\n" for entry in entries))
    return path


def kept_answers(config: Config, baseline: Baseline) -> RunFile | None:
    """The baseline's run as `promote --keep-answers` kept it. Answers left from another run do not count."""
    path = answers_path(config, baseline.suite)
    if not path.is_file():
        return None
    run = RunFile.open(path)
    return run if run.header.id == baseline.run_id else None


def baseline_run(config: Config, baseline: Baseline) -> RunFile | None:
    """The run that was promoted: where it was recorded, or else its kept answers."""
    path = run_path(config, baseline.run_id)
    return RunFile.open(path) if path.is_file() else kept_answers(config, baseline)


def _lines(baseline: Baseline) -> Iterator[bytes]:
    def entry(key: str, value: object) -> bytes:
        return msgspec.json.encode(key) + b": " + msgspec.json.format(msgspec.json.encode(value), indent=0)

    yield b"{\n"
    for name, value in msgspec.structs.asdict(baseline).items():
        if name != "cases" and value is not msgspec.UNSET:
            yield b"  " + entry(name, value) + b",\n"
    yield b'  "cases": {'
    for position, (case_id, case) in enumerate(baseline.cases.items()):
        yield (b",\n    " if position else b"\n    ") + entry(case_id, case)
    yield b"\n  }\n}\n"
