"""When green must be taken back, and when too little is known to go on."""

from collections.abc import Callable
from fractions import Fraction

from goldgate.analysis.exact import exact
from goldgate.analysis.statistics import wilson
from goldgate.canary.settings import CanarySettings
from goldgate.canary.traffic import Sample, SideStats, TailLatency
from goldgate.phrasing import counted, percent
from goldgate.records.canary import Cohort

_SLOWDOWN_FLOOR_MS = 250
"""Twice as slow means nothing between 2 ms and 4 ms."""
_MIX_MARGIN = 0.1
_MOST_LOST = 0.5
_NEARLY_ALL = 0.9


def breach_of(blue: SideStats, green: SideStats, settings: CanarySettings, step: int = 0) -> str | None:
    """A sentence with the figures, or None. Nothing is judged on less than the minimum sample."""
    reference, usual = blue.window(), blue.latency_with_overdue()
    for sample, scope in ((green.window(), "recent requests"), (green.step(), "requests in this step")):
        if sample.requests >= settings.min_requests and (
            breach := _errors(sample, scope, settings)
            or _latency(sample, usual, scope, settings)
            or _status_mix(sample, reference, scope, step, settings)
        ):
            return breach
    scope = "recent requests, those still unanswered included"
    return _outage(green.latest(), settings) or _latency(green.latency_with_overdue(), usual, scope, settings)


def shortfall_of(
    blue: SideStats, green: SideStats, step: int, settings: CanarySettings, unreadable_lines: int = 0
) -> str | None:
    """Why the step's evidence is not yet enough to leave it, or None."""
    in_step = green.step()
    if (served := in_step.requests - _unserved_count(in_step)) < settings.min_requests:
        besides = " besides 4xx and abandoned ones" if served < in_step.requests else ""
        needed = f"and {settings.min_requests:,} are needed"
        return f"too little traffic: green had {counted(served, 'request')} in this step{besides}, {needed}"
    if settings.share(step) < 1 and (compared := blue.window().requests) < settings.min_requests:
        needed = f"and {settings.min_requests:,} are needed to compare"
        return f"too little traffic: blue had {counted(compared, 'request')}, {needed}"
    at_worst = in_step.errors + unreadable_lines, in_step.requests + unreadable_lines
    if unreadable_lines and _above(*at_worst, settings.max_error_rate):
        return f"{counted(unreadable_lines, 'unreadable line')} of nginx's log could hide a breach"
    if green.is_stalled:
        return "green has not answered its latest request"
    return None


def one_client_warning(blue: SideStats, green: SideStats, settings: CanarySettings) -> str | None:
    """A server that keeps cookies is one visitor, so its side gets all of its users or none."""
    for name, sample in (("green", green.step()), ("blue", blue.step())):
        enough = sample.requests >= max(settings.min_requests, 10)
        if enough and _above(sample.from_busiest_client, sample.requests, _NEARLY_ALL):
            remedy = (
                f"See that callers send {settings.cohort_header}, with a value for each user."
                if settings.cohort_header
                else "If it is a server, name its users with --cohort-header."
            )
            return f"Nearly all of {name}'s traffic is one client, so the sides may not be alike. {remedy}"
    return None


def _errors(green: Cohort, scope: str, settings: CanarySettings) -> str | None:
    if not _above(green.errors, green.requests, settings.max_error_rate):
        return None
    rate, limit = percent(green.errors / green.requests), f"{settings.max_error_rate * 100:g}%"
    return f"Green failed {green.errors:,} of {green.requests:,} {scope} ({rate}), over the limit of {limit}."


def _latency(
    green: Cohort | TailLatency, blue: TailLatency, scope: str, settings: CanarySettings
) -> str | None:
    if green.p95_ms is None or green.requests < settings.min_requests:
        return None
    measured = f"Green's p95 latency was {green.p95_ms:,.0f} ms over {green.requests:,} {scope}"
    if settings.max_p95_ms is not None and green.p95_ms > settings.max_p95_ms:
        return f"{measured}, over the limit of {settings.max_p95_ms:,g} ms."
    if blue.p95_ms is None or blue.requests < settings.min_requests:
        return None
    if green.p95_ms > max(blue.p95_ms * settings.max_slowdown, blue.p95_ms + _SLOWDOWN_FLOOR_MS):
        return f"{measured}, more than {settings.max_slowdown:g} times blue's {blue.p95_ms:,.0f} ms."
    return None


def _status_mix(green: Sample, blue: Sample, scope: str, step: int, settings: CanarySettings) -> str | None:
    """Every site has redirects, 4xx and impatient visitors. Only far more than blue's is green's fault."""
    classes: dict[str, Callable[[Sample], int]] = {
        "got a 4xx or were abandoned unanswered": _unserved_count,
        "were redirected": lambda side: side.redirects,
        "got a redirect, a 4xx or no answer": lambda side: side.redirects + _unserved_count(side),
    }
    for ending, count in classes.items():
        on_green, on_blue = count(green), count(blue)
        found = f"On green, {on_green:,} of {green.requests:,} {scope} {ending}"
        green_range, blue_range = wilson(on_green, green.requests), wilson(on_blue, blue.requests)
        if settings.share(step) == 1 and blue.requests < settings.min_requests:
            # Blue gets no more visitors, so there will be nothing to compare with.
            if _above(on_green, green.requests, _MOST_LOST):
                return f"{found}."
        elif (
            green_range
            and blue_range
            and blue.requests >= settings.min_requests
            and green_range[0] - blue_range[1] > _MIX_MARGIN
        ):
            return f"{found}, against {on_blue:,} of {blue.requests:,} on blue."
    return None


def _unserved_count(cohort: Cohort) -> int:
    return cohort.client_errors + cohort.abandoned


def _outage(latest: Cohort, settings: CanarySettings) -> str | None:
    """A long healthy past must not dilute a green that has just stopped working."""
    lost = latest.errors + latest.abandoned
    if latest.requests < settings.min_requests:
        return None
    if not _above(lost, latest.requests, max(_MOST_LOST, settings.max_error_rate)):
        return None
    return f"Green failed or left unanswered {lost:,} of its latest {latest.requests:,} requests."


def _above(count: int, total: int, limit: float) -> bool:
    return Fraction(count, total) > exact(limit)
