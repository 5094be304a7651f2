"""The rules of a breach, on both sides of each limit."""

import pytest

from goldgate.canary.breaches import breach_of, shortfall_of
from goldgate.canary.settings import CanarySettings
from goldgate.canary.traffic import SideStats, Visit

SETTINGS = CanarySettings(blue=1, green=2, min_requests=20, max_error_rate=0.15)


def side(*batches, settings=SETTINGS):
    made = SideStats(settings, step_began=0)
    for batch in batches:
        for visit in batch:
            made.add(visit)
    return made


def visits(count, outcome="answered", latency_ms=10, at=1.0):
    return [Visit(at, "green", outcome, latency_ms)] * count


@pytest.mark.parametrize(("good", "bad", "breached"), [(17, 3, False), (16, 4, True), (0, 19, False)])
def test_the_error_limit_is_exact_and_needs_the_minimum_sample(good, bad, breached):
    assert bool(breach_of(side(), side(visits(good), visits(bad, "error")), SETTINGS)) is breached


def test_a_long_healthy_past_does_not_hide_an_outage():
    assert breach_of(side(), side(visits(10_000), visits(10, "error")), SETTINGS) is None
    assert "11 of its latest 20" in breach_of(side(), side(visits(10_000), visits(11, "error")), SETTINGS)


def test_old_requests_leave_the_window():
    green = side(visits(10_000), visits(80, at=100), visits(5, "error", at=100))
    assert green.window().requests == 85


def test_thin_traffic_is_judged_on_its_latest_minimum_sample():
    green = side(*(visits(1, "error" if n > 95 else "answered", at=n * 1000) for n in range(100)))
    assert "4 of 20 recent" in breach_of(side(), green, SETTINGS)


def test_errors_that_have_left_the_window_still_count_in_their_step():
    green = side(visits(30, "error"), visits(30, at=1000))
    assert "30 of 60 requests in this step" in breach_of(side(), green, SETTINGS)


@pytest.mark.parametrize(
    ("on_blue", "on_green", "breached"), [(400, 800, False), (400, 801, True), (2, 200, False)]
)
def test_a_slowdown_must_pass_both_the_ratio_and_the_floor(on_blue, on_green, breached):
    blue, green = side(visits(20, latency_ms=on_blue)), side(visits(20, latency_ms=on_green))
    assert bool(breach_of(blue, green, SETTINGS)) is breached


def test_client_errors_that_blue_has_too_are_no_breach():
    green = side(visits(60), visits(40, "client_error"))
    assert breach_of(green, green, SETTINGS) is None
    assert "40 of 100" in breach_of(side(visits(100)), green, SETTINGS)


@pytest.mark.parametrize(("served", "breached"), [(10, False), (9, True)])
def test_with_no_visitor_on_blue_green_must_serve_half(served, breached):
    all_at_once = CanarySettings(blue=1, green=2, min_requests=20, steps=(100,))
    green = side(visits(served), visits(20 - served, "client_error"))
    assert bool(breach_of(side(), green, all_at_once)) is breached


def test_client_errors_are_no_evidence_for_a_promotion():
    only_not_found = side(visits(500, "client_error"))
    assert "green had 0 requests in this step besides 4xx" in shortfall_of(
        only_not_found, only_not_found, 0, SETTINGS
    )


def test_percentiles_are_nearest_rank_and_unknown_without_requests():
    figures = side(*(visits(1, latency_ms=n) for n in range(1, 22))).step()
    assert (figures.p50_ms, figures.p95_ms) == (11, 20)
    assert side().step().p95_ms is None


def test_each_step_needs_its_own_sample_of_answered_requests():
    blue, green = side(visits(20)), side(visits(20))
    assert shortfall_of(blue, green, 0, SETTINGS) is None
    assert "blue had 19" in shortfall_of(side(visits(19)), green, 0, SETTINGS)
    assert "green had 19" in shortfall_of(blue, side(visits(19), visits(1, "abandoned")), 0, SETTINGS)
    green.begin_step(2.0)
    assert "green had 0" in shortfall_of(blue, green, 1, SETTINGS)


@pytest.mark.parametrize(("unreadable", "lacking"), [(6, False), (7, True)])
def test_unreadable_lines_hold_a_step_back_if_they_could_hide_a_breach(unreadable, lacking):
    healthy = side(visits(34))
    assert bool(shortfall_of(healthy, healthy, 0, SETTINGS, unreadable)) is lacking


def test_requests_in_flight_count_once_they_are_overdue():
    blue, green = side(visits(20)), side(visits(20))
    green.note_in_flight([1.9, 1.9], now=2.0)
    assert breach_of(blue, green, SETTINGS) is None
    green.note_in_flight([1.9, 1.9], now=3.0)
    assert "1,100 ms over 22" in breach_of(blue, green, SETTINGS)
    blue.note_in_flight([1.9, 1.9], now=3.0)
    assert breach_of(blue, green, SETTINGS) is None


def test_a_green_that_has_fallen_silent_is_not_promoted_on_its_past():
    blue, green = side(visits(20)), side(visits(500))
    green.note_in_flight([2.0], now=4.0)
    assert "has not answered" in shortfall_of(blue, green, 0, SETTINGS)
    green.add(*visits(1, at=3.0))
    green.note_in_flight([2.0], now=4.0)
    assert shortfall_of(blue, green, 0, SETTINGS) is None
