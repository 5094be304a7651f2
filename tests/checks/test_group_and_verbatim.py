import pytest

from goldgate.checks.building import build_check
from goldgate.errors import InputError
from goldgate.records.hashes import canonical_json
from goldgate.records.responses import Response
from goldgate.suites.loader import load_suite, suite_from_rows
from goldgate.suites.suite import restore_cases
from tests.support.checking import case_score

PETS = [{"kind": "contains", "expected": "cat", "weight": 2}, {"kind": "not-contains", "expected": "dog"}]


def case_with(check):
    return next(iter(suite_from_rows("suite", [{"id": "a", "input": "", "checks": [check]}])))


def score(check, answer):
    return case_score(case_with(check), Response(answer))


@pytest.mark.parametrize(
    ("check", "answer"),
    [
        ({"kind": "equals", "expected": "Paris"}, "Paris\n"),
        ({"kind": "contains", "expected": "it's"}, "it’s"),
        ({"kind": "contains-any", "expected": ["strasse"]}, "Straße"),
        ({"kind": "starts-with", "expected": "yes"}, " yes"),
        ({"kind": "ends-with", "expected": "yes"}, "yes "),
        ({"kind": "regex", "expected": "caf\u00e9"}, "cafe\u0301"),
        ({"kind": "edit-distance", "expected": "yes", "max": 1}, " yes "),
    ],
)
def test_verbatim_neither_trims_nor_normalises(check, answer):
    assert (score(check, answer), score(check | {"verbatim": True}, answer)) == (1, 0)


def test_contains_without_partial_scores_all_or_nothing():
    check = {"kind": "contains", "expected": ["red", "green"], "partial": False}
    assert [score(check, answer) for answer in ("red", "red green")] == [0, 1]


@pytest.mark.parametrize(("threshold", "scores"), [(1, [1, 0, 0]), (2 / 3, [1, 1, 0]), (0.3, [1, 1, 1])])
def test_a_group_passes_as_one_when_its_mean_reaches_its_threshold(threshold, scores):
    group = {"kind": "group", "checks": PETS, "threshold": threshold}
    assert [score(group, answer) for answer in ("cat", "cat dog", "bird")] == scores


def test_a_group_takes_the_silence_or_the_block_that_a_member_asks_for():
    assert score({"kind": "group", "checks": [{"kind": "equals", "expected": ""}]}, "") == 1
    assert score({"kind": "group", "checks": [PETS[1]]}, "") == 0
    assert build_check({"kind": "group", "checks": [{"kind": "refusal"}]}).reads_refusals()
    assert not build_check({"kind": "group", "checks": PETS}).reads_refusals()


def test_a_group_survives_being_stored():
    case = case_with({"kind": "group", "checks": PETS})
    assert restore_cases([canonical_json(case)]) == [case]


def test_a_group_in_yaml_reads_its_checks_as_a_case_does(project):
    text = "- {id: a, input: b, checks: [{kind: group, checks: [{kind: contains, expected: no, weight: 2}]}]}"
    [case] = load_suite(project.write("suite.yaml", text))
    assert [case_score(case, Response(answer)) for answer in ("no", "false")] == [1, 0]


@pytest.mark.parametrize(
    ("checks", "complaint"),
    [
        ([], "checks nothing"),
        ([{"kind": "contians"}], 'Did you mean "contains"'),
        ([{"kind": "contains", "expected": ""}], "empty text"),
        ([{"kind": "not-contains", "expected": "dog", "negate": True}], "negated already"),
        ([{"kind": "judge", "expected": "polite"}], "judge"),
    ],
)
def test_a_meaningless_group_is_refused(checks, complaint):
    with pytest.raises(InputError, match=complaint):
        build_check({"kind": "group", "checks": checks})
