"""Each way in which green can go wrong, through a real nginx."""

import signal
from contextlib import ExitStack, closing

import pytest

from goldgate.store.runs import list_runs
from tests.support.canary import outcome, until


def cause_of_rollback(site, watcher):
    code, status = outcome(watcher)
    assert (code, status["state"], status["share"]) == (1, "rolled_back", 0)
    assert site.sides(10) == {"blue": 10}
    return status["transitions"][-1]["cause"]


def test_a_failing_green_is_rolled_back_within_five_seconds_of_the_breach(site):
    watcher = site.start()
    cookie = site.cookie_on("green")
    site.green.behaviour = 500
    while site.visit(cookie).app == "green":
        pass
    assert "over the limit of 5%" in cause_of_rollback(site, watcher)
    lines = [line.split() for line in (site.folder.nginx / "access.log").read_text().splitlines()]
    # Green's tenth request completes the minimum sample, and with it the breach.
    breached_at = [float(line[1]) for line in lines if line[2] == "green" and line[3] != "began"][9]
    rollback = site.transitions()[-1]
    assert 0 <= rollback.at.timestamp() - breached_at < 5
    assert (rollback.blue.errors, rollback.green.errors) == (0, rollback.green.requests - 1)


def test_errors_short_of_the_minimum_sample_and_blue_s_errors_roll_nothing_back(site):
    watcher = site.start(min_requests=30)
    on_green = site.cookie_on("green")
    on_blue = site.cookie_on("blue")
    site.blue.behaviour = site.green.behaviour = 500
    for cookie in [on_blue] * 30 + [on_green]:
        site.visit(cookie)
    until(lambda: (seen := site.seen()) and (seen.blue.errors, seen.green.errors) == (30, 1))
    assert watcher.poll() is None
    assert site.kinds() == ["started"]


@pytest.mark.parametrize(
    ("behaviour", "settings", "patience", "cause"),
    [
        ("break off", {}, 60, "Green failed"),
        ("slow", {"max_p95_ms": 300}, 60, "over the limit of 300 ms"),
        ("hang", {"timeout": 1}, 60, "Green failed"),
        ("hang", {}, 0.5, "unanswered"),
        (404, {}, 60, "got a 4xx"),
    ],
)
def test_a_green_that_serves_badly_is_rolled_back(site, behaviour, settings, patience, cause):
    watcher = site.start(**settings)
    site.green.behaviour = behaviour
    with site.traffic(visitors=6, timeout=patience):
        until(lambda: "rolled_back" in site.kinds())
    assert cause in cause_of_rollback(site, watcher)


def test_a_hang_is_a_breach_long_before_any_request_times_out(site):
    watcher = site.start(timeout=600, max_p95_ms=1000)
    cookie = site.cookie_on("green")
    site.green.behaviour = "hang"
    with ExitStack() as stack:
        for _ in range(10):
            stack.enter_context(closing(site.connect())).request("GET", "/", headers={"Cookie": cookie})
        assert "still unanswered" in cause_of_rollback(site, watcher)


def test_a_green_that_refuses_connections_is_rolled_back_with_no_traffic(site):
    watcher = site.start()
    site.green.close()
    assert "accepted no connection" in cause_of_rollback(site, watcher)


def test_a_green_that_fails_its_health_check_is_rolled_back(site):
    watcher = site.start(health_path="/healthz")
    site.green.behaviour = 503
    assert "health check with 503" in cause_of_rollback(site, watcher)
    assert set(site.green.paths) == {"/healthz"}


def test_errors_are_still_seen_after_the_log_is_rotated(site):
    watcher = site.start()
    log = site.folder.nginx / "access.log"
    log.rename(log.with_suffix(".1"))
    site.nginx.signal(signal.SIGUSR1)
    until(lambda: log.exists() and log.stat().st_size)
    site.green.behaviour = 500
    with site.traffic():
        assert "Green failed" in cause_of_rollback(site, watcher)


def test_a_green_that_fails_the_probe_never_gets_a_visitor(site, project):
    project.write("smoke.jsonl", [{"id": "hello", "input": "Hi", "expected": "something else"}])
    watcher = site.launch(*site.flags(probe="smoke.jsonl", probe_path="/chat"))
    assert 'probe suite "smoke" failed' in cause_of_rollback(site, watcher)
    assert site.kinds() == ["rolled_back"]
    assert site.green.paths == ["/chat"]


def test_the_probe_is_repeated_at_green_with_a_configured_target(site, project):
    project.write("smoke.jsonl", [{"id": "hello", "input": "Hi", "expected": "green"}])
    project.write("goldgate.toml", f'[targets.app]\nurl = "http://127.0.0.1:{site.blue.port}/ask"\n')
    watcher = site.start(probe="smoke.jsonl", probe_target="app", probe_seconds=0.3)
    site.green.name = "wrong"
    assert "0 of 1 passed" in cause_of_rollback(site, watcher)
    assert set(site.green.paths) == {"/ask"}
    runs = {run.header.id: run.header.purpose for run in list_runs(site.folder.config)}
    assert {runs[transition.probe_run] for transition in site.transitions()} == {"probe"}


def test_a_rollback_moves_traffic_even_when_the_records_are_damaged(site, project):
    site.start().send_signal(signal.SIGSTOP)
    (site.folder.path / "rollout.json").write_text("{")
    finished = project.run("canary", "rollback")
    assert finished.code == 3
    assert "Every visitor is on blue" in finished.err
    assert site.sides(30) == {"blue": 30}
