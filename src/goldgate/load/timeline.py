"""The counts of a load run, and how they moved over time."""

from time import monotonic
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Outcome = Literal["ok", "failed", "late", "shed"]
OUTCOMES: tuple[Outcome, ...] = ("ok", "failed", "late", "shed")

_MOST_MOMENTS = 1000


class Counts(Struct, frozen=True):
    """`failed` holds wrong answers and errors. `late` and `shed` cases were never scored."""

    at_s: float = 0.0
    ok: int = 0
    failed: int = 0
    late: int = 0
    shed: int = 0
    in_flight: int = 0

    def __str__(self) -> str:
        return "  ".join(
            f"{getattr(self, name):,} {name.replace('_', ' ')}" for name in (*OUTCOMES, "in_flight")
        )


class Timeline:
    def __init__(self) -> None:
        self.now = Counts()
        self.peak_in_flight = 0
        self._moments = [self.now]
        self._events = 0
        self._stride = 1
        self._started: float | None = None

    @property
    def moments(self) -> list[Counts]:
        """Thinned evenly on a long run. The last is always the final count."""
        return self._moments if self._moments[-1] is self.now else [*self._moments, self.now]

    def call_started(self) -> None:
        self._move(in_flight=1)
        self.peak_in_flight = max(self.peak_in_flight, self.now.in_flight)

    def count(self, outcome: Outcome) -> None:
        self._move(**{outcome: 1, "in_flight": 0 if outcome == "shed" else -1})

    def _move(self, **steps: int) -> None:
        self._started = self._started or monotonic()
        moved = {name: getattr(self.now, name) + step for name, step in steps.items()}
        self.now = replace(self.now, at_s=round(monotonic() - self._started, 4), **moved)
        self._events += 1
        if self._events % self._stride == 0:
            self._moments.append(self.now)
        if len(self._moments) > _MOST_MOMENTS:
            self._moments, self._stride = self._moments[::2], self._stride * 2
