"""How any route reads its path, query, body and form."""

import pytest

from goldgate.hub.access.credentials import create_sign_in_link
from goldgate.hub.web.routing import RouteGroup
from tests.support.boards import answers, report_of, sums
from tests.support.hub import hub_in_process


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with hub_in_process(tmp_path_factory.mktemp("hub") / "hub.db", max_body_bytes=2_000_000) as running:
        yield running


def send(api, method, path, headers=(), **options):
    headers = {"authorization": f"Bearer {api.token}"} | dict(headers)
    return api.http.request(method, path.format(api.project), headers=headers, **options)


def refusal(response):
    return response.status_code, response.json()["detail"]


@pytest.mark.parametrize("path", ["/healthz", "/", "/static/site.css", "/api/v1/projects", "/api/v1/nowhere"])
def test_head_answers_as_get_does(shop, path):
    head, get = shop.request("HEAD", path), shop.get(path)
    assert (head.status_code, head.headers, head.content) == (get.status_code, get.headers, b"")


def test_head_needs_the_same_token_as_get(hub, shop):
    assert hub.api(shop.project, None).request("HEAD", "runs").status_code == 401


def test_head_records_no_gate_check(shop):
    assert shop.request("HEAD", "gate").status_code == 200
    assert shop.ok("GET", "gate/checks") == []


def test_head_does_not_use_up_a_sign_in_link(hub):
    link = create_sign_in_link(hub.database)
    assert hub.http.head(link, follow_redirects=False).status_code == 200
    assert hub.http.get(link, follow_redirects=False).status_code == 303
    hub.http.cookies.clear()


@pytest.mark.parametrize(("method", "status"), [("DELETE", 405), ("OPTIONS", 204)])
def test_an_address_names_its_methods(shop, method, status):
    response = shop.request(method, "runs")
    assert (response.status_code, response.headers["allow"]) == (status, "GET, HEAD, OPTIONS, POST")


@pytest.mark.parametrize("path", ["/api/v1/projects/{}/runs/", "/api/v1//projects/{}//runs"])
def test_a_spare_slash_needs_no_redirect(shop, path):
    assert send(shop, "GET", path, follow_redirects=False).json() == []


def test_a_malformed_host_is_refused(shop):
    assert send(shop, "GET", "/healthz", {"host": "a b"}).status_code == 400


def test_every_fault_of_a_query_is_named_as_it_was_sent(shop):
    assert refusal(shop.get("alerts", open="maybe", limit=0, unknown=1)) == (
        400,
        "open: Expected `bool`, got `str`; limit: Expected `int` >= 1",
    )
    assert "Missing required query parameter 'suite'" in shop.request("DELETE", "baselines").text


def test_a_body_may_be_empty_only_where_it_has_a_default(shop):
    assert refusal(shop.post("runs")) == (400, "This request needs a body.")
    run = shop.record("support", [1], finish=False)
    assert shop.ok("POST", f"runs/{run['id']}/finish")["finished"]


@pytest.mark.parametrize(("size", "status"), [(2_000_000, 201), (2_000_001, 413)])
@pytest.mark.parametrize("chunked", [False, True])
def test_the_body_limit_holds_with_or_without_a_declared_length(shop, size, status, chunked):
    body = b'{"suite": "support", "case_count": 1}'.ljust(size)
    content = iter([body]) if chunked else body
    assert send(shop, "POST", "/api/v1/projects/{}/runs", content=content).status_code == status


@pytest.mark.parametrize(
    ("form", "fault"),
    [
        ({"data": {"by": "me"}}, 'lacks the field "source"'),
        ({"data": {"by": "me", "source": "person", "file": "text"}}, "file: Expected"),
        ({"data": {"by": "me", "source": "person"}, "files": {"file": ("", b"")}}, "file"),
        ({"data": {f"field{n}": "" for n in range(1_001)}}, "over 1,000 fields"),
        (
            {"content": b"junk", "headers": {"content-type": "multipart/form-data; boundary=B"}},
            "cannot be read",
        ),
    ],
)
def test_a_bad_form_is_refused_with_its_fault(shop, form, fault):
    status, detail = refusal(send(shop, "POST", "/projects/{}/labelling/sheet", **form))
    assert (status, fault in detail) == (400, True), detail


@pytest.mark.parametrize(
    "path",
    ["/api/v1/projects/{}/submissions", "/api/v1/projects/{}/leaderboards", "/projects/{}/leaderboard"],
)
def test_a_bare_report_is_told_how_to_submit_it(shop, tmp_path, path):
    status, detail = refusal(send(shop, "POST", path, json=report_of(sums(), answers(7), tmp_path)))
    assert (status, '{"model": "NAME", "report": REPORT}' in detail) == (400, True), detail


def test_a_handler_must_take_every_part_of_its_path_and_nothing_unknown():
    def show(projct: str) -> None: ...

    with pytest.raises(TypeError, match=r"differ in .*projct.*project"):
        RouteGroup().get("/projects/{project}")(show)
