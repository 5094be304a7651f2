"""Notes on stderr and, on a terminal only, a progress bar with live counts."""

import asyncio
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from goldgate.analysis.cases import pass_mark
from goldgate.analysis.tally import Tally
from goldgate.cli.output import tell
from goldgate.phrasing import one_line
from goldgate.records.results import Result
from goldgate.runner.scheduler import Sink
from goldgate.workflows.run import Progress

_REDRAW_S = 0.1
_BAR_WIDTH = 24


class TerminalProgress(Progress):
    def note(self, message: str) -> None:
        tell(message)

    @contextmanager
    def status(self, text: Callable[[], str]) -> Iterator[None]:
        """Keeps `text()` on stderr's last line while the running event loop works, and then clears it."""
        if not sys.stderr.isatty():
            yield
            return
        width = shutil.get_terminal_size().columns - 1

        def draw(line: str) -> None:
            sys.stderr.write(f"{line[:width]:<{width}}\r")
            sys.stderr.flush()

        async def keep_drawing() -> None:
            while True:
                draw(one_line(text()))
                await asyncio.sleep(_REDRAW_S)

        drawing = asyncio.ensure_future(keep_drawing())
        try:
            yield
        finally:
            drawing.cancel()
            draw("")

    @contextmanager
    def watch(self, tally: Tally) -> Iterator[Sink | None]:
        """Starts from what a resumed run already holds."""
        if not sys.stderr.isatty():
            yield None
            return
        header, started = tally.header, monotonic()
        counts = Counter({"passed": 0, "failed": 0, "errors": 0})
        for case in tally.cases():
            counts.update(passed=case.passes, failed=len(case.scores) - case.passes)

        def count(result: Result) -> None:
            score = getattr(result, "score", None)
            counts[
                "errors" if score is None else "passed" if score >= pass_mark(header, result) else "failed"
            ] += 1

        def text() -> str:
            planned = max(header.planned_at_start, counts.total())
            filled = _BAR_WIDTH * counts.total() // max(planned, 1)
            bar = "━" * filled + "┄" * (_BAR_WIDTH - filled)
            figures = "  ".join(f"{number:,} {name}" for name, number in counts.items())
            done, seconds = f"{counts.total():,}/{planned:,}", monotonic() - started
            return f"{bar} {done}  {figures}  {seconds:.0f}s  {header.suite}"

        with self.status(text):
            yield count
