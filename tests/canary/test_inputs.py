"""Settings, nginx's log and the file of transitions."""

from contextlib import closing
from datetime import UTC, datetime

import pytest

from goldgate.canary.settings import read_settings
from goldgate.canary.traffic import FollowedLog, Traffic
from goldgate.config import Config, ConfigFile
from goldgate.errors import InputError
from goldgate.records.canary import Transition
from goldgate.store.transitions import append_transition, read_transitions, transitions_path


def settings_of(tmp_path, table=None, **flags):
    return read_settings(Config(tmp_path, ConfigFile(canary={"blue": 1, "green": 2} | (table or {}))), flags)


@pytest.mark.parametrize("text", ["81", ":81", "localhost:81", "http://127.0.0.1:81/", " LocalHost:81 "])
def test_an_address_with_no_other_host_is_loopback(tmp_path, text):
    assert settings_of(tmp_path, listen=text).listen == "127.0.0.1:81"


@pytest.mark.parametrize(
    "text",
    ["81; include x", "81\n}", "127.0.0.1:81/a", "[::1%a;]:81", "$host:81", "0", "65536", "", "٨١", "1.2:81"],
)
def test_text_that_is_no_address_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"green: .* is no address"):
        settings_of(tmp_path, green=text)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"steps": [50, 5]}, "rising"),
        ({"steps": [0]}, "rising"),
        ({"steps": [101]}, "rising"),
        ({"steps": [0.001]}, "rising"),
        ({"steps": [float("nan")]}, "rising"),
        ({"steps": []}, "steps"),
        ({"green": "localhost:1"}, "must all differ"),
        ({"listen": "0.0.0.0:2"}, "must all differ"),
        ({"max_error_rate": float("nan")}, "max_error_rate"),
        ({"min_request": 5}, 'Did you mean "min_requests"'),
        ({"probe_path": "/chat"}, "no probe suite"),
        ({"health_path": "/a\r\nb"}, "health_path"),
        ({"health_path": "health"}, "health_path: .* is no path. Begin with /"),
        ({"cohort_header": "X-User-Id:"}, "cohort_header: .* is no header's name"),
    ],
)
def test_unsound_settings_are_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        settings_of(tmp_path, table)


def test_a_flag_beats_the_table_and_the_default_listens_on_loopback(tmp_path):
    settings = settings_of(tmp_path, {"min_requests": 5, "hold": True}, min_requests=7)
    assert (settings.min_requests, settings.hold, settings.listen) == (7, True, "127.0.0.1:8080")


@pytest.mark.parametrize("name", ["status", "promote", "rollback", "stop"])
def test_with_no_rollout_a_command_says_how_to_start_one(project, name):
    finished = project.run("canary", name)
    assert finished.code == 3
    assert "canary start" in finished.err


def test_a_log_is_followed_through_half_lines_renaming_and_emptying(tmp_path):
    path = tmp_path / "log"
    with closing(FollowedLog(path)) as log:
        assert log.lines() == []
        with path.open("ab", buffering=0) as writer:
            writer.write(b"one\ntw")
            assert log.lines() == [b"one"]
            path.rename(tmp_path / "log.1")
            path.write_bytes(b"three\n")
            assert log.lines() == [b"three"]
            writer.write(b"o\n")
            assert log.lines() == [b"two"]
        path.write_bytes(b"4\n")
        assert log.lines() == [b"4"]


def test_only_this_rollout_s_proxied_requests_count_and_damage_is_counted(tmp_path):
    lines = [
        "a 1.0 green 7 1 502 502 0.002 x",
        "b 1.0 green 7 2 500 500 0.002 y",
        "a 1.0 green 7 3 413 - - z",
        "a 1.",
    ]
    (tmp_path / "access.log").write_text("\n".join(lines) + "\n")
    with closing(Traffic(tmp_path, "a")) as traffic:
        assert traffic.new_visits() == [(1.0, "green", "error", 2, None)]
        assert traffic.unreadable_lines == 1


@pytest.fixture
def config(tmp_path):
    made = Config(tmp_path)
    made.make_state_dir("canary")
    record(made, "first")
    return made


def record(config, name):
    transition = Transition(
        id=name, rollout="r", kind="started", at=datetime.now(UTC), share=0.1, cause="Go."
    )
    append_transition(config, "shop", transition)


@pytest.mark.parametrize(("cut", "kept"), [(1, ["first", "second"]), (9, ["second"])])
def test_a_write_that_was_cut_short_does_not_spoil_the_next(config, cut, kept):
    path = transitions_path(config)
    path.write_bytes(path.read_bytes()[:-cut])
    record(config, "second")
    assert [entry.transition.id for entry in read_transitions(config)] == kept


@pytest.mark.parametrize(("old", "new", "message"), [("/v1", "/v2", "Upgrade"), ("{", "[", ":1: is damaged")])
def test_a_newer_or_damaged_transition_is_refused(config, old, new, message):
    path = transitions_path(config)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_transitions(config)
