"""The ordinary report, with the load's counts and a plot of them over time."""

from collections.abc import Iterator

from msgspec.structs import replace

from goldgate.load.patterns import Pattern
from goldgate.load.timeline import OUTCOMES, Counts
from goldgate.phrasing import counted, percent
from goldgate.reports import json_report
from goldgate.reports.document import Detail, Document, Paragraph, Section, TimePlot
from goldgate.reports.report import Report


class LoadReport(Report, frozen=True):
    pattern: Pattern
    moments: list[Counts]
    peak_in_flight: int

    def json(self) -> Iterator[str]:
        load = {"pattern": self.pattern, "counts": self.moments[-1], "peak_in_flight": self.peak_in_flight}
        return json_report.render(self, load=load | {"accuracy": self.accuracy, "timeline": self.moments})

    def document(self, detail: Detail) -> Document:
        ordinary = super().document(detail)
        load = Section("Under load", [*map(Paragraph, self._lines()), self._plot()])
        return replace(ordinary, sections=[load, *ordinary.sections])

    @property
    def accuracy(self) -> float | None:
        """Accepted only when every item was scored."""
        final = self.moments[-1]
        run = self.verdict.suites[0].assessment
        return final.ok / run.figures.planned if run and run.figures.coverage == 1 else None

    def _lines(self) -> list[str]:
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

    def _plot(self) -> TimePlot:
        names, final = (*OUTCOMES, "in_flight"), self.moments[-1]
        top = max(1, *(getattr(moment, name) for moment in self.moments for name in names))
        series = {
            name: [(moment.at_s / (final.at_s or 1), getattr(moment, name) / top) for moment in self.moments]
            for name in names
        }
        return TimePlot(series, {name: getattr(final, name) for name in OUTCOMES}, top, final.at_s)
