import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from goldgate.hub.access import credentials
from goldgate.hub.access.credentials import revoke_token
from goldgate.hub.access.guard import RateLimit
from goldgate.hub.db.tables import metadata
from tests.support.hub import Api, hub_in_process

NEW_RUN = {"suite": "support", "case_count": 1}


def operations(api):
    """Every described route, aimed at the project of `api`."""
    for path, methods in api.ok("GET", "/api/v1/openapi.json")["paths"].items():
        for method in methods:
            yield method.upper(), re.sub(r"\{\w+\}", "r", path.replace("{project}", api.project))


def sign_in(hub, token):
    csrf = re.search(r'name="csrf" value="(.*?)"', hub.http.get("/sign-in").text)[1]
    return hub.http.post("/sign-in", data={"csrf": csrf, "token": token}, follow_redirects=False)


def test_without_a_token_only_health_and_public_evidence_answer(hub, shop):
    anonymous = hub.api(shop.project, role=None)
    routes = [*operations(shop), ("GET", "/api/v1/openapi.json")]
    answered = {path for method, path in routes if anonymous.request(method, path).status_code != 401}
    assert answered == {"/healthz", "/api/v1/evidence", "/api/v1/leaderboards"}
    assert shop.project not in anonymous.get("/api/v1/evidence").text


def test_one_projects_token_reaches_nothing_of_anothers(hub, shop):
    shop.record("support", [1], id="r")
    other = hub.api("other", "admin")
    for method, path in operations(shop):
        response = other.request(method, path)
        assert response.status_code == (403 if shop.project in path else 200), path
        assert shop.project not in response.text


def test_an_unknown_and_a_private_project_look_alike(hub, shop):
    for token in (None, hub.token("other")):
        for path in ("", "evidence", "runs"):
            private, unknown = (Api(hub.http, name, token).get(path) for name in (shop.project, "nowhere"))
            assert (private.status_code, private.text) == (unknown.status_code, unknown.text)


def test_a_read_token_changes_nothing(hub, shop):
    reader = hub.api(shop.project, "read")
    changes = [(method, path) for method, path in operations(shop) if method != "GET"]
    allowed = [path for method, path in changes if reader.request(method, path, {}).status_code != 403]
    assert allowed == [f"/api/v1/projects/{shop.project}/gate"]


def test_an_admin_makes_the_evidence_and_boards_public_and_nothing_else(hub, shop):
    assert shop.request("PATCH", "", {"public": True}).status_code == 403
    hub.api(shop.project, "admin").ok("PATCH", "", {"public": True})
    anonymous = hub.api(shop.project, role=None)
    answered = [
        path for method, path in operations(shop) if anonymous.request(method, path).status_code != 401
    ]
    assert {path.partition(f"{shop.project}/")[2] for path in answered if shop.project in path} == {
        "evidence",
        "leaderboards/r",
        "leaderboards/r/manifest",
        "leaderboards/r/runs",
        "leaderboards/r/runs/r",
    }


def test_a_token_for_all_projects_may_start_a_new_one(hub):
    everywhere = Api(hub.http, "brand new", hub.token(None))
    assert everywhere.get("").status_code == 404
    assert everywhere.ok("POST", "runs", NEW_RUN)["project"] == "brand new"


def test_revoking_a_token_ends_it_and_its_sessions(hub, shop):
    sign_in(hub, shop.token)
    assert hub.http.get("/api/v1/projects").status_code == 200
    revoke_token(hub.database, shop.token)
    assert shop.get("runs").status_code == hub.http.get("/api/v1/projects").status_code == 401


def test_no_credential_is_stored(hub, shop):
    sign_in(hub, shop.token)
    code = credentials.create_sign_in_link(hub.database).partition("=")[2]
    with hub.database.reading() as connection:
        tables = [metadata.tables[name] for name in ("tokens", "sessions", "sign_in_links")]
        stored = repr([connection.execute(select(table)).all() for table in tables])
    assert shop.project in stored
    assert not any(
        secret[-20:] in stored for secret in (shop.token, code, hub.http.cookies[credentials.SESSION_COOKIE])
    )


def test_a_sign_in_link_works_once(hub):
    link = credentials.create_sign_in_link(hub.database)
    first = hub.http.get(link, follow_redirects=False)
    assert first.status_code == 303
    assert re.search(r"HttpOnly.*SameSite=lax", first.headers["set-cookie"], re.IGNORECASE)
    assert hub.http.get("/api/v1/projects").status_code == 200
    hub.http.cookies.clear()
    assert hub.http.get(link).status_code == hub.http.get("/api/v1/projects").status_code == 401


@pytest.mark.parametrize("life", ["LINK_LIFE", "SESSION_LIFE"])
def test_links_and_sessions_expire(hub, monkeypatch, life):
    monkeypatch.setattr(credentials, life, timedelta(seconds=-1))
    secret = credentials.sign_in_with_link(
        hub.database, credentials.create_sign_in_link(hub.database).partition("=")[2]
    )
    assert credentials.session_visitor(hub.database, secret or "") is None


def test_signing_in_needs_the_forms_own_csrf_token_and_a_real_token(hub, shop):
    assert hub.http.post("/sign-in", data={"token": shop.token, "csrf": ""}).status_code == 403
    assert sign_in(hub, "gg_wrong").status_code == 401
    assert hub.http.post("/sign-in", data={"token": shop.token, "csrf": "é"}).status_code == 403
    assert credentials.SESSION_COOKIE not in hub.http.cookies


def test_a_session_and_its_csrf_token_hold_on_another_replica(hub, shop):
    sign_in(hub, shop.token)
    secret = hub.http.cookies[credentials.SESSION_COOKIE]
    csrf = credentials.session_visitor(hub.database, secret).csrf_token
    with hub_in_process(hub.database.location) as replica:
        replica.http.cookies.set(credentials.SESSION_COOKIE, secret)
        runs = f"/api/v1/projects/{shop.project}/runs"
        assert replica.http.post(runs, json=NEW_RUN).status_code == 403
        assert replica.http.post(runs, json=NEW_RUN, headers={"x-csrf-token": "wrong"}).status_code == 403
        assert replica.http.post(runs, json=NEW_RUN, headers={"x-csrf-token": csrf}).status_code == 201
        assert replica.http.post("/sign-out", data={"csrf": csrf}, follow_redirects=False).status_code == 303
    assert hub.http.get("/api/v1/projects").status_code == 401


def test_every_response_has_the_security_headers(hub, shop):
    for response in (
        shop.get("runs"),
        hub.http.get("/nowhere"),
        hub.http.get("/metrics"),
        hub.http.get("/sign-in"),
    ):
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert response.headers["x-content-type-options"] == "nosniff"


def test_metrics_count_requests_by_route_and_what_is_stored(shop):
    shop.record("support", [1, 1, 0])
    metrics = shop.get("/metrics").text
    assert f'goldgate_results{{project="{shop.project}"}} 3.0' in metrics
    assert 'route="/api/v1/projects/{project}/runs/{run_id}/results",status="200"' in metrics


def test_bodies_and_rates_are_limited(tmp_path):
    with hub_in_process(tmp_path / "hub.db", max_body_bytes=100, requests_per_minute=2) as hub:
        shop = hub.api("shop")
        assert shop.post("runs", NEW_RUN | {"revision": "x" * 100}).status_code == 413
        assert shop.post("runs", NEW_RUN).status_code == 201
        refused = shop.get("runs")
        assert (refused.status_code, 0 < int(refused.headers["retry-after"]) <= 30) == (429, True)
        wrong = Api(hub.http, "shop", "gg_wrong")
        assert {wrong.get("runs").status_code for _ in range(100)} == {401, 429}
        assert hub.api("shop").get("runs").status_code == 200


def test_a_rate_limit_refills():
    now = [0.0]
    limit = RateLimit(2, lambda: now[0])
    assert [limit.wait_for("a") for _ in range(3)] == [0, 0, 30]
    now[0] = 30
    assert [limit.wait_for("a") for _ in range(2)] == [0, 30]
