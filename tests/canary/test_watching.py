"""Green has visitors only while it is watched, and all of them only on evidence."""

import signal

import pytest

from tests.support.canary import free_port, outcome, until


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_green_loses_its_visitors_when_the_watcher_dies_or_freezes(site, project, number):
    watcher = site.start(lease_seconds=3)
    cookie = site.cookie_on("green")
    watcher.send_signal(number)
    until(lambda: site.visit(cookie).app == "blue", seconds=15)
    assert site.sides(30) == {"blue": 30}
    status = project.run("canary", "status", "--format=json").json
    assert (status["state"], status["share"]) == ("paused", 0)


def test_green_loses_its_visitors_when_the_watcher_cannot_see_the_log(site):
    site.start(lease_seconds=3)
    cookie = site.cookie_on("green")
    log = site.folder.nginx / "access.log"
    log.with_name("nowhere").symlink_to("/dev/null")
    log.with_name("nowhere").replace(log)
    site.nginx.signal(signal.SIGUSR1)
    until(lambda: site.kinds()[-1] == "paused")
    assert site.visit(cookie).app == "blue"


def test_a_stopped_watcher_returns_everyone_to_blue_at_once(site):
    watcher = site.start()
    watcher.terminate()
    code, status = outcome(watcher)
    assert (code, status["state"]) == (2, "paused")
    assert site.sides(30) == {"blue": 30}


def test_a_restarted_watcher_picks_up_its_step_visitors_and_figures(site):
    watcher = site.start(steps="30,60", step_seconds=0.1, hold=True, lease_seconds=3)
    with site.traffic():
        until(lambda: "advanced" in site.kinds() and site.seen().step == 1 and site.seen().green.requests > 5)
    cookie, counted = site.cookie_on("green"), site.seen().green.requests
    watcher.kill()
    until(lambda: site.visit(cookie).app == "blue")
    site.launch()
    until(lambda: site.visit(cookie).app == "green" and site.kinds()[-1] == "resumed")
    paused, resumed = site.transitions()[-2:]
    assert (paused.kind, paused.share, resumed.share) == ("paused", 0, 0.6)
    assert resumed.green.requests >= counted


def test_a_rollback_needs_no_watcher_and_a_thawed_one_does_not_undo_it(site, project):
    watcher = site.start()
    watcher.send_signal(signal.SIGSTOP)
    assert project.run("canary", "rollback").code == 0
    watcher.send_signal(signal.SIGCONT)
    assert outcome(watcher)[0] == 1
    assert project.run("canary", "start", "--resume").code == 1
    assert site.sides(30) == {"blue": 30}


def test_a_second_watcher_is_refused(site, project):
    site.start()
    second = project.run("canary", "start", *site.flags())
    assert second.code == 3
    assert "already running" in second.err


def test_a_prepared_rollout_sends_nobody_to_green_and_keeps_its_settings(site, project):
    assert project.run("canary", "start", "--prepare", "--format=json", *site.flags()).json["share"] == 0
    changed = project.run("canary", "start", *site.flags(max_error_rate=0.5))
    assert changed.code == 3
    assert "another max_error_rate" in changed.err
    site.launch("--resume")
    assert until(site.kinds) == ["started"]


@pytest.mark.parametrize("label", [None, "v1"])
def test_a_rollout_goes_on_in_a_changed_checkout_only_once_its_revision_is_named(site, project, label):
    project.git("init")
    project.git("commit", "--allow-empty", "-m", "one")
    revision = label or project.git("rev-parse", "HEAD").strip()
    assert project.run("canary", "start", "--prepare", *site.flags(revision=label or "HEAD")).code == 0
    assert project.run("canary", "start", "--prepare").code == 0
    project.git("commit", "--allow-empty", "-m", "two")
    for flags in (["--prepare"], site.flags(), ["--resume"], ["--resume", "--revision=HEAD"]):
        refused = project.run("canary", "start", *flags)
        assert refused.code == 3
        assert f"--resume --revision {revision}" in refused.err
    assert project.run("canary", "start", "--prepare", "--revision", revision).code == 0
    site.launch("--resume")
    assert [each.revision for each in until(site.transitions)] == [revision]


def test_too_little_traffic_never_promotes_by_itself_or_by_hand(site, project):
    site.start(step_seconds=0.01, min_requests=50)
    site.sides(20)
    until(lambda: site.seen() and site.seen().watched_seconds > 0.5)
    refused = project.run("canary", "promote")
    assert refused.code == 2
    assert "too little traffic" in refused.err
    assert site.kinds() == ["started"]


def test_promotion_by_hand_needs_a_watcher_and_enough_traffic(site, project):
    watcher = site.start(steps="50,80")
    with site.traffic():
        until(lambda: site.seen() and not site.seen().lacking)
    watcher.kill()
    watcher.wait()
    assert project.run("canary", "promote").code == 2
    last_seen = site.seen().at
    watcher = site.launch("--resume")
    until(lambda: (seen := site.seen()).at > last_seen and not seen.lacking)
    assert project.run("canary", "promote", "--format=json").json["share"] == 1
    assert outcome(watcher)[0] == 0
    assert site.sides(20) == {"green": 20}


def test_a_green_that_is_not_running_is_refused_before_anything_starts(site, project):
    finished = project.run("canary", "start", *site.flags(green=free_port()))
    assert finished.code == 3
    assert "Nothing listens at green's address" in finished.err
    assert site.nginx.pid() is None
