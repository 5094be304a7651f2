"""The records of shadow replays, in .goldgate/replays/."""

from pathlib import Path

import msgspec

from goldgate.atomic import write_atomically
from goldgate.config import Config
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.records.replays import REPLAY_SCHEMA, Replay
from goldgate.versioned import decode_versioned


def replay_paths(config: Config) -> list[Path]:
    return sorted((config.state_dir / "replays").glob("*.json"))


def read_replay(path: Path) -> Replay:
    try:
        return decode_versioned(read_text(path), Replay, REPLAY_SCHEMA, str(path))
    except ValueError as error:
        raise InputError(f"{path}: is not a valid replay ({error}). Delete it and replay again.") from error


def write_replay(config: Config, replay: Replay) -> None:
    path = config.make_state_dir("replays") / f"{replay.id}.json"
    write_atomically(path, [msgspec.json.format(msgspec.json.encode(replay), indent=2), b"\n"])
