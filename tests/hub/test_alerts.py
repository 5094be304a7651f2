import base64
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from goldgate.errors import InputError
from goldgate.hub.alerts.delivery import RETRY_SECONDS, deliver_due, signature
from goldgate.hub.alerts.review import review_alerts
from goldgate.hub.changes import ChangeBatch
from goldgate.hub.db.database import Database
from goldgate.hub.gate.policy import set_policy
from goldgate.hub.settings import HubSettings, read_settings
from goldgate.hub.state import Hub
from goldgate.records.hub import PolicyUpdate
from goldgate.records.policy import Policy
from tests.support.fake_provider import Raw, fake_provider
from tests.support.hub import eventually, hub_in_process, hub_server

KEY = bytes(range(32))
SECRET = "whsec_" + base64.b64encode(KEY).decode()


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            server.received.append((self.path, dict(self.headers), body))
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            self.send_header("location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def later(**span):
    return datetime.now(UTC) + timedelta(**span)


def alerts(shop):
    return sorted(
        (alert["kind"], "resolved" if alert["resolved_at"] else "open") for alert in shop.ok("GET", "alerts")
    )


def regress(shop, case_id="c0"):
    shop.ok("POST", "promotions", {"run_id": shop.record("support", [{"id": case_id, "score": 1}])["id"]})
    shop.record("support", [{"id": case_id, "score": 0}])


def test_a_regression_is_raised_once_and_resolved_when_over(shop):
    regress(shop)
    shop.record("support", [0])
    assert alerts(shop) == [("regression", "open")]
    shop.record("support", [1])
    assert alerts(shop) == [("regression", "resolved")]
    shop.record("support", [0])
    assert alerts(shop) == [("regression", "open"), ("regression", "resolved")]
    assert len(shop.ok("GET", "alerts", open=True)) == 1


def test_an_open_alert_has_the_latest_figures(shop):
    shop.ok("POST", "promotions", {"run_id": shop.record("support", [1, 1, 1, 1])["id"]})
    shop.record("support", [0, 1, 1, 1])
    (first,) = shop.ok("GET", "alerts")
    worse = shop.record("support", [0, 0, 0, 1])
    (now,) = shop.ok("GET", "alerts")
    assert "-> 75.00" in first["text"] and "-> 25.00" in now["text"]
    assert (now["id"], now["raised_at"], now["run_id"]) == (first["id"], first["raised_at"], worse["id"])


@pytest.mark.parametrize(
    ("result", "settings", "policy", "words"),
    [
        ({"critical": True}, {}, {}, "critical case"),
        ({}, {"threshold": 0.9}, {}, "threshold"),
        ({}, {}, {"min_pass_rate": 0.9}, "minimum"),
    ],
)
def test_any_failure_raises_an_alert_and_is_counted_in_the_headline(shop, result, settings, policy, words):
    shop.record("support", [1, 1], **settings)
    shop.ok("PUT", "policy", {"policy": policy})
    shop.record("support", [result | {"score": 0}, 1], **settings)
    evidence = shop.ok("GET", "/api/v1/evidence")
    assert (evidence["headline"]["failing"], evidence["headline"]["alerts"]) == (1, 1)
    assert words in evidence["alerts"][0]["text"]
    shop.record("support", [result | {"score": 1}, 1], **settings)
    assert alerts(shop) == [("regression", "resolved")]
    assert shop.ok("GET", "/api/v1/evidence")["headline"]["failing"] == 0


def test_an_outage_does_not_resolve_a_regression(shop):
    regress(shop)
    shop.record("support", [{"error": "down"}])
    assert alerts(shop) == [("regression", "open"), ("short_coverage", "open")]
    shop.record("support", [1])
    assert alerts(shop) == [("regression", "resolved"), ("short_coverage", "resolved")]


def test_a_run_in_progress_is_short_only_once_abandoned(hub, shop):
    shop.record("support", [1], case_count=2, finish=False)
    review_alerts(Hub(hub.database), shop.project, later(minutes=59))
    assert alerts(shop) == []
    review_alerts(Hub(hub.database), shop.project, later(minutes=61))
    assert alerts(shop) == [("short_coverage", "open")]
    assert shop.ok("GET", "alerts")[0]["text"].endswith("2 planned).")
    assert shop.ok("GET", "evidence")["projects"][0]["suites"][0]["cause"].endswith("2 planned).")
    assert shop.ok("GET", "gate", revision="r")["cause"].endswith("2 planned); finish it with --resume.")


def test_staleness_begins_after_26_hours_and_ends_with_a_new_run(hub, shop):
    shop.record("support", [1], started_at=later(hours=-25.9).isoformat())
    assert alerts(shop) == []
    review_alerts(Hub(hub.database), shop.project, later(hours=0.2))
    assert alerts(shop) == [("staleness", "open")]
    shop.record("support", [1])
    assert alerts(shop) == [("staleness", "resolved")]


def test_replicas_raise_and_deliver_an_alert_once(new_database, receiver):
    def look(_):
        with closing(Database(hub.database.location)) as database:
            replica = Hub(database, HubSettings(slack_url=receiver.url))
            together.wait()
            review_alerts(replica, "shop", later(hours=27))
            together.wait()
            deliver_due(replica, later(hours=28))

    together = threading.Barrier(6, timeout=60)
    with hub_in_process(new_database()) as hub, ThreadPoolExecutor(6) as pool:
        shop = hub.api("shop")
        shop.record("support", [1])
        list(pool.map(look, range(6)))
        assert (alerts(shop), len(receiver.received)) == ([("staleness", "open")], 1)


def test_a_webhook_is_signed_retried_under_one_id_and_kept_in_order(new_database, receiver):
    settings = {"webhook_url": receiver.url, "webhook_key": KEY}
    receiver.statuses = [500, 307]
    with hub_in_process(new_database(), **settings) as hub:
        shop, sender = hub.api("shop"), Hub(hub.database, HubSettings(**settings))
        regress(shop)
        shop.record("support", [1])
        soon = later(seconds=1)
        for hours in (0, 0, 1, 2, 3, 4):
            deliver_due(sender, soon + timedelta(hours=hours))
    events = [Webhook(SECRET).verify(body, headers)["type"] for _, headers, body in receiver.received]
    assert events == ["alert.raised"] * 3 + ["alert.resolved"]
    assert len({(path, headers["Webhook-Id"], body) for path, headers, body in receiver.received}) == 2
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(b"{}", receiver.received[0][1])


def test_delivery_gives_up_in_the_end_and_shows_in_the_metrics(tmp_path, receiver):
    receiver.statuses = [500] * 99
    with hub_in_process(tmp_path / "hub.db", slack_url=receiver.url) as hub:
        shop = hub.api("shop")
        regress(shop)
        for day in range(1, 20):
            deliver_due(Hub(hub.database, HubSettings(slack_url=receiver.url)), later(days=day))
        assert len(receiver.received) == len(RETRY_SECONDS) + 1
        assert 'goldgate_undelivered_alerts{project="shop"} 1.0' in shop.get("/metrics").text


def test_a_served_hub_tells_slack_and_keeps_the_address_to_itself(tmp_path, receiver):
    receiver.statuses = [503]
    with hub_server(
        tmp_path / "hub.db", env={"GOLDGATE_SLACK_URL": f"{receiver.url}/T0/private-path"}
    ) as hub:
        regress(hub.api("shop"), "<!channel> & co")
        eventually(lambda: len(receiver.received) == 2)
        kept = hub.log.read_bytes() + b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert "worse: &lt;!channel&gt; &amp; co" in json.loads(receiver.received[1][2])["text"]
    assert b"HTTP 503" in kept
    assert b"private-path" not in kept


def test_the_signature_matches_the_published_method():
    assert signature(KEY, "msg_1", 1700000000, b"{}") == "v1,fhksJF5ElKjlPoT/jtefCO5XjQPvhf7Dhf/8R1ad9yU="


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"GOLDGATE_WEBHOOK_URL": "http://127.0.0.1/unsigned"}, "GOLDGATE_WEBHOOK_SECRET"),
        (
            {"GOLDGATE_WEBHOOK_URL": "http://127.0.0.1/unsigned", "GOLDGATE_WEBHOOK_SECRET": "whsec_?!"},
            "base64",
        ),
        ({"GOLDGATE_SLACK_URL": "hooks/no-scheme"}, "GOLDGATE_SLACK_URL"),
        ({"GOLDGATE_RATE_LIMIT": "lots"}, "GOLDGATE_RATE_LIMIT"),
    ],
)
def test_bad_settings_are_named(monkeypatch, variables, named):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=named):
        read_settings()


def test_an_alert_reaches_a_private_authority_once_its_bundle_is_named(
    new_database, private_tls, monkeypatch, caplog
):
    context, certificate = private_tls
    with fake_provider(lambda call: Raw(), context) as server:
        settings = {"slack_url": server.root.replace("http:", "https:") + "/hook-secret"}
        with hub_in_process(new_database(), **settings) as hub:
            regress(hub.api("shop"))
            for hours, bundle in enumerate(["", "absent.pem", certificate], start=1):
                assert server.calls == []
                monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(bundle))
                deliver_due(Hub(hub.database, HubSettings(**settings)), later(hours=hours))
    assert len(server.calls) == 1
    assert "REQUESTS_CA_BUNDLE: absent.pem" in caplog.text
    assert "hook-secret" not in caplog.text


def test_every_change_to_what_the_gate_reads_is_followed_by_its_alerts(shop):
    regress(shop)
    shop.ok("PUT", "policy", {"policy": {"tolerance": 100}})
    assert alerts(shop) == [("regression", "resolved")]
    shop.ok("PUT", "policy", {"policy": {}})
    assert ("regression", "open") in alerts(shop)
    shop.ok("DELETE", "baselines", suite="support")
    assert ("regression", "open") not in alerts(shop)


def test_a_batch_raises_alerts_only_for_the_state_that_it_leaves(hub, shop):
    regress(shop)
    batch = ChangeBatch(Hub(hub.database))
    for tolerance in (100, 0):
        set_policy(batch.hub, shop.project, PolicyUpdate(policy=Policy(tolerance=tolerance)))
    batch.review()
    assert alerts(shop) == [("regression", "open")]
    set_policy(batch.hub, shop.project, PolicyUpdate(policy=Policy(tolerance=100)))
    batch.review()
    assert alerts(shop) == [("regression", "resolved")]
