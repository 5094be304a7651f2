"""Two runs get the same figures, p-value, headings and caveats wherever they are shown."""

import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from goldgate.analysis.assessment import assess
from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.gate import run_verdict
from goldgate.compare.report import comparison_report
from goldgate.phrasing import points, signed
from goldgate.records.policy import Policy
from goldgate.records.responses import Response
from goldgate.records.results import Error, Errored, Scored
from goldgate.reports.document import CaseList, Detail
from goldgate.reports.report import Report
from tests.compare.test_ranking import compared, side
from tests.support.evidence import NOW, assessed
from tests.support.hub import hub_server


def gated(before, after):
    return assess(after.summary, baseline_of(before.summary, NOW), Policy(), NOW.date())


def text_of(report, form="text"):
    return "".join(report.render(form))


class Held:
    def __init__(self, scores):
        def result(score, **place):
            if score is None:
                return Errored(error=Error("timeout", "late"), **place)
            return Scored(score=score, response=Response("yes"), **place)

        self.by_id = {
            f"c{n}": [result(score, id=f"c{n}", repeat=repeat) for repeat, score in enumerate(repeats)]
            for n, repeats in enumerate(scores)
        }

    def cases(self):
        return iter(self.by_id.values())

    def cases_named(self, ids):
        return {case_id: self.by_id[case_id] for case_id in ids}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (side([1, 1]), side([0, 1], hashes={0: "harder"})),
        (side([0, 1]), side([1, 1], hashes={0: "easier"})),
        (side([1, None, 0.5]), side([0.25, 1, None])),
        (side([(1, 1, 0), (1, 1, 1), (0, 1, 0)]), side([(0, 0, 0), (1, 0, 1), (1, 1, 0)])),
        (side([(0, 0), (1, 0)]), side([(1, 1, 1), (1, None, 1)])),
        (side([1, 1]), side([(1, 0), (1, 1)])),
    ],
)
def test_the_gate_and_compare_give_the_same_figures(before, after):
    gate, (other,) = gated(before, after).comparison, compared(before, after).differences
    change, paired = gate.change, other.paired
    assert (gate.broken, gate.fixed, gate.edited) == (other.broken, other.fixed, other.edited)
    assert (change.before, change.after, change.delta) == (paired.before, paired.after, paired.delta)
    assert (change.noise is None) == (paired.method == "over_cases")
    if change.noise:
        assert (change.noise.p_value, change.noise.interval) == (paired.p_value, paired.interval)


def test_an_edited_case_is_a_caveat_of_the_verdict():
    def codes(hashes):
        return {c.code for c in run_verdict([gated(side([1, 1]), side([0, 1], hashes=hashes))]).caveats}

    assert codes({0: "harder"}) - codes({}) == {"cases_edited"}


@pytest.mark.parametrize("now", [0, 0.5, 0.75, 0.99])
@pytest.mark.parametrize("order", [1, -1])
def test_ten_of_forty_broken_and_none_fixed_is_not_chance(now, order):
    cause = compared(*[side([1] * 40), side([now] * 10 + [1] * 30)][::order]).cause
    assert cause.endswith("p = 0.00098).")


def test_as_many_fixed_as_broken_could_be_chance():
    assert "could be chance" in compared(side([1] * 10 + [0] * 9), side([0] * 10 + [1] * 9)).cause


def test_cases_that_lose_one_check_of_four_get_an_interval_to_match():
    low, high = compared(side([1] * 40), side([0.75] * 10 + [1] * 30)).differences[0].paired.interval
    assert low < -0.0625 < high < 0


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_score_is_rounded_once(form):
    scores = [1] * 429 + [1 / 3] + [0] * 67
    report = comparison_report(compared(side(scores), side([0] * 497)))
    assert set(re.findall(r"86\.3\d", text_of(report, form))) == {"86.38"}
    assert '"score": 0.86385,' in text_of(report, "json")
    one_case = [(float(Fraction(1288, 3 * 497)),)]
    report = Report(run_verdict([assessed(one_case)]), {"run": Held(one_case)})
    assert set(re.findall(r"86\.3\d", text_of(report, form))) == {"86.38"}


def test_a_tie_is_rounded_by_its_decimal_value():
    assert [points(n / 100_000) for n in (1005, 1015, 28_345, 86_385)] == ["1.00", "1.02", "28.34", "86.38"]
    assert signed(-0.01015) == "-1.02"


@pytest.mark.parametrize(
    ("suites", "last", "odds"),
    [
        ("s", (0, 0, 0), "p = 0.0025;"),
        ("st", (0, 0, 0), "p = 0.0025, or 0.005 allowing for 2 suites;"),
        ("s", (0, 0, None), "p = 0.005, or 0.01 allowing for missing results;"),
    ],
)
def test_a_verdict_gives_the_p_value_that_stands_under_noise(suites, last, odds):
    runs = [assessed([(0, 0, 0), last], [(1, 1, 1)] * 2, suite=name) for name in suites]
    text = text_of(Report(run_verdict(runs), {}))
    assert odds in text.splitlines()[0]
    assert len(set(re.findall(r"p = ([\d.]*\d)", text))) == 1


def test_a_case_has_one_heading_in_every_report_and_in_the_hub(tmp_path):
    scores = [(1, 1), (1, None), (0, None), (None, None), (0, 0)]
    report = Report(run_verdict([assessed(scores)]), {"run": Held(scores)})
    blocks = report.document(Detail(10, everything=True)).sections[0].blocks
    listed = {b.title: [case.id for case, _ in b.cases] for b in blocks if isinstance(b, CaseList)}
    assert listed == {"Failing": ["c2", "c4"], "Errors": ["c1", "c3"], "Passing": ["c0"]}
    tests = ElementTree.fromstring(text_of(report, "junit")).iter("testcase")
    assert [[part.tag for part in test] for test in tests] == [[], *[["error"], ["failure"]] * 2]
    results = [
        {"id": f"c{n}", "repeat": repeat, **({"error": "late"} if score is None else {"score": score})}
        for n, repeats in enumerate(scores)
        for repeat, score in enumerate(repeats)
    ]
    with hub_server(tmp_path / "hub.db") as hub:
        api = hub.api("shop")
        run_id = api.record("s", results, case_count=5, repeats=2)["id"]
        for title, ids in listed.items():
            page = api.get(f"/projects/shop/runs/{run_id}/cases.csv", show=title.lower()).text
            assert sorted(set(re.findall(r"^c\d", page, re.MULTILINE))) == ids


def test_a_comparison_has_the_caveats_of_its_runs():
    runs = side([1, None], revision=None), side([0, None], rescored_from="earlier")
    own = {c.code for run in runs for c in run_verdict([gated(side([1, 1]), run)]).caveats}
    assert (
        {c.code for c in compared(*runs).caveats} == own >= {"short_coverage", "rescored", "revision_unknown"}
    )
