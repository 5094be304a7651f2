"""Redirects, callers that are servers, and WebSockets, through a real nginx."""

import socket

import pytest

from goldgate.canary.settings import read_settings
from goldgate.config import Config
from goldgate.errors import InputError
from tests.support.canary import outcome, until


def test_a_green_that_redirects_every_visitor_is_rolled_back(site):
    site.green.behaviour, site.green.headers = 302, {"Location": "/"}
    watcher = site.start()
    with site.traffic():
        code, status = outcome(watcher)
    assert (code, status["state"]) == (1, "rolled_back")
    assert "were redirected, against 0 of" in status["transitions"][-1]["cause"]


def test_a_redirect_loop_is_a_breach_at_100_percent_once_blue_s_figures_are_lost(site):
    watcher = site.start(steps="50,100", step_seconds=0.5, hold=True)
    with site.traffic():
        until(lambda: "advanced" in site.kinds())
    watcher.terminate()
    outcome(watcher)
    (site.folder.nginx / "access.log").write_bytes(b"")
    site.green.behaviour, site.green.headers = 302, {"Location": "/"}
    site.launch("--resume")
    with site.traffic():
        until(lambda: "rolled_back" in site.kinds(), seconds=20)
    assert "were redirected." in site.transitions()[-1].cause


def test_redirects_on_both_sides_are_no_breach(site):
    for app in (site.blue, site.green):
        app.behaviour, app.headers = 302, {"Location": "https://example.com/"}
    watcher = site.start(step_seconds=1, health_path="/health")
    with site.traffic():
        assert outcome(watcher)[1]["state"] == "promoted"


def test_a_health_path_that_redirects_to_itself_keeps_green_from_its_first_visitor(site):
    site.green.behaviour, site.green.headers = 302, {"Location": "/health"}
    code, status = outcome(site.launch(*site.flags(health_path="/health")))
    assert (code, [transition["kind"] for transition in status["transitions"]]) == (1, ["rolled_back"])
    assert "redirects that never end" in status["transitions"][-1]["cause"]


def test_a_header_spreads_one_server_s_users_and_keeps_each_on_a_side(site):
    site.start(cohort_header="X-User-Id")
    cookie = site.cookie_on("blue")

    def sides():
        return [site.visit(cookie, headers={"X-User-Id": f"user {n}@example.com"}).app for n in range(60)]

    first = sides()
    assert set(first) == {"blue", "green"} and sides() == first
    assert site.visit(cookie).app == "blue"
    assert (
        until(
            lambda: (seen := site.seen()) and seen.blue.requests + seen.green.requests > 120 and seen
        ).warning
        is None
    )
    assert "example.com" not in (site.folder.nginx / "access.log").read_text()


def test_a_side_whose_traffic_is_one_client_says_so(site, project):
    site.start()
    cookie = site.cookie_on("green")
    for _ in range(30):
        site.visit(cookie)
    until(lambda: (seen := site.seen()) and seen.warning)
    assert "Nearly all of green's traffic is one client" in project.run("canary", "status").out


def test_a_promotion_by_hand_records_that_its_evidence_is_one_client(site, project):
    site.start(steps=100)
    cookie = site.cookie_on("green")
    for _ in range(30):
        site.visit(cookie)
    project.run("canary", "promote")
    assert "Nearly all of green's traffic is one client" in site.transitions()[-1].cause


def test_a_header_s_name_cannot_carry_configuration(tmp_path):
    with pytest.raises(InputError, match="cohort_header"):
        read_settings(Config(tmp_path), {"blue": 1, "green": 2, "cohort_header": "x; return 200"})


def test_a_silent_websocket_outlives_the_timeout(site):
    site.start(timeout=0.3)
    with socket.create_connection(("127.0.0.1", site.port), 30) as peer, peer.makefile("rb") as replies:
        peer.sendall(b"GET /ws HTTP/1.1\r\nHost: shop\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n")
        said = replies.read()
    assert said.startswith(b"HTTP/1.1 101") and said.endswith(b"\r\n\r\n!")


def test_open_websockets_are_not_taken_for_slow_requests(site):
    site.start(steps=100, max_p95_ms=1000)
    site.sides(10)
    with socket.create_connection(("127.0.0.1", site.port), 30) as peer, peer.makefile("rb") as replies:
        peer.sendall(b"GET /ws HTTP/1.1\r\nHost: shop\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n")
        replies.read()
    until(lambda: site.seen().green.requests > 10 or "rolled_back" in site.kinds())
    assert site.kinds() == ["started"]
