"""What an average hides: broken cases, failed checks, weak groups and a rise in usage."""

from random import Random

import pytest

import goldgate
from goldgate.analysis.assessment import assess
from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.gate import GateQuestion, gate_verdict, run_verdict
from goldgate.analysis.tally import summarise
from goldgate.records.policy import Policy, Quarantine, SuitePolicy
from goldgate.records.responses import Usage
from goldgate.records.results import Attempt, Error, Scored
from goldgate.records.runs import RunFooter, Selection
from tests.support.evidence import NOW, assessed, header_of

NONE_BROKEN = Policy(max_broken=0, tolerance=100)
ALWAYS, NEVER = (1,) * 5, (0,) * 5


def verdicts(run):
    """Of `run`, and of `gate --strict`."""
    question = GateQuestion(
        revision="r", now=NOW, policy=Policy(), baseline_targets={}, suite_hashes={}, strict=True
    )
    return run_verdict([run]).decision, gate_verdict([run], question).decision


PASS, FAIL, DOUBT = ("pass", "pass"), ("fail", "fail"), ("pass", "inconclusive")


@pytest.mark.parametrize(("allowed", "expected"), [(None, PASS), (1, FAIL), (2, PASS)])
def test_fixes_offset_no_broken_case(allowed, expected):
    run = assessed([0, 0.9, 1, 1, 0.2], baseline=[1, 1, 0, 0, 0.5], policy=Policy(max_broken=allowed))
    assert verdicts(run) == expected
    assert run.breaks.broken == ("c0", "c1")
    assert run_verdict([run]).cause.count("c0, c1") == 1


def test_a_drop_and_its_broken_cases_name_them_once():
    run = assessed([0, 1, 1], baseline=[1, 1, 1], policy=Policy(max_broken=0))
    assert run_verdict([run]).cause.endswith("tolerance 1); s broke 1 case, and max_broken is 0: c0.")
    run = assessed([0, 0.2, 1], baseline=[1, 0.5, 1], policy=Policy(max_broken=0))
    assert "worse: c0, c1; s broke 1 case" in run_verdict([run]).cause


def test_a_suite_has_its_own_limit_and_a_quarantined_case_is_not_broken():
    quarantine = Quarantine("s", "c0", "flaky", NOW.date())
    for policy in (
        Policy(max_broken=0, suites={"s": SuitePolicy(max_broken=1)}),
        Policy(max_broken=0, quarantines=(quarantine,)),
    ):
        assert verdicts(assessed([0, 1, 1], baseline=[1, 0, 1], policy=policy)) == PASS


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        ([ALWAYS, (1, 0, 1, 0, 1)], [(1, 1, 0, 1, 1), (0, 1, 0, 1, 0)], PASS),
        ([ALWAYS, (1, 0, 1, 0, 1)], [NEVER, (0, 1, 0, 1, 0)], FAIL),
        ([(1, 1), (1, 1)], [(0, 0), (1, 1)], FAIL),
        ([(1, 1), (1, 0)], [(0, 0), (0, 1)], DOUBT),
        ([1, 1], [NEVER, ALWAYS], FAIL),
    ],
    ids=["one slip", "a break among flaky cases", "no noise at all", "too few repeats", "a single baseline"],
)
def test_with_repeats_a_break_must_be_more_than_chance(before, now, expected):
    assert verdicts(assessed(now, baseline=before, policy=NONE_BROKEN)) == expected


def test_an_unchanged_flaky_product_seldom_breaks_a_case():
    random, rates = Random(0), [0.5] * 10 + [0.9] * 20

    def sample():
        return [tuple(float(random.random() < rate) for _ in range(5)) for rate in rates]

    assert sum(bool(assessed(sample(), baseline=sample()).breaks.broken) for _ in range(100)) <= 5


@pytest.mark.parametrize(
    ("scores", "least", "expected"),
    [
        ([1] * 9 + [0.9], 0.9, PASS),
        ([1] * 9 + [0.9], 0.91, FAIL),
        ([(1, 1, 1, 0, 1)] * 6 + [ALWAYS] * 4, 0.9, DOUBT),
        ([(1, 0, 1, 0, 1)] * 6 + [ALWAYS] * 4, 0.9, FAIL),
        ([NEVER] + [ALWAYS] * 9, 0.91, FAIL),
        ([(1, 1, 1, 0, 1)] + [ALWAYS] * 9, 1, FAIL),
        ([1] * 8 + [0, None], 0.9, ("inconclusive", "inconclusive")),
        ([1] * 7 + [0, 0, None], 0.9, FAIL),
    ],
)
def test_the_pass_rate_has_a_minimum(scores, least, expected):
    assert verdicts(assessed(scores, policy=Policy(min_pass_rate=least))) == expected


def answering(attempts_of, cases=20, repeats=1, **fields):
    """`attempts_of(case, repeat)` gives what one answer took."""
    results = [
        Scored(
            id=f"c{n}", index=n, repeat=repeat, score=1, attempts=tuple(made), latency_ms=made[-1].latency_ms
        )
        for n in range(cases)
        for repeat in range(repeats)
        for made in [attempts_of(n, repeat)]
    ]
    return summarise(header_of(cases, repeats=repeats, **fields), results, RunFooter(NOW))


def taking(ms=100, tokens=100, cost=0.001, **fields):
    return answering(lambda *_: [Attempt(ms, tokens and Usage(tokens - 10, 10), cost)], **fields)


def against(before, now, **limits):
    return assess(now, baseline_of(before, NOW), Policy(**limits), NOW.date())


@pytest.mark.parametrize(
    ("key", "at_the_limit", "beyond"),
    [
        ("max_latency_increase", {"ms": 125}, {"ms": 126}),
        ("max_token_increase", {"tokens": 125}, {"tokens": 126}),
        ("max_cost_increase", {"cost": 0.00125}, {"cost": 0.001251}),
    ],
)
def test_a_rise_is_held_to_its_limit(key, at_the_limit, beyond):
    assert verdicts(against(taking(), taking(**at_the_limit), **{key: 0.25})) == PASS
    assert verdicts(against(taking(), taking(**beyond, repeats=3), **{key: 0.25})) == FAIL
    unmeasured = taking(**dict.fromkeys(beyond))
    for sides in ((taking(), unmeasured), (unmeasured, taking())):
        assert verdicts(against(*sides, **{key: 0.25})) == ("inconclusive", "inconclusive")
    assert verdicts(assess(taking(threshold=1), None, Policy(**{key: 0.25}), NOW.date())) == DOUBT


def test_jitter_a_cold_start_and_a_filter_trip_no_limit():
    cold = answering(lambda n, _: [Attempt(5000 if n == 0 else 100)])
    for before, now in (
        (taking(ms=1), taking(ms=9)),
        (taking(), cold),
        (taking(), taking(ms=900, selection=Selection(tags=("long",)))),
    ):
        run = against(before, now, max_latency_increase=0.25)
        assert verdicts(run) == PASS and "latency" not in run_verdict([run]).cause


def test_tokens_are_those_of_an_answer_with_all_its_calls_but_no_retry():
    call, failed = Attempt(1, Usage(90, 10)), Attempt(1, Usage(90, 0), error=Error("timeout", "late"))
    assert verdicts(against(taking(), answering(lambda *_: [call, call]), max_token_increase=0.25)) == FAIL
    assert verdicts(against(taking(), answering(lambda *_: [failed, call]), max_token_increase=0.25)) == PASS


def test_only_the_spread_between_repeats_excuses_a_rise():
    def using(tokens):
        return answering(lambda n, repeat: [Attempt(1, Usage(tokens(n, repeat), 0))], cases=3, repeats=2)

    by_case = using(lambda n, _: 10**n * 10), using(lambda n, _: 10**n * 13)
    by_repeat = using(lambda _, r: 10**r * 10), using(lambda _, r: 10**r * 13)
    assert verdicts(against(*by_case, max_token_increase=0.25)) == FAIL
    assert verdicts(against(*by_repeat, max_token_increase=0.25)) == DOUBT


def test_a_large_rise_is_told_with_no_limit_set():
    verdict = run_verdict([against(taking(), taking(ms=500, tokens=3500, cost=0.035))])
    assert verdict.decision == "pass"
    assert all(words in verdict.cause for words in ("latency", "100 -> 3,500", "$0.001 -> $0.035"))
    assert "rise" not in run_verdict([against(taking(), taking(ms=150, tokens=140))]).cause


GUARDS = [{"kind": "excludes", "expected": word} for word in ("sorry", "error", "secret")]


@pytest.fixture
def shop(project, monkeypatch):
    checks = [{"kind": "contains", "expected": "yes"}, *GUARDS]
    cases = [{"id": f"c{n}", "input": f"q{n}", "checks": checks} for n in range(40)]
    project.write(
        "s.jsonl", [case | {"tags": ["refunds"], "category": "money"} for case in cases[:4]] + cases[4:]
    )
    monkeypatch.chdir(project.root)
    return project


def wrong_on(*questions):
    return lambda question: goldgate.Response("no" if question in questions else "yes", cost_usd=2e-8)


def test_wrong_answers_that_pass_on_their_guards_are_told_first(shop):
    lines = goldgate.run("s.jsonl", lambda _: "no", threshold=0.75).render().splitlines()
    assert lines[0].startswith("PASS") and "40 cases that passed with a failed check" in lines[0]
    assert any("40 passed (40 cases with a failed check), 0 failed" in line for line in lines)
    assert "failed check" not in goldgate.run("s.jsonl", wrong_on(), threshold=0.75).render()


def test_every_report_of_a_pass_names_the_newly_broken_case(shop):
    goldgate.run("s.jsonl", wrong_on(), threshold=0.75, revision="a")
    goldgate.promote()
    goldgate.run("s.jsonl", wrong_on("q7"), threshold=0.75, revision="b")
    verdict = goldgate.gate(revision="b", strict=True)
    assert verdict.passed and "1 newly broken case: c7" in verdict.render().splitlines()[0]
    for form in ("json", "junit", "markdown", "html"):
        assert "1 newly broken case: c7" in verdict.render(form)
    (suite,) = verdict.to_dict()["suites"]
    assert (suite["broken"], suite["calls"], suite["cost_usd"]) == (["c7"], 40, 8e-7)
    assert goldgate.gate(revision="b", max_broken=0).decision == "fail"


@pytest.mark.parametrize("table", ["[policy.tags]\nrefunds", "[policy.categories]\nmoney"])
def test_a_group_has_a_minimum_and_a_misspelt_one_never_passes(shop, table):
    shop.write("goldgate.toml", f"{table} = 0.95\n")
    weak = goldgate.run("s.jsonl", wrong_on("q0", "q9"), revision="a")
    assert weak.decision == "fail" and "scored 93.75 in the" in weak.cause and "failing: c0." in weak.cause
    assert goldgate.run("s.jsonl", wrong_on("q9"), ids=["c8"])
    assert goldgate.run("s.jsonl", wrong_on("q9"), revision="b") and goldgate.gate(revision="b", strict=True)

    shop.write("goldgate.toml", f"{table[:-1]} = 0.95\n")
    with pytest.raises(goldgate.InputError, match="Did you mean"):
        goldgate.run("s.jsonl", pytest.fail)
    assert goldgate.gate(revision="b").decision == "inconclusive"


def test_a_tag_may_belong_to_another_configured_suite(shop):
    shop.write("other.jsonl", [{"id": "a", "input": "q", "expected": "yes"}])
    shop.write("goldgate.toml", 'suites = ["s.jsonl", "other.jsonl"]\n[policy.tags]\nrefunds = 1\n')
    assert goldgate.run("other.jsonl", wrong_on())
