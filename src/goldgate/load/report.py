"""The ordinary report, with the load's counts and a plot of them over time."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from goldgate.load.patterns import Pattern
from goldgate.load.timeline import OUTCOMES, Counts
from goldgate.phrasing import counted, percent
from goldgate.reports import html
from goldgate.reports.report import Report

_WIDTH, _HEIGHT = 640, 200


class _Series(NamedTuple):
    name: str
    last: int
    path: str


class LoadReport(Report, frozen=True):
    pattern: Pattern
    moments: list[Counts]
    peak_in_flight: int

    def render(self, output_format: str, colour: bool = False) -> Iterator[str]:
        if output_format == "html":
            return html.render(self, "load.html", lines=self.lines(), **self._plot())
        if output_format == "json":
            load = {
                "pattern": self.pattern,
                "counts": self.moments[-1],
                "peak_in_flight": self.peak_in_flight,
            }
            load |= {"accuracy": self.accuracy, "timeline": self.moments}
            body = "".join(super().render("json")).rstrip().removesuffix("}")
            return iter([f'{body},\n"load":{msgspec.json.encode(load).decode()}}}\n'])
        first, *rest = super().render(output_format, colour)
        line_end = "  \n" if output_format == "markdown" else "\n"
        lead = [] if output_format == "junit" else ["\n", *(line + line_end for line in self.lines())]
        return iter([first, *lead, *rest])

    @property
    def accuracy(self) -> float | None:
        """Accepted only when every item was scored."""
        final = self.moments[-1]
        run = self.verdict.suites[0].assessment
        return final.ok / run.figures.planned if run and run.figures.coverage == 1 else None

    def lines(self) -> list[str]:
        final, pattern = self.moments[-1], self.pattern
        counts = ", ".join(f"{getattr(final, name):,} {name}" for name in OUTCOMES)
        peak = f"at most {self.peak_in_flight:,} in flight of {pattern.max_in_flight:,} allowed"
        lines = [f"Load ({pattern.mode}): {counts} in {final.at_s:.2f} s; {peak}."]
        if pattern.mode == "batch":
            refused = "not accepted, since not every item was scored"
            lines.append(f"Accuracy: {refused if self.accuracy is None else percent(self.accuracy)}.")
        if final.shed:
            cause = "Any previous decision stood for" if pattern.mode == "deadline" else "Backpressure shed"
            lines.append(f"{cause} {counted(final.shed, 'tick')}.")
        return lines

    def _plot(self) -> dict[str, object]:
        names, final = (*OUTCOMES, "in_flight"), self.moments[-1]
        top = max(1, *(getattr(moment, name) for moment in self.moments for name in names))

        def steps(name: str) -> str:
            places = ((m.at_s / (final.at_s or 1), 1 - getattr(m, name) / top) for m in self.moments)
            return f"M0 {_HEIGHT}" + "".join(f"H{x * _WIDTH:.1f}V{y * _HEIGHT:.1f}" for x, y in places)

        series = [_Series(name, getattr(final, name), steps(name)) for name in names]
        return {"series": series, "top": top, "seconds": final.at_s, "width": _WIDTH, "height": _HEIGHT}
