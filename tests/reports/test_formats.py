import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import goldgate
from goldgate.analysis.assessment import assess
from goldgate.analysis.tally import summarise
from goldgate.records.policy import Policy
from goldgate.records.results import Attempt, Scored
from goldgate.records.runs import RunFooter
from goldgate.reports.facts import facts
from tests.support.evidence import NOW, header_of
from tests.support.suites import answers, run_answers, yes_cases

MARKUP = "</td><b>fee < 3 & rising | ]]> \x1b[2J \x00 [a](http://x.example) @team `` *x* \u202e"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def evaluate(project):
    return lambda cases, target, **options: goldgate.run(cases, target, root=project.root, **options)


@pytest.fixture
def hostile(evaluate):
    case = {"id": "<b>id\x1b[0m", "input": MARKUP, "expected": "calm", "tags": ["<b>|tag"]}
    return evaluate([case], lambda text: text, name="<b>name")


def test_json_keeps_the_answer_as_it_was(hostile):
    assert hostile.to_dict()["suites"][0]["cases"][0]["response"] == MARKUP


@pytest.mark.parametrize("form", ["text", "junit", "markdown", "html"])
def test_control_characters_are_spelled_out(hostile, form):
    text = hostile.render(form)
    assert not set(text) & set("\x1b\x00\u202e")
    assert "x1b" in text


def test_html_shows_markup_as_text_and_needs_nothing_from_outside(hostile):
    page = Page(hostile.render("html"))
    assert not page.tags & {"b", "script", "link", "img", "a"}
    assert "</td><b>fee < 3 & rising" in page.text


def test_markdown_shows_markup_as_text(hostile):
    page = Page(MarkdownIt("commonmark").enable("table").render(hostile.render("markdown")))
    assert not page.tags & {"b", "a", "em", "code"}
    assert "</td><b>fee < 3 & rising | ]]>" in page.text
    assert "@team" not in page.text


def test_junit_is_well_formed_and_keeps_the_answer(hostile):
    assert (
        "</td><b>fee < 3 & rising | ]]>"
        in ElementTree.fromstring(hostile.render("junit")).find(".//failure").text
    )


@pytest.mark.parametrize("form", ["text", "json", "junit", "markdown", "html"])
def test_every_format_has_the_caveats(hostile, form):
    text = hostile.render(form)
    assert all(
        words in text for words in ("No baseline", "Thin latency", "Cost is unmeasured", "not production")
    )


def test_a_caveat_goes_when_it_no_longer_applies(evaluate, project):
    def priced(_):
        return goldgate.Response("yes", cost_usd=0.01)

    evaluate(yes_cases(20), priced, revision="r")
    goldgate.promote(root=project.root)
    assert evaluate(yes_cases(20), priced, revision="r").caveats == [
        "Golden suites are curated cases, not production traffic."
    ]


@pytest.mark.parametrize(
    ("given", "threshold", "code", "counts"),
    [
        (answers(10, wrong=[0]), "0.75", 0, ("0", "0", "1")),
        (answers(10, wrong=[0]), "0.95", 1, ("1", "0", "0")),
        (answers(10, absent=[0]), "0.75", 2, ("0", "1", "0")),
    ],
)
def test_every_report_shows_the_same_decision(project, given, threshold, code, counts):
    project.write("s.jsonl", yes_cases(10))
    project.write("a.jsonl", given)
    files = [f"--report=out/r.{ending}" for ending in ("json", "xml", "html")]
    env = {"GITHUB_STEP_SUMMARY": str(project.write("summary.md", "earlier step\n"))}
    finished = project.run(
        "run", "s.jsonl", "--answers", "a.jsonl", "--threshold", threshold, *files, env=env
    )
    decision = ("pass", "fail", "inconclusive")[code]
    junit = ElementTree.parse(project.root / "out/r.xml").getroot()
    assert (finished.code, finished.out.partition(":")[0]) == (code, decision.upper())
    assert json.loads((project.root / "out/r.json").read_text())["decision"] == decision
    assert (junit.get("failures"), junit.get("errors"), junit.get("skipped")) == counts
    assert f"<h1>{decision.upper()}</h1>" in (project.root / "out/r.html").read_text()
    assert (
        (project.root / "summary.md")
        .read_text()
        .startswith(f"earlier step\n\n## goldgate: {decision.upper()}")
    )


def test_junit_is_red_when_the_gate_has_no_runs(project):
    assert ElementTree.fromstring(project.run("gate", "--format", "junit").out).get("errors") == "1"


def test_an_error_case_has_no_score(project):
    project.write("s.jsonl", yes_cases(2))
    case = run_answers(project, answers(1)).json["suites"][0]["cases"][1]
    assert (case["status"], case["score"], case["error"]["category"]) == ("error", None, "missing")


def test_a_reader_that_stops_early_does_not_change_the_exit_code(project):
    project.write("s.jsonl", yes_cases(2000))
    project.write("a.jsonl", answers(2000, wrong=[0]))
    with project.start("run", "s.jsonl", "--answers", "a.jsonl", "--format", "json") as process:
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (1, "")


@pytest.mark.parametrize(
    ("footer", "cost"),
    [(RunFooter(NOW), "$2.00"), (RunFooter(NOW, None, True), "at least $2.00"), (None, "at least $2.00")],
)
def test_the_cost_of_a_run_that_lost_calls_reads_as_a_lower_bound(footer, cost):
    result = Scored(id="a", index=0, score=1.0, attempts=(Attempt(cost_usd=2.0),))
    run = assess(summarise(header_of(1), [result], footer), None, Policy(), NOW.date())
    assert dict(facts(run))["Cost"].startswith(cost)
