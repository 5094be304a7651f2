"""The canary's transitions: an append-only JSON Lines file, which is also what the hub receives."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.records.canary import Transition
from goldgate.versioned import decode_versioned

TRANSITION_SCHEMA = "goldgate.transition/v1"


class Entry(Struct, frozen=True):
    schema: str
    project: str
    transition: Transition


def transitions_path(config: Config) -> Path:
    return config.state_dir / "canary" / "transitions.jsonl"


def read_transitions(config: Config) -> list[Entry]:
    """Oldest first. A damaged last line with no newline is a write that was cut short, and is left out."""
    path = transitions_path(config)
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    entries = []
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                entries.append(_decode(line, f"{path}:{number}"))
        except ValueError as error:
            if line.endswith(b"\n"):
                raise InputError(f"{path}:{number}: is damaged ({error}). Delete that line.") from error
    return entries


def append_transition(config: Config, project: str, transition: Transition) -> None:
    path = transitions_path(config)
    with path.open("a+b") as file:
        file.seek(0)
        if unfinished := file.read().rpartition(b"\n")[2]:
            try:
                _decode(unfinished, str(path))
                file.write(b"\n")
            except ValueError:
                file.truncate(file.tell() - len(unfinished))
        file.write(msgspec.json.encode(Entry(TRANSITION_SCHEMA, project, transition)) + b"\n")
        file.flush()
        os.fsync(file.fileno())


def _decode(line: bytes, place: str) -> Entry:
    return decode_versioned(line.decode("utf-8-sig"), Entry, TRANSITION_SCHEMA, place)
