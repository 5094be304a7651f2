"""What the pages hold, read without a browser."""

import html
import re
from contextlib import ExitStack
from urllib.parse import parse_qsl

import msgspec
import pytest

from goldgate.hub.local import FolderWatch
from goldgate.hub.runs import ingest
from goldgate.hub.state import Hub
from goldgate.hub.web.responses import WANTED_COOKIE
from goldgate.records.runs import RunHeader
from tests.hub.test_access import sign_in
from tests.hub.test_comparisons import answered, replay_of
from tests.support.hub import hub_in_process

HTML = {"accept": "text/html"}
SUITE = [
    {"input": "Well?", "kind": "contains", "expected": "yes"} | case
    for case in (
        {"id": "a", "tags": ["pay"], "description": "Pays <b>twice"},
        {"id": "b", "tags": ["payroll"]},
        {"id": "c", "tags": ["pay"], "kind": "regex"},
        {"id": "d", "tags": ["pay"]},
        {"id": "e"},
    )
]


def read(api, path="", **query):
    return api.get(f"/projects/{api.project}/{path}", **query).text


def links(text):
    return [html.unescape(address) for address in re.findall(r'href="(.*?)"', text)]


def run_address(api, run_id):
    return f"/projects/{api.project}/runs/{run_id}"


def test_a_gate_check_links_to_the_run_that_it_read(shop):
    shop.record("support", [1], id="read")
    shop.get("gate", revision="r")
    shop.record("support", [0], id="later")
    assert shop.ok("GET", "gate/checks")[0]["runs"] == {"support": "read"}
    assert [link for link in links(read(shop, "gate-checks")) if "/runs/" in link] == [
        run_address(shop, "read")
    ]


def case_ids(text):
    return re.findall(r"<strong><bdi>(.*?)</bdi></strong>", text)


def follow(api, text, words):
    address = re.search(rf'href="([^"#]*)[^"]*"[^>]*>{words}<', text)[1]
    return api.http.get(html.unescape(address), headers={"authorization": f"Bearer {api.token}"}).text


@pytest.fixture
def served(project, tmp_path):
    """A hub that shows the folder of `project`, started when it is called."""
    project.write("goldgate.toml", 'project = "shop"\nsuites = ["support.jsonl"]\n')
    project.write("support.jsonl", SUITE)

    def start(stack):
        hub = stack.enter_context(hub_in_process(tmp_path / "hub.db"))
        assert FolderWatch(Hub(hub.database), project.root).catch_up() == []
        return hub.api("shop")

    with ExitStack() as stack:
        yield lambda: start(stack)


def answer(project, **answers):
    project.write("answers.jsonl", [{"id": case, "answer": text} for case, text in answers.items()])
    return project.run("run", "--answers", "answers.jsonl")


def test_a_run_leads_with_its_causes_and_each_lists_its_cases(project, served):
    answer(project, a="<لا> no", b="no", c="no", d="yes")
    shop = served()
    (run,) = shop.ok("GET", "runs")
    text = read(shop, f"runs/{run['id']}")
    groups = re.findall(r'class="num">(\d+) cases?</strong>\s*<a [^>]*>(.*?)<', text)
    assert groups == [
        ("2", "check contains"),
        ("1", "check regex"),
        ("1", "error missing"),
        ("2", "tag pay"),
        ("1", "tag payroll"),
    ]
    assert "such as" in text[: text.index('id="cases"')]
    listed = {label: case_ids(follow(shop, text, label)) for _, label in groups}
    assert list(listed.values()) == [["a", "b"], ["c"], ["e"], ["a", "c"], ["b"]]
    assert case_ids(read(shop, f"runs/{run['id']}", tag="pay")) == ["a", "c", "d"]
    both = read(shop, f"runs/{run['id']}", tag="pay", check="regex")
    assert [line[0] for line in follow(shop, both, "Export CSV").splitlines()[1:2]] == ["c"]
    assert "<bdi>&lt;لا&gt; no</bdi>" in text
    assert "Pays &lt;b&gt;twice" in text
    assert "Pays &lt;b&gt;twice" in read(shop, "case", suite="support", id="a")


def test_a_filter_is_kept_from_page_to_page(shop):
    shop.record("support", [{"score": 0, "tags": ["odd" if n % 2 else "even"]} for n in range(104)], id="r")
    (query,) = re.findall(r'rel="next" href="(.*?)"', read(shop, "runs/r", tag="odd"))
    assert case_ids(read(shop, "runs/r", **dict(parse_qsl(html.unescape(query)[1:])))) == ["c101", "c103"]


def test_a_worse_case_shows_the_baselines_score_answer_and_run(shop):
    shop.record("support", [{"score": 0.75, "answer": "as it was"}, {"score": 1, "answer": "same"}], id="old")
    shop.ok("POST", "promotions", {"run_id": "old"})
    shop.record("support", [{"score": 0, "answer": "as it is"}, 1], id="new")
    text = read(shop, "runs/new")
    assert re.findall(r"The baseline scored ([\d.]+)", text) == ["75.00"]
    assert "as it was" in text
    assert case_ids(follow(shop, text, "run old")) == ["c0"]
    assert run_address(shop, "old") in links(read(shop, "history", suite="support").split("<h2>")[1])
    assert "<small>new</small>" in read(shop)


def test_promotions_made_while_the_hub_was_off_are_all_in_its_history(project, served):
    for good in ("abc", "abcd"):
        answer(project, **dict.fromkeys("abcde", "no") | dict.fromkeys(good, "yes"))
        assert project.run("promote").code == 0
    for _ in range(2):
        shop = served()
        history = shop.ok("GET", "promotions")
        assert [(one["score"], one["current"]) for one in history] == [(0.8, True), (0.6, False)]
    assert "Pays &lt;b&gt;twice" in read(shop, "compare", run=[one["run_id"] for one in history], show="same")


def test_a_cases_chart_leaves_out_runs_that_are_not_the_products(hub, shop):
    run = shop.record("support", [{"id": "a", "score": 1}])
    for name, changes in {"tried": {"purpose": "compare"}, "again": {"rescored_from": run["id"]}}.items():
        header = msgspec.convert(run["header"] | {"id": name} | changes, RunHeader)
        ingest.open_run(hub.database, header)
        shop.ok("POST", f"runs/{name}/results", {"results": [{"id": "a", "score": 0}]})
    chart, rows = read(shop, "case", suite="support", id="a").split("In each run")
    assert {link.rpartition("/")[2] for link in links(chart) if "/runs/" in link} == {run["id"], "again"}
    assert all(">compare<" in text and ">rescored<" in text for text in (rows, read(shop)))


@pytest.mark.parametrize(
    ("old", "new", "shown"), [("aa", "ab", "ab"), ("ab", "aa", "ba"), ("ab", "ac", "bc")]
)
def test_repeats_that_differ_are_the_ones_compared(shop, old, new, shown):
    for name, answers in (("old", old), ("new", new)):
        results = [{"id": "c", "repeat": n, "score": 1, "answer": text} for n, text in enumerate(answers)]
        shop.record("support", results, id=name, case_count=1, repeats=2)
    (group,) = shop.ok("GET", "comparison", run=["old", "new"])["groups"]
    assert (group["kind"], [cell["answer"] for cell in group["cases"][0]["cells"]]) == (
        "changed",
        list(shown),
    )


def test_a_replay_pages_through_every_change_and_links_to_whole_answers(shop):
    long = "مرحبا goldgate " * 2000 + "the end"
    shop.record("support", answered(*["old"] * 60), id="old")
    shop.record("support", answered(long, *["new"] * 59), id="new", revision="abc")
    shop.ok("POST", "replays", replay_of(shop, suite_size=60))
    first, second = (read(shop, "replays/new", page=number) for number in (1, 2))
    assert re.findall(r">(c\d+)</strong>", first + second) == [f"c{n}" for n in range(60)]
    assert ['rel="next"' in text for text in (first, second)] == [True, False]
    assert "<pre>" not in first
    assert long in follow(shop, first.split("Whole text", 1)[1], "Whole text")


def test_comparing_too_few_runs_offers_the_list_again(shop):
    for name in ("one", "two"):
        shop.record("support", [1], id=name)
    refused = shop.get(f"/projects/{shop.project}/compare", run="one")
    assert (refused.status_code, "Choose from 2" in refused.text) == (400, True)
    assert re.findall(r'"Compare (\w+)"( checked)?', refused.text) == [("two", ""), ("one", " checked")]


def test_labelling_is_offered_only_to_those_who_may_label(hub, shop):
    assert [">Labelling<" in read(api) for api in (shop, hub.api(shop.project, "read"))] == [True, False]


def test_signing_in_leads_to_the_page_that_was_asked_for_once(hub, shop):
    wanted = f"/projects/{shop.project}/case?suite=a%2Fb&id=%C3%A9+1"
    assert hub.http.get(wanted, headers=HTML).url.path == "/sign-in"
    assert sign_in(hub, "mistyped").status_code == 401
    assert [sign_in(hub, shop.token).headers["location"] for _ in range(2)] == [wanted, "/"]


@pytest.mark.parametrize("wanted", ["//shop.example", "/%5Cshop.example", "https://shop.example", "/%09/x"])
def test_signing_in_never_leads_off_the_hub(hub, shop, wanted):
    hub.http.cookies.set(WANTED_COOKIE, wanted)
    assert sign_in(hub, shop.token).headers["location"] == "/"
