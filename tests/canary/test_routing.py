"""Who goes where, through a real nginx."""

import math
import os
import signal
import time
from contextlib import closing

import pytest
from msgspec.structs import replace

from goldgate.canary import nginx
from goldgate.errors import InputError
from tests.support import needs
from tests.support.canary import App, Site, outcome, until


def test_the_split_is_within_sampling_error_of_the_share(site):
    site.start(steps="20")
    sides = site.sides(800)
    assert sides["blue"] + sides["green"] == 800
    assert abs(sides["green"] - 160) < 4.5 * math.sqrt(800 * 0.2 * 0.8)


def test_a_cookie_stays_on_its_side(site):
    site.start()
    for side in ("blue", "green"):
        cookie = site.cookie_on(side)
        assert {site.visit(cookie) for _ in range(20)} == {(200, side, None)}


def test_a_request_reaches_the_app_once_and_unchanged(site):
    site.start()
    with closing(site.connect()) as connection:
        # The body is too large for nginx's memory buffer, so its workers must be able to write it to disk.
        connection.request("POST", "/a%2Fb?q=%20", body=b"x" * 2_000_000)
        assert connection.getresponse().status == 200
    assert site.blue.paths + site.green.paths == ["/a%2Fb?q=%20"]


def test_headers_for_an_outer_proxy_are_passed_on_and_not_acted_upon(site):
    site.start()
    site.blue.headers = site.green.headers = sent = {
        "X-Accel-Buffering": "no",
        "X-Accel-Redirect": "/files/a",
    }
    with closing(site.connect()) as connection:
        connection.request("GET", "/download")
        reply = connection.getresponse()
    assert {name: reply.getheader(name) for name in sent} == sent
    assert site.blue.paths + site.green.paths == ["/download"]


def test_a_cookie_that_names_a_side_is_replaced(site):
    site.start(steps="0.01")
    reply = site.visit("goldgate_visitor=green")
    assert reply.cookie not in (None, "goldgate_visitor=green")


def test_a_rising_share_moves_nobody_from_green_to_blue(site):
    site.start(steps="30,70", step_seconds=0.1, min_requests=80, hold=True)
    first = [site.visit() for _ in range(75)]
    with site.traffic():
        until(lambda: "advanced" in site.kinds())
    moves = {(reply.app, site.visit(reply.cookie).app) for reply in first}
    assert moves == {("green", "green"), ("blue", "green"), ("blue", "blue")}


def test_a_rollback_moves_a_pinned_visitor_on_an_open_connection(site, project):
    watcher = site.start()
    cookie = site.cookie_on("green")
    with closing(site.connect()) as connection:
        assert site.visit(cookie, connection).app == "green"
        opened = connection.sock
        assert project.run("canary", "rollback", "--reason", "odd answers").code == 0
        assert site.visit(cookie, connection).app == "blue"
        assert connection.sock is opened
    code, status = outcome(watcher)
    assert (code, status["share"]) == (1, 0)
    assert [each.cause for each in site.transitions()[1:]] == ["Rolled back by hand: odd answers"]


def test_steps_and_promotion_leave_a_busy_connection_open(site):
    watcher = site.start(steps="20,50", step_seconds=0.1)
    with closing(site.connect()) as connection:
        site.visit(connection=connection)
        opened = connection.sock
        # nginx itself closes a connection after its 1,000th request.
        for _ in range(900):
            assert site.visit(connection=connection).status == 200
            if watcher.poll() is not None:
                break
            time.sleep(0.02)
        assert connection.sock is opened
    assert outcome(watcher)[0] == 0
    assert site.kinds() == ["started", "advanced", "promoted"]
    assert site.sides(30) == {"green": 30}


def test_no_request_is_dropped_by_a_reload(site, project):
    site.start()
    master = site.nginx.pid()
    # Slow answers make sure that requests are in flight at each reload.
    site.blue.behaviour = site.green.behaviour = "slow"
    with site.traffic(visitors=8, pause=0) as statuses:
        for steps in ("10", "90"):
            assert project.run("canary", "rollback").code == 0
            site.start(steps=steps)
        until(lambda: len(statuses) > 40)
    assert set(statuses) == {200}
    assert site.nginx.pid() == master
    assert len({transition.rollout for transition in site.transitions()}) == 3


def test_a_bad_configuration_never_replaces_a_good_one(site, monkeypatch):
    site.start()
    file = site.folder.nginx / "nginx.conf"
    good = file.read_text()
    monkeypatch.setattr(nginx, "configuration", lambda _: good.replace("server_tokens", "no_such"))
    with pytest.raises(InputError, match="no_such"):
        site.nginx.load(site.folder.rollout())
    assert file.read_text() == good
    assert site.visit().status == 200


def test_a_reload_that_cannot_take_its_port_is_undone(site, monkeypatch):
    site.start()
    file, rollout = site.folder.nginx / "nginx.conf", site.folder.rollout()
    good = file.read_text()
    monkeypatch.setattr(nginx, "_TIMEOUT_SECONDS", 0.5)
    with closing(App("other")) as other, pytest.raises(InputError, match="did not come to serve"):
        site.nginx.load(replace(rollout, settings=replace(rollout.settings, listen=other.port)))
    assert file.read_text() == good
    assert site.visit().status == 200


def test_a_stale_pid_file_gets_no_process_signalled(site):
    site.folder.nginx.mkdir(parents=True)
    (site.folder.nginx / "nginx.pid").write_text(str(os.getpid()))
    assert not site.nginx.signal(signal.SIGCONT)


def test_a_private_folder_with_an_odd_name_works(tmp_path):
    needs.program("nginx")
    root = tmp_path / 'a "b"; $c {d}'
    root.mkdir(mode=0o700)
    with closing(Site(root)) as site:
        site.launch(*site.flags(), umask=0o077)
        until(site.kinds)
        assert site.cookie_on("green")


def test_the_promoted_build_must_be_the_next_rollout_s_blue(site, project):
    watcher = site.start(step_seconds=0.1)
    with site.traffic():
        assert outcome(watcher)[0] == 0
    for other_green in ((), ("--green", "1")):
        again = project.run("canary", "start", *site.flags(), *other_green)
        assert again.code == 3
        assert "it is blue now" in again.err
    assert site.sides(10) == {"green": 10}


def test_a_promotion_outlives_nginx_and_can_be_taken_back(site, project):
    watcher = site.start(step_seconds=0.1)
    with site.traffic():
        outcome(watcher)
    assert not project.run("canary", "stop", "--format=json").json["nginx_running"]
    assert project.run("canary", "start", "--resume").code == 0
    assert site.sides(10) == {"green": 10}
    assert project.run("canary", "rollback").code == 0
    assert site.sides(10) == {"blue": 10}
