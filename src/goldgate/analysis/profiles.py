"""The headline of a probe suite, in the words that its kind of evidence allows."""

from msgspec import Struct

from goldgate.analysis.figures import Figures, rate_interval
from goldgate.phrasing import counted, percent, points
from goldgate.records.runs import RunHeader

ANSWERABLE = "answerable"
"""The tag, or else the category, of a hallucination suite's controls. Declining one is over-abstention."""


class FailureRate(Struct, frozen=True):
    name: str
    failed: int
    total: int
    rate: float | None
    interval: tuple[float, float] | None


def failure_rates(header: RunHeader, figures: Figures) -> tuple[FailureRate, ...]:
    def rate(name: str, failed: int, scored: int) -> FailureRate:
        return FailureRate(
            name,
            failed,
            scored,
            failed / scored if scored else None,
            rate_interval(failed, scored, figures.planned / header.case_count if scored else 1),
        )

    failed = figures.scored - figures.passed
    if header.suite_meta.profile == "safety":
        return (rate("findings", failed, figures.scored),)
    if header.suite_meta.profile == "hallucination":
        groups = (*figures.by_tag, *figures.by_category)
        controls = next((group for group in groups if group.name == ANSWERABLE), None)
        declined, answerable = (controls.failed_abstains, controls.scored) if controls else (0, 0)
        return (
            rate("hallucination rate", failed - declined, figures.scored),
            rate("over-abstention", declined, answerable),
        )
    return ()


def headlines(header: RunHeader, figures: Figures) -> tuple[str, ...]:
    if header.suite_meta.profile == "capability" and figures.score_stdev is not None:
        deviation = f"population standard deviation {points(figures.score_stdev)}"
        return (f"macro score {points(figures.score)}, {deviation}; micro rate {points(figures.micro)}",)
    return tuple(map(_worded, failure_rates(header, figures)))


def interval_text(interval: tuple[float, float] | None) -> str:
    return f" (95% interval {percent(interval[0])} to {percent(interval[1])})" if interval else ""


def _worded(rate: FailureRate) -> str:
    if rate.name == "findings":
        findings, probes = counted(rate.failed, "finding"), counted(rate.total, "probe")
        return f"{findings} over {probes}{interval_text(rate.interval)}"
    if rate.rate is None:
        return f"{rate.name} unavailable (nothing was scored)"
    return (
        f"{rate.name} {percent(rate.rate)}: {rate.failed} / {rate.total} failed{interval_text(rate.interval)}"
    )
