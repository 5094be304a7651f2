"""Notes on stderr and, on a terminal only, a progress bar with live counts."""

import asyncio
import shutil
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from time import monotonic

from goldgate.analysis.cases import pass_mark
from goldgate.analysis.tally import Tally
from goldgate.cli.output import tell
from goldgate.phrasing import counted, one_line
from goldgate.records.results import Result, Scored
from goldgate.runner.scheduler import Sink
from goldgate.targets.pacing.pacer import Pacing
from goldgate.workflows.run import Progress

_REDRAW_S = 0.1
_BAR_WIDTH = 12
_SPEED_OVER_S = 120


class TerminalProgress(Progress):
    def note(self, message: str) -> None:
        if sys.stderr.isatty():
            _draw("")
        tell(message)

    @contextmanager
    def status(self, text: Callable[[], str]) -> Iterator[None]:
        """Keeps `text()` on stderr's last line while the running event loop works, and then clears it."""
        if not sys.stderr.isatty():
            yield
            return

        async def keep_drawing() -> None:
            while True:
                _draw(one_line(text()))
                await asyncio.sleep(_REDRAW_S)

        drawing = asyncio.ensure_future(keep_drawing())
        try:
            yield
        finally:
            drawing.cancel()
            _draw("")

    @contextmanager
    def watch(self, tally: Tally, pacing: Pacing) -> Iterator[Sink | None]:
        """Starts from what a resumed run already holds."""
        if not sys.stderr.isatty():
            yield None
            return
        header = tally.header
        counts = Counter({"passed": 0, "failed": 0, "errors": 0})
        for case in tally.cases():
            counts.update(passed=case.passes, failed=len(case.scores) - case.passes)

        rounds = max([header.repeats, *(case.planned for case in tally.cases())])
        follow_ups = 0  # In a row just now. How many more it will take is unknown.
        speed = _Speed()
        spent_usd: float | None = None

        def count(result: Result) -> None:
            nonlocal spent_usd, rounds, follow_ups
            judges = [check.judge for check in result.checks if check.judge]
            for attempt in chain(result.attempts, *(judge.attempts for judge in judges)):
                if attempt.cost_usd is not None and not attempt.cached:
                    spent_usd = (spent_usd or 0.0) + attempt.cost_usd
            follow_ups = follow_ups + 1 if result.follow_up else 0
            if result.follow_up:
                return
            if header.auto_repeats:
                rounds = max(rounds, sum(not call.follow_up for call in tally.calls_of(result.id)))
            if not isinstance(result, Scored):
                counts["errors"] += 1
            else:
                counts["passed" if result.score >= pass_mark(header, result) else "failed"] += 1

        def text() -> str:
            done = counts.total()
            planned = max(header.case_count * rounds, done)
            filled = _BAR_WIDTH * done // max(planned, 1)
            bar = f"{'━' * filled}{'┄' * (_BAR_WIDTH - filled)} {done:,}/{planned:,}"
            per_s = 0 if follow_ups else speed.per_s(done)
            parts = [
                f"confirming breaks, {counted(follow_ups, 'call')}" if follow_ups else bar,
                rounds > header.repeats and not follow_ups and f"round {rounds}",
                *(f"{number:,} {name}" for name, number in counts.items() if number or name == "passed"),
                f"waiting {_clock(pacing.pause_s)}" if pacing.pause_s >= 1 else per_s and _rate(per_s),
                spent_usd is not None and f"${spent_usd:.{2 if spent_usd >= 0.1 else 4}f}",
                per_s and f"{_clock(pacing.pause_s + (planned - done) / per_s)} left",
                pacing.refusals and f"{pacing.refusals:,} refused",
                header.suite,
            ]
            return "  ".join(part for part in parts if isinstance(part, str))

        with self.status(text):
            yield count


class _Speed:
    """Results a second, over long enough to take in a minute's quota and the wait for the next."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, int]] = deque(maxlen=round(_SPEED_OVER_S / _REDRAW_S))

    def per_s(self, done: int) -> float:
        self._seen.append((monotonic(), done))
        (then, done_then), (now, _) = self._seen[0], self._seen[-1]
        return (done - done_then) / (now - then) if now > then else 0.0


def _rate(per_s: float) -> str:
    return f"{per_s * 60:.0f}/min" if per_s < 1 else f"{per_s:,.{1 if per_s < 10 else 0}f}/s"


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


def _draw(line: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    if len(line) > width:
        # A figure cut short would read as another, so the last field goes whole.
        line = line[: width + 2].rpartition("  ")[0] or line
    sys.stderr.write(f"{line[:width]:<{width}}\r")
    sys.stderr.flush()
