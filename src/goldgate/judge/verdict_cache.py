"""Verdicts kept under .goldgate/verdicts/, so that nothing unchanged is judged twice."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from goldgate.config import Config
from goldgate.judge.questions import Answer, Judge, Judgement, Question
from goldgate.judge.rubrics import prompt_texts
from goldgate.records.hashes import canonical_json
from goldgate.records.results import Attempt
from goldgate.redaction import redact

T = TypeVar("T")

_SERVED = "served.json"


class CachedJudge(Judge):
    """A call that gave no verdict is never kept."""

    def __init__(self, judge: Judge, settings: dict[str, Any], config: Config) -> None:
        self.model = judge.model
        self._judge, self._config = judge, config
        self._folder = config.state_dir / "verdicts" / _digest([judge.model, settings, prompt_texts()])[:16]
        self._served = _read(self._folder / _SERVED, list[str | None])
        """The snapshot that answered last. Once a provider moves a name, older verdicts are not reused."""
        self._asking: WeakValueDictionary[Path, asyncio.Lock] = WeakValueDictionary()

    async def open(self) -> None:
        await self._judge.open()

    async def close(self) -> None:
        await self._judge.close()

    async def ask(self, subject: str, questions: Sequence[Question]) -> Judgement:
        place = self._folder / f"{_digest([subject, questions])}.json"
        # Repeats that gave the same answer wait for one call.
        async with self._asking.setdefault(place, asyncio.Lock()):
            kept = _read(place, dict[str, Answer])
            if kept and _served_as(kept) == self._served:
                return Judgement(kept, (Attempt(cached=True),))
            judgement = await self._judge.ask(subject, questions)
            self._keep(place, judgement.answers)
            return judgement

    def _keep(self, place: Path, answers: dict[str, Answer]) -> None:
        safe = {id_: replace(one, reason=one.reason and redact(one.reason)) for id_, one in answers.items()}
        # A verdict that was paid for is not lost to a folder that cannot be written.
        with suppress(OSError):
            self._config.make_state_dir("verdicts", self._folder.name)
            place.write_bytes(msgspec.json.encode(safe))
            if self._served != _served_as(answers):
                self._served = _served_as(answers)
                (self._folder / _SERVED).write_bytes(msgspec.json.encode(self._served))


def _served_as(answers: dict[str, Answer]) -> list[str | None]:
    return [answer.served_as for answer in answers.values()][:1]


def _read(path: Path, shape: type[T]) -> T | None:
    """A file that is missing or half written only costs a call."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def _digest(value: object) -> str:
    return sha256(canonical_json(value)).hexdigest()
